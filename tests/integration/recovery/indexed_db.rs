use super::{browser_path, caller, checkpointed, lean_node, processes::kill_browsers};
use crate::support::*;

const PAGE: &str = "/indexed-db.html";
const ALL_KINDS: &str = "2020-01-02 1,2,3 a=1 9n true null by index";

async fn exported(session: &Session) -> Value {
    session.call("storage_state", json!({})).await.ok()["origins"].clone()
}

#[tokio::test]
async fn databases_go_from_playwright_to_tabyard_and_back() {
    let (site, client, folder) = (Site::start().await, common_client().await, tempfile::tempdir().unwrap());
    let file = folder.path().join("state.json");
    let playwright = |command| node("tests/web/storage-state.js").arg(browser_path()).arg(command).arg(&file);
    playwright("write").arg(site.url(&format!("{PAGE}?fill"))).run().await;
    let written: Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
    let given = client.open_with(json!({ "url": site.url(PAGE), "storage_state": written })).await;
    assert_eq!(given.evaluate("shown").await, ALL_KINDS);

    let own = client.open(&site.url(&format!("{PAGE}?fill"))).await;
    own.evaluate("shown").await;
    assert_eq!(exported(&own).await[0]["indexedDB"], written["origins"][0]["indexedDB"]);
    std::fs::write(&file, own.call("storage_state", json!({})).await.ok().body).unwrap();
    assert_eq!(playwright("read").arg(site.url(PAGE)).run().await.trim(), ALL_KINDS);
}

#[tokio::test]
async fn a_restore_has_the_databases_of_a_worker_and_of_an_origin_that_was_left() {
    let (site, service) = (Site::start().await, lean_node(&Database::create().await).start().await);
    let session = caller(&service).open(&site.url(&format!("{PAGE}?fill"))).await;
    session.evaluate("shown").await;
    session.call("navigate", json!({ "url": site.cross_site_url(PAGE) })).await.ok();
    session.evaluate("putInWorker('token', 'renewed')").await;
    exported(&session).await;
    checkpointed(service.database(), &session).await;
    kill_browsers(&service).await;

    session.snapshot().await.event("restored");
    assert_eq!(session.evaluate("keys()").await, json!(["token"]));
    session.call("navigate", json!({ "url": site.url(PAGE) })).await.ok();
    assert_eq!(session.evaluate("shown").await, ALL_KINDS);
}

#[tokio::test]
async fn sessions_of_one_profile_keep_each_other_s_records() {
    let (site, client) = (Site::start().await, common_client().await);
    let options = json!({ "url": site.url(PAGE), "profile": unique("profile") });
    let first = client.open_with(options.clone()).await;
    first.evaluate("put('old', 1)").await;
    first.close().await;
    let (one, other) = tokio::join!(client.open_with(options.clone()), client.open_with(options.clone()));
    one.evaluate("put('one', 1).then(() => remove('old'))").await;
    other.evaluate("put('other', 1)").await;
    other.call("navigate", json!({ "url": site.cross_site_url("/status") })).await.ok();
    one.close().await;
    other.close().await;
    assert_eq!(client.open_with(options).await.evaluate("keys()").await, json!(["one", "other"]));
}

#[tokio::test]
async fn what_does_not_fit_is_left_out_and_what_is_deleted_goes() {
    let (site, client) = (Site::start().await, common_client().await);
    let session = client.open(&site.url(PAGE)).await;
    let deep = "Array(200).fill().reduce(inner => [inner], [])";
    session.evaluate(&format!("Promise.all([put('blob', new Blob(['a'])), put('deep', {deep}), put('a', 1)])")).await;
    assert_eq!(
        exported(&session).await[0]["indexedDB"][0]["stores"][0]["records"],
        json!([{ "key": "a", "value": 1 }])
    );
    session.evaluate("put('large', 'x'.repeat(5e6))").await;
    assert_eq!(exported(&session).await, json!([]));
    session.evaluate("remove('large')").await;
    assert_eq!(exported(&session).await[0]["indexedDB"][0]["name"], "app");
    session.evaluate("opened.then(it => (it.close(), done(indexedDB.deleteDatabase('app'))))").await;
    assert_eq!(exported(&session).await, json!([]));
}

#[tokio::test]
async fn the_encoding_of_earlier_playwrights_is_read_and_a_bad_database_is_refused_by_name() {
    let (site, client) = (Site::start().await, common_client().await);
    let state = |record: Value| {
        let database = json!({ "name": "app", "version": 1, "stores": [{ "name": "loose", "records": [record] }] });
        let origin = json!({ "origin": site.url(""), "indexedDB": [database] });
        json!({ "url": site.url(PAGE), "storage_state": { "origins": [origin] } })
    };
    let earlier = json!({ "o": [{ "k": "list", "v": { "a": [{ "bi": "7" }], "id": 2 } }], "id": 1 });
    let session = client.open_with(state(json!({ "key": "a", "valueEncoded": earlier }))).await;
    assert_eq!(session.evaluate("get('a')").await, json!({ "list": ["7n"] }));
    let refusal = client.post("/v1/sessions", state(json!({ "value": "no key" }))).await.refused("invalid_request");
    assert!(refusal.str("detail").contains("\"app\""), "{refusal:?}");
}
