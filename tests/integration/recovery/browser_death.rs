use nix::sys::signal::Signal;

use super::processes::{browsers, descendants, gone, kill_browsers};
use super::shop::{REMEMBERED, logged_in, shop};
use super::{caller, checkpointed, lean_node, through, was_restored};
use crate::support::*;

async fn service() -> Service {
    lean_node(&Database::create().await).start().await
}

#[tokio::test]
async fn a_read_restores_cookies_storage_tabs_and_options() {
    let (shop, service) = tokio::join!(shop(), service());
    let options = json!({
        "url": shop.url("/login?user=ann"), "viewport_width": 500, "locale": "de-DE", "timezone": "Asia/Tokyo",
        "user_agent": "Probe", "allowed_domains": ["127.0.0.1"],
    });
    let session = caller(&service).open_with(options).await;
    session.click("Remember").await;
    for url in ["/?closed", "/?kept#here"] {
        session.call("open_tab", json!({ "url": shop.url(url) })).await.ok();
    }
    session.call("close_tab", json!({ "tab_id": "tab_2" })).await.ok();
    session.call("select_tab", json!({ "tab_id": "tab_3" })).await.ok();
    session.evaluate("sessionStorage.step = 'nine'").await;
    let tabs = session.call("list_tabs", json!({})).await.ok();
    checkpointed(service.database(), &session).await;
    kill_browsers(&service).await;

    let restored = session.snapshot().await.shows("Hello ann theme=dark step=nine");
    assert_eq!(restored.list("events"), [restored.event("restored").clone()]);
    let timeline = session.client.get(&format!("{}/timeline", session.path())).await;
    let failed = timeline.list("steps").iter().filter(|step| !step["failure"].is_null());
    assert_eq!(failed.map(|step| [&step["tool"], &step["failure"]]).collect::<Vec<_>>(), [["crash", "tab_crashed"]]);
    assert_eq!(session.client.get(&session.path()).await["failed_steps"], 1);
    assert_eq!(session.call("list_tabs", json!({})).await.ok().json, tabs.json);
    session.call("snapshot", json!({ "tab_id": "tab_1" })).await.ok().shows(REMEMBERED);
    let traits =
        "[innerWidth, navigator.language, Intl.DateTimeFormat().resolvedOptions().timeZone, navigator.userAgent]";
    assert_eq!(session.evaluate(traits).await, json!([500, "de-DE", "Asia/Tokyo", "Probe"]));
    session.call("navigate", json!({ "url": shop.cross_site_url("/") })).await.refused("egress_blocked");
    session.call("navigate", json!({ "history": "back" })).await.refused("invalid_request");
    assert_eq!(session.call("open_tab", json!({ "url": shop.url("/") })).await.ok()["tab_id"], "tab_4");
}

#[tokio::test]
async fn the_first_action_is_refused_once_and_nothing_is_done_twice() {
    let (shop, service) = tokio::join!(shop(), service());
    let session = logged_in(&caller(&service), &shop).await;
    let old_id = session.opened.id_of("Count");
    checkpointed(service.database(), &session).await;
    session.click("Pay").await.shows("Paid");
    kill_browsers(&service).await;

    // A reply that was never sent has told the caller nothing.
    let fail = "create function fail() returns trigger language plpgsql as 'begin raise admin_shutdown; end';
        create trigger failing before insert on steps execute function fail()";
    service.database().sql(fail).await;
    session.call("snapshot", json!({})).await.refused("database_unavailable");
    service.database().sql("drop trigger failing on steps").await;

    let refusal = session.call("click", json!({ "element": "Count" })).await.refused("session_restored");
    assert_eq!(refusal["page"]["events"][0]["type"], "restored");
    assert_eq!((refusal.status, refusal.str("effect")), (409, "none"));
    assert_eq!((shop.requests_to("/pay").len(), shop.requests_to("/count").len()), (1, 0));
    session.call("click", json!({ "element": old_id })).await.refused("stale_ref");
    assert!(!was_restored(&session.click(&refusal.shows(REMEMBERED).id_of("Count")).await));
    shop.wait_for("/count").await;

    let crash = async {
        shop.wait_for("/hang").await;
        kill_browsers(&service).await;
    };
    let (in_flight, ()) =
        tokio::join!(session.call("click", json!({ "element": "Stall", "timeout_ms": 60_000 })), crash);
    assert_eq!(in_flight.refused("tab_crashed")["effect"], "started");
    assert!(was_restored(&session.snapshot().await.shows(REMEMBERED)));
    assert_eq!(["/pay", "/count", "/hang"].map(|path| shop.requests_to(path).len()), [1, 1, 1]);
}

#[tokio::test]
async fn a_restored_page_gets_the_internal_token_only_if_it_had_it() {
    let (local, database) =
        (Site::with_pages(&[("/given", "Given"), ("/linked", "Linked")]).await, Database::create().await);
    let foreign = Site::with_pages(&[("/", &format!("<a href='{}'>In</a>", local.url("/linked")))]).await;
    let service = lean_node(&database).env("TABYARD_INTERNAL_ORIGIN", local.url(""));
    let mut service = service.env("TABYARD_INTERNAL_TOKEN", "only for the local service").start().await;
    let session = service.client("acme").with_scopes(&["internal"]).open(&foreign.url("/")).await;
    session.click("In").await.shows("Linked");
    session.call("open_tab", json!({ "url": "/given" })).await.ok();
    kill_browsers(&service).await;
    assert!(was_restored(&session.snapshot().await));
    service.stop().await;
    service.start_again().await;
    assert!(was_restored(&through(&session, &service).snapshot().await));

    let had_token = |seen: &Seen| seen.header("x-genesis-internal-token").is_some();
    let tokens = |path| local.requests_to(path).iter().map(had_token).collect::<Vec<_>>();
    assert_eq!(["/given", "/linked"].map(tokens), [[true; 3], [false; 3]]);
}

#[tokio::test]
async fn a_browser_that_quits_or_loses_a_helper_costs_no_login() {
    let (shop, service) = tokio::join!(shop(), service());
    let session = logged_in(&caller(&service), &shop).await;
    checkpointed(service.database(), &session).await;

    let quitting = browsers(&service);
    quitting.iter().for_each(|browser| browser.signal_group(Signal::SIGTERM));
    gone(&quitting).await;
    assert!(was_restored(&session.snapshot().await.shows(REMEMBERED)));

    let mut helpers = descendants(&service);
    helpers.retain(|process| process.command.contains("network.mojom.NetworkService"));
    assert!(!helpers.is_empty());
    helpers.iter().for_each(|helper| helper.signal(Signal::SIGKILL));
    until("a restore", async || was_restored(&session.snapshot().await)).await;
    session.call("navigate", json!({ "url": shop.url("/") })).await.ok().shows(REMEMBERED);
}

#[tokio::test]
async fn a_page_that_keeps_crashing_the_browser_ends_only_its_own_session() {
    let (shop, service) = tokio::join!(shop(), service());
    let client = caller(&service);
    let bystander = logged_in(&client, &shop).await;
    checkpointed(service.database(), &bystander).await;
    let site = Site::with_pages(&[("/", "<script src='/slow?ms=200'></script><p>Poison</p>")]).await;
    let culprit = client.open(&site.url("/")).await;

    let mut loads = 0;
    let crash_each_load = async {
        loop {
            until("the page to load", async || site.requests_to("/").len() > loads).await;
            loads = site.requests_to("/").len();
            kill_browsers(&service).await;
        }
    };
    let keep_calling = eventually("the session to end", async || {
        Some(culprit.call("snapshot", json!({})).await).filter(|reply| reply.status == 410)
    });
    let ended = tokio::select! { ended = keep_calling => ended, never = crash_each_load => never };
    assert_eq!(ended.refused("session_closed")["close_reason"], "browser_crashed");
    assert_eq!(client.get(&culprit.path()).await.ok()["close_reason"], "browser_crashed");
    bystander.snapshot().await.shows(REMEMBERED);
}

#[tokio::test]
async fn a_session_that_works_between_crashes_lives_on_in_a_process_of_its_own() {
    let (shop, service) = tokio::join!(shop(), service());
    let session = logged_in(&caller(&service), &shop).await;
    checkpointed(service.database(), &session).await;
    for _ in 0..5 {
        kill_browsers(&service).await;
        session.snapshot().await.shows(REMEMBERED);
        session.click("Count").await;
    }
    let sibling = caller(&service).open(&shop.url("/")).await;
    let own = &browsers(&service)[..1];
    own[0].signal_group(Signal::SIGKILL);
    gone(own).await;
    assert!(was_restored(&session.snapshot().await));
    assert!(!was_restored(&sibling.snapshot().await));
}

#[tokio::test]
async fn the_agent_is_told_of_a_restore_whoever_came_first() {
    let (shop, service) = tokio::join!(shop(), service());
    let session = logged_in(&caller(&service), &shop).await;
    session.evaluate("console.log('before the crash')").await;
    checkpointed(service.database(), &session).await;
    session.type_into("Order", "A-17").await;
    kill_browsers(&service).await;

    let input = json!({ "kind": "wheel", "x": 5, "y": 5, "delta_y": 10 });
    let warned = session.call("input", input.clone()).await.refused("session_restored");
    assert_eq!(warned["page"]["events"], json!([]));
    session.call("input", input).await.ok();
    session.call("watch", json!({ "include_snapshot": true })).await.ok();

    let refusal = session.call("click", json!({ "element": "Count" })).await.refused("session_restored");
    assert_eq!(refusal["page"]["events"][0]["type"], "restored");
    assert!(shop.requests_to("/count").is_empty());
    assert_eq!(session.call("console", json!({})).await.ok()["messages"][0]["text"], "before the crash");
}

#[tokio::test]
async fn what_was_entered_is_unsent_after_a_crash_and_on_another_node() {
    let (shop, database) = (shop().await, Database::create().await);
    let mut first = lean_node(&database).start().await;
    let session = logged_in(&caller(&first), &shop).await;
    session.type_into("Order", "A-7").await;
    kill_browsers(&first).await;
    let unsent = json!([{ "element": "textbox \"Order\"", "value": "A-7", "tab_id": "tab_1" }]);
    assert_eq!(session.snapshot().await.lacks("A-7").event("restored")["unsent"], unsent);

    checkpointed(&database, &session).await;
    first.kill().await;
    let second = lean_node(&database).start().await;
    let session = through(&session, &second);
    assert_eq!(session.snapshot().await.event("restored")["unsent"], unsent);
    session.call("act", json!({ "commands": [{ "action": "put_back" }] })).await.ok().shows("A-7");
}
