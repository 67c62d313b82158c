//! Each story mostly waits for a deadline of the service's, so they run side by side.

use nix::sys::signal::Signal;

use super::processes::{browsers, gone};
use super::shop::{REMEMBERED, logged_in, shop};
use super::{caller, checkpointed, lean_node, outage, owner, through, was_restored};
use crate::support::*;

#[tokio::test]
async fn sessions_outlast_what_dies_or_hangs() {
    tokio::join!(
        a_dead_nodes_session_moves_and_its_last_call_is_not_repeated(),
        a_paused_node_cannot_act_on_a_session_that_moved(),
        an_open_does_not_wait_for_ever_on_a_paused_node(),
        a_hung_browser_is_replaced(),
        outage::work_goes_on_when_postgres_returns(),
    );
}

async fn a_dead_nodes_session_moves_and_its_last_call_is_not_repeated() {
    let (shop, database) = (shop().await, Database::create().await);
    let (mut dying, heir) = tokio::join!(lean_node(&database).start(), lean_node(&database).start());
    let first = caller(&dying);
    let session = through(&logged_in(&first, &shop).await, &heir);
    checkpointed(&database, &session).await;
    let path = format!("{}/click", session.path());
    let stall = || session.client.post_with_key(&path, "stall", json!({ "element": "Stall", "timeout_ms": 60_000 }));
    let never_opened = json!({ "url": shop.url("/hang"), "timeout_ms": 60_000 });
    let opening = first.request(reqwest::Method::POST, "/v1/sessions").json(&never_opened).send();
    let crash = async {
        until("both calls", async || shop.requests_to("/hang").len() == 2).await;
        dying.kill().await;
    };
    let (in_flight, _, ()) = tokio::join!(stall(), opening, crash);
    assert_eq!(in_flight.refused("connection_failed")["effect"], "started");
    assert_eq!(database.value("select max(lease_until) < now() + interval '12 s' from nodes").await, "t");

    let refusal = session.call("click", json!({ "element": "Count" })).await.refused("session_restored");
    refusal.shows(REMEMBERED);
    assert_eq!(owner(&database, &session.id).await, heir.url);
    assert_eq!(stall().await.refused("connection_failed")["effect"], "started");
    assert_eq!(["/hang", "/count"].map(|path| shop.requests_to(path).len()), [2, 0]);
    let usage = async || session.client.get("/v1/usage").await;
    until("the unfinished open to be undone", async || usage().await["open_sessions"] == 1).await;
}

async fn a_paused_node_cannot_act_on_a_session_that_moved() {
    let database = Database::create().await;
    let (sleeper, heir) = tokio::join!(lean_node(&database).start(), lean_node(&database).start());
    // The button comes only once the node is asleep, while a click is waiting for it.
    let page = r#"<button onclick="fetch('/armed'); setTimeout(() => late.hidden = false, 8000)">Arm</button>
        <button id="late" hidden onclick="fetch('/fired')">Fire</button>"#;
    let site = Site::with_pages(&[("/", page)]).await;
    let session = caller(&sleeper).open(&site.url("/")).await;
    let commands =
        json!([{ "action": "click", "text": "Arm" }, { "action": "click", "text": "Fire", "timeout_ms": 100_000 }]);

    let move_away = async {
        site.wait_for("/armed").await;
        sleeper.signal(Signal::SIGSTOP);
        assert!(was_restored(&through(&session, &heir).snapshot().await));
        sleeper.signal(Signal::SIGCONT);
    };
    let (interrupted, ()) = tokio::join!(session.call("act", json!({ "commands": commands })), move_away);
    assert_eq!((interrupted.status / 100, interrupted.str("effect")), (5, "started"), "{interrupted:?}");
    assert!(!was_restored(&session.snapshot().await));
    assert_eq!(owner(&database, &session.id).await, heir.url);
    assert_eq!(session.client.get("/v1/browsers").await["browsers"][0]["sessions"], 0);
    assert_eq!(["/armed", "/fired"].map(|path| site.requests_to(path).len()), [1, 0]);
}

async fn an_open_does_not_wait_for_ever_on_a_paused_node() {
    let (shop, database) = (shop().await, Database::create().await);
    let (full, sleeper) =
        tokio::join!(lean_node(&database).env("TABYARD_MAX_SESSIONS", "1").start(), lean_node(&database).start());
    caller(&full).open(&shop.url("/")).await;
    sleeper.signal(Signal::SIGSTOP);
    caller(&full).post("/v1/sessions", json!({ "url": shop.url("/") })).await.refused("connection_failed");
}

async fn a_hung_browser_is_replaced() {
    let (shop, database) = (shop().await, Database::create().await);
    let service = lean_node(&database).start().await;
    let session = logged_in(&caller(&service), &shop).await;
    checkpointed(&database, &session).await;
    let hung = &browsers(&service)[..1];
    hung[0].signal_group(Signal::SIGSTOP);
    gone(hung).await;
    assert!(was_restored(&session.snapshot().await.shows(REMEMBERED)));
}
