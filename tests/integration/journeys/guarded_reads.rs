use super::*;

const MENU: (&str, &str) = (
    "/",
    "<a href=/orders>Orders</a> <a href=/>Again</a> <a href=#help>Help</a> <a href='/redirect?to=/login'>Account</a>
    <a href=/alias>Alias</a> <a href=/expired>Expired</a> <a href='/status?code=204'>Nothing</a> <a href=/hang>Stuck</a>
    <a href='/orders#:~:text=orders'>Quote</a> <a href='/orders?a=b|c d#'>Odd</a>",
);
const PAGES: &[(&str, &str)] = &[
    MENU,
    (
        "/orders",
        "<main id=list></main><script>fetch('/slow?ms=50&body=3 orders').then(async it => list.append(await it.text()))</script>",
    ),
    ("/login", "<main>Please sign in</main>"),
    ("/alias", "<main>Canonical</main><script>history.replaceState(null, '', '/canonical')</script>"),
    ("/expired", "<main>Private</main><script>setTimeout(() => location.replace('/login'), 50)</script>"),
];

async fn guarded(session: &Session, mut guards: Value) -> Reply {
    guards["mode"] = json!("regions");
    session.call("read", guards).await
}

#[tokio::test]
async fn expected_url_must_be_the_url_of_the_tab() {
    let (site, session) = visit(PAGES).await;
    for spelling in [site.url("/"), site.url(""), format!(" 127.0.0.1:{} ", site.port)] {
        guarded(&session, json!({ "expected_url": spelling })).await.ok();
    }
    for other in
        [site.url("/orders"), site.url("/?a"), site.url("/#help"), site.cross_site_url("/"), "about:blank".into()]
    {
        let refused = session.call("read", json!({ "expected_url": other })).await.refused("transition_not_observed");
        assert_eq!((refused.status, refused.str("observed_url")), (409, site.url("/").as_str()));
        assert!(refused["links"].is_null() && refused["receipt"].is_null() && refused["effect"] == "none");
    }
}

#[tokio::test]
async fn one_call_follows_and_reads_the_settled_destination() {
    let (site, session) = visit(PAGES).await;
    for link in ["Orders", "Quote", "Odd"] {
        let page = read(&session).await;
        let arrived = session.call("follow_link", following_and_reading(&page, link)).await.ok();
        assert_eq!(column(arrived.list("regions"), "text"), ["3 orders"]);
        assert_eq!(arrived["receipt"]["destination_url"], with(page.list("links"), "text", link)["url"]);
        assert_ne!(arrived["document_id"], page["document_id"]);
        go(&session, &site.url("/")).await.ok();
    }
}

#[tokio::test]
async fn the_same_url_needs_a_new_document_and_another_url_does_not() {
    let (site, session) = visit(PAGES).await;
    let page = read(&session).await;
    let source = json!({ "url": page["url"], "document_id": page["document_id"] });
    let guards = json!({ "expected_url": page["url"], "navigation_source": source });
    guarded(&session, guards.clone()).await.refused("transition_not_observed");
    guarded(&session, json!({ "navigation_source": source })).await.refused("transition_not_observed");
    session.call("follow_link", following(&page, "Again")).await.ok();
    guarded(&session, guards).await.ok();

    let page = read(&session).await;
    let help = session.call("follow_link", following_and_reading(&page, "Help")).await.ok();
    assert_eq!((help.str("url"), &help["document_id"]), (site.url("/#help").as_str(), &page["document_id"]));
    let again = following_and_reading(&read(&session).await, "Help");
    session.call("follow_link", again).await.refused("transition_not_observed");
}

#[tokio::test]
async fn a_redirect_a_canonical_url_or_a_login_page_is_not_the_destination() {
    let (site, session) = visit(PAGES).await;
    for (link, path, observed, text) in [
        ("Account", "/redirect", "/login", "Please sign in"),
        ("Alias", "/alias", "/canonical", "Canonical"),
        ("Expired", "/expired", "/login", "Please sign in"),
    ] {
        let body = following_and_reading(&read(&session).await, link);
        let refused = session.call("follow_link", body).await.refused("transition_not_observed");
        assert_eq!((refused.str("observed_url"), refused.str("effect")), (site.url(observed).as_str(), "started"));
        assert!(refused["regions"].is_null());

        let receipt = &refused["receipt"];
        let source = &receipt["navigation_source"];
        let insisting = json!({ "expected_url": receipt["destination_url"], "navigation_source": source });
        assert_eq!(&guarded(&session, insisting).await.refused("transition_not_observed")["receipt"], receipt);
        for guards in [json!({ "navigation_source": source }), json!({ "expected_url": refused["observed_url"] })] {
            assert_eq!(column(guarded(&session, guards).await.ok().list("regions"), "text"), [text]);
        }
        assert_eq!(site.requests_to(path).len(), 1, "the navigation is never replayed");
        go(&session, &site.url("/")).await.ok();
    }
}

#[tokio::test]
async fn a_follow_that_leads_nowhere_still_gives_its_receipt() {
    let (site, session) = visit(PAGES).await;
    let page = read(&session).await;
    let empty = session.call("follow_link", following_and_reading(&page, "Nothing")).await;
    assert_eq!(empty.refused("transition_not_observed").str("observed_url"), site.url("/"));
    session.call("follow_link", following(&page, "Nothing")).await.refused("transition_not_observed");

    let mut body = following_and_reading(&page, "Stuck");
    body["timeout_ms"] = json!(300);
    let late = session.call("follow_link", body).await.refused("timeout");
    let guards = json!({ "navigation_source": late["receipt"]["navigation_source"] });
    guarded(&session, guards).await.refused("transition_not_observed");
}

#[tokio::test]
async fn a_receipt_vouches_only_for_its_own_tab() {
    let (site, session) = visit(PAGES).await;
    let tab = session.call("open_tab", json!({ "url": site.url("/") })).await.ok()["tab_id"].clone();
    let page = session.call("read", json!({ "tab_id": tab })).await.ok();
    let source =
        session.call("follow_link", following(&page, "Orders")).await.ok()["receipt"]["navigation_source"].clone();
    guarded(&session, json!({ "navigation_source": source })).await.refused("transition_not_observed");
    guarded(&session, json!({ "navigation_source": source, "tab_id": tab })).await.ok();
}
