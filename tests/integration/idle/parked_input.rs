use std::sync::Arc;

use axum::{Router, response::Html, routing::get};
use parking_lot::Mutex;

use crate::support::*;

async fn fill(session: &Session, values: &[(&str, &str)]) {
    for (element, text) in values {
        session.type_into(element, text).await;
    }
}

#[tokio::test]
async fn unsent_input_and_scroll_positions_come_back_but_no_password() {
    let site = Site::start().await;
    let session = common_client().await.open(&site.url("/unsent.html")).await;
    for choice in ["Gift", "Fast"] {
        session.click(choice).await;
    }
    fill(
        &session,
        &[("Name", "Ada"), ("Notes", "one\ntwo"), ("Country", "Brazil"), ("Region", "Bahia"), ("Wish", "tea")],
    )
    .await;
    fill(&session, &[("Password", "hunter2"), ("Letter", "Dear Bo"), ("Framed", "inside"), ("Shadowed", "hidden")])
        .await;
    session.evaluate("pane.scrollTop = 300; scrollTo(0, 1200)").await;
    assert_eq!(session.park().await["not_kept"], json!([r#"the password or code in "Password" (tab_1)"#]));

    let refusal = session.call("click", json!({ "element": "Send" })).await.refused("session_restored");
    let detail = refusal["page"]["events"][0]["detail"].as_str().unwrap().to_owned();
    assert!(detail.contains(r#"Not kept: the password or code in "Password" (tab_1). "#), "{detail}");
    refusal.shows("Dear Bo").shows("inside").shows("hidden");
    assert_eq!(session.evaluate("[pane.scrollTop, scrollY]").await, json!([300, 1200]));

    // What was put back is unsent input still.
    session.park().await;
    session.click("Send").await;
    let sent = "name=Ada&notes=one%0D%0Atwo&country=Brazil&region=Bahia&gift=on&wish=tea&speed=fast&password=";
    assert_eq!(site.wait_for("/sent").await.query, sent);
}

#[tokio::test]
async fn a_value_goes_back_to_its_own_row_or_is_reported() {
    let products = Arc::new(Mutex::new((vec!["Tea", "Rice", "Salt"], "Old street")));
    let shown = products.clone();
    let page = async move || {
        let (products, street) = shown.lock().clone();
        let row = |(at, name)| {
            format!("<tr><td>{at}<td>{name}<td><input name=qty-{at} aria-label=Amount><td><input aria-label=Note>")
        };
        let rows: String = products.iter().enumerate().map(row).collect();
        Html(format!(
            "<table>{rows}</table><input id=street aria-label=Street><script>street.value = '{street}'</script>"
        ))
    };
    let site = Site::builder().routes(Router::new().route("/", get(page))).start().await;
    let session = common_client().await.open(&site.url("/")).await;
    for (element, within, text) in [("Amount", "Tea", "5"), ("Note", "Tea", "green"), ("Note", "Rice", "long")] {
        session.call("type", json!({ "element": element, "within": within, "text": text })).await.ok();
    }
    session.type_into("Street", "My street").await;
    session.park().await;
    *products.lock() = (vec!["Rice", "Salt"], "New street");

    let detail = session.snapshot().await.event("restored")["detail"].as_str().unwrap().to_owned();
    assert!(
        detail
            .contains(r#"the value of "Amount" (tab_1); the value of "Note" (tab_1); the value of "Street" (tab_1)."#),
        "{detail}"
    );
    let values = session.evaluate("[...document.querySelectorAll('input')].map(field => field.value)").await;
    assert_eq!(values, json!(["", "long", "", "", "New street"]));
}

#[tokio::test]
async fn an_action_waits_for_a_look_if_the_page_has_changed_and_other_pages_get_no_values() {
    let page = r#"<script>if (sessionStorage.expired) location.replace('/other')</script><input name=q aria-label=Query>
        <p id=step>Step one</p><button onclick="step.textContent = 'Step two'">Next</button>"#;
    let site = Site::with_pages(&[("/", page), ("/other", "<input name=q aria-label=Query>")]).await;
    let session = common_client().await.open(&site.url("/")).await;
    session.click("Next").await;
    session.park().await;
    session.call("click", json!({ "element": "Next" })).await.refused("session_restored").shows("Step one");

    session.type_into("Query", "private").await;
    session.evaluate("sessionStorage.expired = true").await;
    session.park().await;
    let woken = session.snapshot().await.lacks("private");
    assert!(woken.event("restored")["detail"].as_str().unwrap().contains(r#"the value of "Query""#), "{woken:?}");
}
