//! A reply says what was done, whatever the page does meanwhile.

use crate::support::*;

#[tokio::test]
async fn an_act_gives_its_results_when_the_page_hangs() {
    let page = r#"<button onclick="fetch('/pay')">Pay</button><button onclick="for (;;);">Freeze</button>"#;
    let site = Site::with_pages(&[("/", page)]).await;
    let session = common_client().await.open(&site.url("/")).await;
    let commands = json!([{ "action": "click", "text": "Pay", "timeout_ms": 20_000 }, { "action": "click", "text": "Freeze", "timeout_ms": 3_000 }]);
    let reply = session.call("act", json!({ "commands": commands, "timeout_ms": 1_000 })).await.refused("timeout");
    assert_eq!((reply.status, &reply["settled"], &reply["results"][0]["success"]), (200, &json!(false), &json!(true)));
    assert_eq!(reply["results"][1]["effect"], "started");
    assert!(!reply.shows("could not be read").text().contains("Try again"));
    assert_eq!(site.requests_to("/pay").len(), 1);
}

#[tokio::test]
async fn a_press_is_not_confirmed_by_its_document_leaving() {
    // The cover takes the press, and by then the page is on its way out.
    let page = r#"<button onpointerover="cover.hidden = false; location = '/slow?ms=500&body=Elsewhere'" onclick="fetch('/pay')">Pay</button>
        <div id=cover hidden style="position: fixed; inset: 0"></div>"#;
    let site = Site::with_pages(&[("/", page)]).await;
    let session = common_client().await.open(&site.url("/")).await;
    session.call("click", json!({ "element": session.opened.id_of("Pay") })).await.refused("stale_ref");
    assert!(site.requests_to("/pay").is_empty());
}

#[tokio::test]
async fn a_page_may_leave_on_the_press_itself() {
    let site =
        Site::with_pages(&[("/", "<button onmousedown=\"location = '/slow?ms=300&body=Arrived'\">Go</button>")]).await;
    common_client().await.open(&site.url("/")).await.click("Go").await.shows("Arrived");
}
