use futures_util::future::join_all;

use crate::{
    recovery::{
        caller, lean_node,
        shop::{REMEMBERED, logged_in, shop},
        through,
    },
    support::*,
};

fn ids_in(listing: &Reply) -> Vec<&str> {
    listing.list("sessions").iter().map(|session| session["session_id"].as_str().unwrap()).collect()
}

#[tokio::test]
async fn a_parked_session_frees_its_place_and_wakes_on_any_node() {
    let (shop, database) = (shop().await, Database::create().await);
    let start = || lean_node(&database).env("TABYARD_MAX_SESSIONS", "1").start();
    let mut first = start().await;
    let session = logged_in(&caller(&first), &shop).await;
    let old_id = session.opened.id_of("Count");
    session.type_into("Order", "A-7").await;
    session.call("open_tab", json!({ "url": shop.url("/?second") })).await.ok();
    session.call("select_tab", json!({ "tab_id": "tab_1" })).await.ok();
    let parked = session.park().await;
    assert_eq!(
        (&parked["status"], &parked["activity"], &parked["not_kept"]),
        (&json!("open"), &json!("parked"), &json!([]))
    );
    first.client("other").open(&shop.url("/")).await.close().await;
    first.kill().await;

    let second = start().await;
    let (session, loads) = (through(&session, &second), shop.requests_to("/").len());
    assert_eq!(session.park().await.json, parked.json);
    assert_eq!(ids_in(&session.client.get("/v1/sessions?status=open&activity=Parked").await), [&session.id]);
    let view = session.call("watch", json!({})).await.ok();
    assert_eq!((&view["image"], view.str("title"), view.list("tabs").len()), (&Value::Null, "Shop", 2));
    session.call("click", json!({ "elment": "Count" })).await.refused("invalid_request");
    session.client.with_scopes(&[]).call(&session.id, "storage_state", json!({})).await.refused("forbidden");
    second.client("rival").call(&session.id, "park", json!({})).await.refused("session_not_found");
    assert_eq!((session.activity().await, shop.requests_to("/").len()), (json!("parked"), loads));

    let commands = json!({ "commands": [{ "action": "put_back" }, { "action": "click", "element": "Count" }] });
    let refusal = session.call("act", commands.clone()).await.refused("session_restored").shows(REMEMBERED);
    assert_eq!(refusal["page"]["events"][0]["cause"], "parked");
    session.call("act", commands).await.ok();
    assert_eq!(shop.wait_for("/count").await.query, "A-7");
    assert_eq!(session.call("list_tabs", json!({})).await.ok().list("tabs").len(), 2);
    session.call("click", json!({ "element": old_id })).await.refused("stale_ref");
    assert!(!second.logs().contains("session restored"));
    let timeline = session.client.get(&format!("{}/timeline", session.path())).await;
    assert_eq!(timeline.list("steps").iter().filter(|step| step["tool"] == "park").count(), 1);
}

#[tokio::test]
async fn parked_sessions_have_a_quota_of_their_own_and_their_bytes_count() {
    let (shop, service, client) = (shop().await, shared_service().await, fresh_client().await);
    let usage = async || {
        let usage = client.get("/v1/usage").await.ok();
        (usage["open_sessions"].clone(), usage["parked_sessions"].clone(), usage["stored_bytes"] != 0)
    };
    service.set_quota(&client, json!({ "max_sessions": 1, "max_parked_sessions": 1 })).await.ok();
    let first = logged_in(&client, &shop).await;
    first.park().await;
    let second = client.open(&shop.url("/")).await;
    assert_eq!(usage().await, (json!(1), json!(1), true));
    second.type_into("Order", "kept").await;
    assert!(
        second.call("park", json!({})).await.refused("quota_exceeded").str("detail").contains("parked sessions as")
    );
    first.call("snapshot", json!({})).await.refused("quota_exceeded");
    assert!(second.snapshot().await.shows("kept").list("events").is_empty());

    second.close().await;
    first.snapshot().await.shows(REMEMBERED);
    assert_eq!(usage().await, (json!(1), json!(0), false));
    service.set_quota(&client, json!({ "max_stored_bytes": 10 })).await.ok();
    assert!(first.call("park", json!({})).await.refused("quota_exceeded").str("detail").contains("storage quota"));
    service.set_quota(&client, json!({})).await.ok();
    first.park().await;
    first.close().await;
    assert_eq!(usage().await, (json!(0), json!(0), false));
    first.call("park", json!({})).await.refused("session_closed");
}

#[tokio::test]
async fn a_session_parks_itself_and_can_wait_for_days_or_expire() {
    let (shop, client) = (shop().await, common_client().await);
    let open = |idle_timeout_s| {
        client.open_with(json!({ "url": shop.url("/"), "park_after_s": 1, "idle_timeout_s": idle_timeout_s }))
    };
    let (patient, brief) = tokio::join!(open(7 * 86_400), open(5));
    for _ in 0..2 {
        patient.wait_until("parked").await;
        assert_eq!(patient.snapshot().await.event("restored")["cause"], "parked");
    }
    let expires_at: chrono::DateTime<chrono::Utc> = patient.park().await.str("expires_at").parse().unwrap();
    assert_eq!((expires_at - chrono::Utc::now()).num_days(), 6);

    let reason = async || client.get(&brief.path()).await.json["close_reason"].as_str().map(str::to_owned);
    assert_eq!(eventually("the session to end", reason).await, "idle_timeout");
    let too_long = json!({ "url": shop.url("/"), "lifetime_s": 31 * 86_400 });
    client.post("/v1/sessions", too_long).await.refused("invalid_request");
}

#[tokio::test]
async fn calls_that_race_with_parkings_are_each_done_once() {
    let (shop, client) = (shop().await, common_client().await);
    let session = client.open(&shop.url("/")).await;
    for round in 1..=3 {
        let [park, click, look] = [("park", json!({})), ("click", json!({ "element": "Count" })), ("watch", json!({}))];
        for reply in join_all([park, click, look].map(|(tool, body)| session.call(tool, body))).await {
            if reply.error() == Some("session_restored") {
                session.click("Count").await;
            } else {
                reply.ok();
            }
        }
        assert_eq!(shop.requests_to("/count").len(), round);
    }
}

#[tokio::test]
async fn events_and_downloads_that_no_reply_had_carried_come_with_the_waking() {
    let site = Site::start().await;
    let session = common_client().await.open(&site.url("/arrival.html")).await;
    session.evaluate("void setTimeout(() => { location = '/download?name=late.txt' }, 1600)").await;
    site.wait_for("/download").await;
    let not_kept = session.park().await["not_kept"].to_string();
    let woken = session.snapshot().await;
    // On a slow machine the file is still on its way.
    assert!(not_kept.contains("late.txt") || woken.event("download")["name"] == "late.txt");
}

#[tokio::test]
async fn a_session_does_not_park_itself_during_a_save_or_a_dialog() {
    let page = "<button onclick=\"fetch('/slow?ms=4000', { method: 'POST' }).then(() => fetch(`/asked?${confirm('Sure?')}`))\">Save</button>";
    let site = Site::with_pages(&[("/", page), ("/asked", "")]).await;
    let session = common_client().await.open_with(json!({ "url": site.url("/"), "park_after_s": 1 })).await;
    session.call("click", json!({ "element": "Save", "settle_ms": 0 })).await.ok();
    tokio::time::sleep(std::time::Duration::from_millis(6_500)).await;
    until("the dialog", async || session.call("snapshot", json!({})).await["dialog"].is_object()).await;
    session.call("dialog", json!({ "accept": true })).await.ok();
    assert_eq!(site.wait_for("/asked").await.query, "true");
    session.wait_until("parked").await;
}

#[tokio::test]
async fn a_record_with_a_blob_and_a_persons_input_are_named_as_not_kept() {
    let page = "<input autofocus aria-label=Note><script>const opening = indexedDB.open('mail');
        opening.onupgradeneeded = () => opening.result.createObjectStore('drafts').put(new Blob(['x']), 1);
        opening.onsuccess = () => fetch('/stored')</script>";
    let site = Site::with_pages(&[("/", page), ("/stored", "")]).await;
    let session = common_client().await.open(&site.url("/")).await;
    site.wait_for("/stored").await;
    session.call("input", json!({ "kind": "key", "key": "a" })).await.ok();
    let blob = format!(r#"records with a Blob or a key in the IndexedDB database "mail" of {}"#, site.url(""));
    assert_eq!(session.park().await["not_kept"], json!(["whatever a person typed or chose (tab_1)", blob]));
}

#[tokio::test]
async fn files_in_a_private_file_system_are_named_as_not_kept() {
    let page = "<script>navigator.storage.getDirectory().then(root => root.getFileHandle('draft', { create: true }))
        .then(() => fetch('/stored'))</script>";
    let site = Site::with_pages(&[("/", page), ("/stored", "")]).await;
    let session = common_client().await.open(&site.url("/")).await;
    site.wait_for("/stored").await;
    let files = format!("the files that {} keeps in the browser", site.url(""));
    assert_eq!(session.park().await["not_kept"], json!([files]));
}
