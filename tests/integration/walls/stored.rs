//! What a tenant keeps in Postgres and on a node's disk stays inside its quota.

use std::path::Path;
use std::time::Duration;

use crate::support::*;

const MEGABYTE: usize = 1 << 20;
const FORM: &str = "<input type=file aria-label=File onchange='
    files[0].arrayBuffer().then(bytes => got.textContent = `got ${bytes.byteLength} of ${files[0].name}`)'><p id=got>";

fn varied_bytes(size: usize) -> Vec<u8> {
    (0..size).map(|at| (at % 251) as u8).collect()
}

fn bytes_under(path: &Path) -> u64 {
    let Ok(entries) = std::fs::read_dir(path) else { return path.metadata().map_or(0, |file| file.len()) };
    entries.flatten().map(|entry| bytes_under(&entry.path())).sum()
}

fn bytes_of_copies(service: &Service) -> u64 {
    let scratch = std::fs::read_dir(service.tmp_dir()).unwrap().next().unwrap().unwrap().path();
    let copies = std::fs::read_dir(scratch)
        .unwrap()
        .flatten()
        .filter(|it| it.file_name().to_string_lossy().starts_with("upload-"));
    copies.map(|copy| bytes_under(&copy.path())).sum()
}

async fn hand_over(session: &Session, file: &Reply) -> Reply {
    let upload = json!({ "action": "upload", "element": "File", "file_ids": [file["file_id"]] });
    let read = json!({ "action": "waitfor", "text": format!("got {} of {}", file["size"], file.str("name")), "timeout_ms": 60_000 });
    session.call("act", json!({ "commands": [upload, read] })).await
}

#[tokio::test]
async fn a_file_of_many_parts_is_stored_whole_or_leaves_nothing() {
    let (service, client) = (shared_service().await, fresh_client().await);
    service.set_quota(&client, json!({ "max_stored_bytes": 9 * MEGABYTE })).await.ok();
    for size in [0, MEGABYTE, 5 * MEGABYTE + 1] {
        let file = client.send_file("a.bin", varied_bytes(size)).await.ok();
        assert!(file["size"] == size && client.get(file.str("file_path")).await.ok().body == varied_bytes(size));
    }
    client.send_file("b.bin", varied_bytes(5 * MEGABYTE)).await.refused("quota_exceeded");

    let parts = format!("select count(*) from file_parts where tenant = '{}'", client.tenant);
    assert_eq!(service.database().value(&parts).await, "0");
    let headers = "Content-Type: multipart/form-data; boundary=x\r\nContent-Length: 9000000";
    let mut cut_short = Socket::request(&client, "POST /v1/files", headers).await.unwrap();
    cut_short.send("--x\r\nContent-Disposition: form-data; name=file; filename=c.bin\r\n\r\n").await;
    cut_short.send(&"c".repeat(2 * MEGABYTE + MEGABYTE / 2)).await;
    until("a part", async || service.database().value(&parts).await != "0").await;
    drop(cut_short);
    until("the parts to go", async || service.database().value(&parts).await == "0").await;
    assert_eq!(client.get("/v1/usage").await["stored_bytes"], 6 * MEGABYTE + 1);
}

#[tokio::test]
async fn a_form_in_which_no_part_begins_is_refused_early() {
    let headers = "Content-Type: multipart/form-data; boundary=x\r\nContent-Length: 40000000";
    let mut socket = Socket::request(&fresh_client().await, "POST /v1/files", headers).await.unwrap();
    socket.send(&"y".repeat(MEGABYTE + MEGABYTE / 4)).await;
    assert_eq!(socket.status().await, 400);
}

#[tokio::test]
async fn copies_for_uploads_are_whole_and_fit_the_quota() {
    let quota = 5 * MEGABYTE;
    let service = Service::builder().env("TABYARD_TENANT_MAX_STORED_BYTES", quota.to_string()).start().await;
    let (client, site) = (service.fresh_client(), Site::with_pages(&[("/", FORM)]).await);
    let sessions = [client.open(&site.url("/")).await, client.open(&site.url("/")).await];

    // The copy fails after its first pieces, as on a disk that fills.
    let file = client.send_file("first.bin", varied_bytes(2 * MEGABYTE)).await.ok();
    let database = service.database();
    database
        .sql("create table whole as select bytes from files; update files set bytes = substring(bytes for 600000)")
        .await;
    assert_eq!(hand_over(&sessions[0], &file).await["success"], false);
    database.sql("update files set bytes = (select bytes from whole)").await;
    hand_over(&sessions[0], &file).await.ok();

    for round in 0..4 {
        let file = client.send_file(&format!("{round}.bin"), varied_bytes(2 * MEGABYTE)).await.ok();
        for session in &sessions {
            hand_over(session, &file).await.ok();
        }
        client.delete(file.str("file_path")).await.ok();
        assert!((1..=quota as u64).contains(&bytes_of_copies(&service)));
    }
    for session in sessions {
        session.close().await;
    }
    until("the copies to go", async || bytes_of_copies(&service) == 0).await;
}

#[tokio::test]
async fn a_profile_grows_only_inside_the_quota_but_keeps_logins_and_logouts() {
    let (service, site) = (shared_service().await, Site::start().await);
    let client = fresh_client().await.with_scopes(&["evaluate"]);
    service.set_quota(&client, json!({ "max_stored_bytes": MEGABYTE })).await.ok();
    let open =
        async |profile: &str| client.open_with(json!({ "url": site.url("/arrival.html"), "profile": profile })).await;
    let fill = "document.cookie = 'user=ann'; void (localStorage.large = 'x'.repeat(600000))";
    let kept = async |profile: &str| open(profile).await.evaluate("[document.cookie, localStorage.length]").await;
    let sessions = [open("first").await, open("second").await, open("third").await];
    sessions[0].evaluate(fill).await;
    sessions[0].close().await;
    for session in &sessions[1..] {
        session.evaluate(fill).await;
        until("the warning", async || session.snapshot().await.text().contains("profile_not_saved")).await;
    }
    sessions[1].evaluate("localStorage.token = localStorage.theme = 'small'").await;
    let has_both = async || {
        let reader = open("second").await;
        (reader.evaluate("localStorage.length").await == 2, reader.close().await).0
    };
    until("the small changes", has_both).await;
    sessions[1].evaluate("delete localStorage.token").await;
    sessions[1].close().await.event("profile_not_saved");
    assert!(client.get("/v1/usage").await["stored_bytes"].as_u64().unwrap() <= MEGABYTE as u64);
    assert_eq!(kept("second").await, json!(["user=ann", 1]));

    client.delete("/v1/profiles/first").await.ok();
    assert!(sessions[2].close().await["events"].is_null());
    assert_eq!(kept("third").await, json!(["user=ann", 1]));

    let last = open("last").await;
    service.set_quota(&client, json!({ "max_stored_bytes": 600_000 })).await.ok();
    last.evaluate("localStorage.token = 'a login'").await;
    last.close().await;
    service.set_quota(&client, json!({})).await.ok();
    assert_eq!(kept("last").await, json!(["", 1]));
}

#[tokio::test]
async fn the_oldest_replies_and_steps_make_way_and_no_call_is_made_twice() {
    let (service, site) = (shared_service().await, Site::start().await);
    let (client, database) = (fresh_client().await.with_scopes(&["evaluate"]), service.database());
    service.set_quota(&client, json!({ "max_stored_bytes": MEGABYTE })).await.ok();
    let (session, tenant) = (client.open(&site.url("/arrival.html")).await, &client.tenant);
    database
        .sql(&format!(
            "insert into steps (session_id, tenant, tool, at, duration_ms, url)
             select '{}', '{tenant}', 'click', now(), 0, repeat('u', 8000) from generate_series(1, 500);
             insert into sessions (id, tenant, status, url, internal, idle_timeout_s, ends_at, closed_at, node_id)
             select gen_random_uuid(), '{tenant}', 'closed', repeat('u', 8000), false, 1, now(), now(), gen_random_uuid()
             from generate_series(1, 500)",
            session.id
        ))
        .await;
    let (path, body) = (
        format!("{}/evaluate", session.path()),
        json!({ "expression": "(window.made = (window.made ?? 0) + 1, 'x'.repeat(300000))" }),
    );
    let call = async |key: usize| client.post_with_key(&path, &key.to_string(), body.clone()).await;
    for key in 0..8 {
        call(key).await.ok();
    }
    for size in ["length(reply)) from idempotency_keys", "length(url)) from steps", "length(url)) from sessions"] {
        let fits = format!("select sum({size} where tenant = '{tenant}'");
        until(size, async || database.value(&fits).await.parse::<usize>().unwrap() <= MEGABYTE).await;
    }
    assert_eq!(call(0).await.refused("idempotency_key_reused")["effect"], "started");
    assert_eq!(call(7).await.ok().header("idempotent-replayed"), Some("true"));
    assert_eq!(session.evaluate("made").await, 8);
    let timeline = client.get(&format!("{}/timeline?limit=1000", session.path())).await.ok();
    let tools: Vec<_> = timeline.list("steps").iter().map(|step| step["tool"].as_str().unwrap()).collect();
    assert_eq!((tools[0], &tools[tools.len() - 9..]), ("open", &["evaluate"; 9][..]));
}

#[tokio::test]
async fn a_large_checkpoint_is_written_after_a_call_but_seldom_in_between() {
    let (service, site) = (shared_service().await, Site::start().await);
    let session = common_client().await.open(&site.url("/arrival.html")).await;
    let stored =
        format!("select md5(checkpoint) from sessions where id = '{}' and length(checkpoint) > 4e6", session.id);
    let latest = async || service.database().sql(&stored).await.concat().pop();
    session
        .evaluate("localStorage.large = 'x'.repeat(4.1e6); setInterval(() => localStorage.now = Date.now(), 50)")
        .await;
    let mut versions = vec![eventually("a checkpoint", latest).await];
    // Three of the usual gaps. At this size, the next is due in a minute.
    for _ in 0..10 {
        tokio::time::sleep(Duration::from_secs(1)).await;
        versions.extend(latest().await);
    }
    versions.dedup();
    assert!(versions.len() <= 2, "{versions:?}");
    session.snapshot().await;
    until("the call's checkpoint", async || latest().await.as_ref() != versions.last()).await;
}
