use super::*;

const ORDER: &str = r#"<style>form > * { position: absolute; left: 0; width: 200px; height: 40px }</style><form action=/order>
    <select name=country style="top: 0"><option>Austria<option disabled>Belgium<optgroup label=South><option>Brazil</select>
    <button style="top: 50px">Place order</button>
    <a href="/hang" style="top: 200px">Slow</a>
    <a href="/?next" style="top: 250px">Next</a>
    <button type=button style="top: 300px" onclick="setTimeout(block, 300)">Block</button>
    </form><script>function block() { const it = new XMLHttpRequest(); it.open('GET', '/slow?ms=3000', false); it.send() }</script>"#;

async fn open_order() -> (Site, Session) {
    let site = Site::with_pages(&[("/", ORDER)]).await;
    let session = common_client().await.open(&site.url("/")).await;
    (site, session)
}

#[tokio::test]
async fn a_click_on_an_open_list_never_reaches_the_page_beneath() {
    let (site, session) = open_order().await;
    let input = async |body| session.call("input", body).await;
    input(click_at(20)).await.ok();
    session.wait_until("resting").await;
    assert!(input(click_at(70)).await.ok().str("note").contains("only closed"));
    assert!(session.call("watch", json!({})).await["picker"].is_null());

    input(click_at(20)).await.ok();
    let picker = &session.call("watch", json!({})).await["picker"];
    assert_eq!(
        picker["options"][2],
        json!({ "label": "Brazil", "group": "South", "selected": false, "disabled": false })
    );
    input(json!({ "kind": "choose", "option": 2 })).await.ok();
    input(json!({ "kind": "choose", "option": 0 })).await.refused("invalid_request");
    input(click_at(70)).await.ok();
    site.wait_for("/order").await;
    assert_eq!(site.requests_to("/order").iter().map(|it| &it.query).collect::<Vec<_>>(), ["country=Brazil"]);
}

#[tokio::test]
async fn input_is_refused_and_never_sent_later_when_its_page_is_busy_loading_or_gone() {
    let (site, session) = open_order().await;
    let order_with = async |field: &str, value: Value| {
        let mut click = click_at(70);
        click[field] = value;
        let refusal = session.call("input", click).await;
        assert_eq!(refusal["effect"], "none", "{refusal:?}");
        refusal
    };
    session.call("input", click_at(320)).await.ok();
    site.wait_for("/slow").await;
    order_with("timeout_ms", json!(100)).await.refused("timeout");

    session.click("Next").await;
    order_with("document_id", session.opened["document_id"].clone()).await.refused("url_changed");

    session.call("input", click_at(220)).await.ok();
    site.wait_for("/hang").await;
    order_with("timeout_ms", json!(100)).await.refused("timeout");
    assert_eq!(session.call("watch", json!({ "timeout_ms": 200 })).await["loading"], true, "the load goes on");
    session.call("input", json!({ "kind": "history", "history": "reload" })).await.ok();
    session.snapshot().await.shows("Place order");
    assert!(site.requests_to("/order").is_empty());
}
