use super::{caller, checkpointed, lean_node, processes::kill_browsers};
use crate::{support::*, walls::everything_stored};

const HOME: &str = "/guarded/guarded-home.html";

#[tokio::test]
async fn a_login_in_a_url_is_for_its_origin_survives_a_restore_and_is_in_no_reply_log_or_row() {
    let (site, database) = tokio::join!(Site::start(), Database::create());
    let service = lean_node(&database).env("TABYARD_LOG", "trace").start().await;
    let with_login = |url: String| url.replacen("://", "://reader:open%2Dsesame@", 1);
    // The first page needs no login, so the browser has none to remember.
    let session = caller(&service).open(&with_login(site.url("/clipboard.html"))).await;
    let elsewhere = session.call("open_tab", json!({ "url": site.cross_site_url(HOME) })).await.ok();
    assert_eq!(elsewhere["http_status"], 401);
    checkpointed(service.database(), &session).await;
    kill_browsers(&service).await;

    session.snapshot().await.event("restored");
    assert_eq!(session.evaluate("fetch('/guarded/stock.json').then(it => it.status)").await, 200);
    let away = site.cross_site_url("/away");
    let mut replies = vec![
        session.opened.clone(),
        session.call("navigate", json!({ "url": with_login(site.url(&format!("/redirect?to={away}"))) })).await.ok(),
        session.call("open_tab", json!({ "url": with_login(site.cross_site_url(HOME)) })).await.ok().shows("Staging"),
        session.call("navigate", json!({ "url": with_login(site.url("/hang")), "timeout_ms": 200 })).await,
        session.call("navigate", json!({ "url": with_login("http://bad host/".into()) })).await,
        session.call("read", json!({ "expected_url": with_login(site.url("/other")) })).await,
    ];
    assert_eq!(site.wait_for("/away").await.header("authorization"), None);
    for tool in ["network", "console", "list_tabs", "storage_state"] {
        replies.push(session.call(tool, json!({})).await.ok());
    }
    for path in [session.path(), session.path() + "/timeline"] {
        replies.push(session.client.get(&path).await.ok());
    }
    let written = [service.logs(), service.output(), everything_stored(service.database()).await];
    for text in replies.iter().map(Reply::text).chain(written) {
        assert!(!text.contains("sesame"), "{text}");
    }
}
