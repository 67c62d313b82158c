use reqwest::Method;

use super::*;
use crate::recovery::{caller, lean_node, through};

#[tokio::test]
async fn an_agent_waits_for_a_person_and_goes_on() {
    let (site, client) = (Site::with_pages(&[("/", FORM)]).await, fresh_client().await);
    let (session, _other) = (client.open(&site.url("/")).await, client.open(&site.url("/")).await);
    let asked = session.call("ask_human", json!({ "message": " Press it " })).await.ok().shows("Press");
    assert_eq!((asked.str("status"), asked.str("page_url")), ("waiting", &*site.url("/")));
    assert_eq!(asked.str("url"), format!("{}/ui#/sessions/{}", client.url, session.id));
    let listed = client.get("/v1/sessions?needs_human=True").await.ok();
    assert_eq!((listed.list("sessions").len(), &listed["sessions"][0]["needs_human"]), (1, &json!("Press it")));

    let person = async {
        session.wait_until("resting").await;
        session.call("take_control", json!({})).await.ok();
        let click = async || {
            client.post_with_key(&format!("{}/click", session.path()), "key", json!({ "element": "Name" })).await
        };
        let refusal = click().await.refused("human_in_control");
        assert_eq!((refusal.status, refusal.str("effect")), (409, "none"));
        for (tool, body) in
            [("close_tab", json!({})), ("park", json!({})), ("find", json!({ "text": "a", "scroll": true }))]
        {
            session.call(tool, body).await.refused("human_in_control");
        }
        session.call("input", click_at(20)).await.ok();
        session.call("hand_back", json!({ "note": "Pressed it" })).await.ok();
        click().await.ok();
    };
    let (done, ()) =
        tokio::join!(session.call("ask_human", json!({ "message": "Press it", "wait_ms": 120_000 })), person);
    assert_eq!((done.str("status"), done.str("note")), ("done", "Pressed it"));
    done.shows("Pressed");
    assert!(record(&session).await["needs_human"].is_null());
    assert_eq!(session.call("ask_human", json!({ "message": "Press it" })).await["status"], "waiting");
}

#[tokio::test]
async fn a_person_is_not_held_up_by_a_waiting_agent_which_then_sends_no_input() {
    let site = Site::with_pages(&[("/", FORM)]).await;
    let session = common_client().await.open(&site.url("/")).await;
    let commands = json!({ "continue_on_error": true, "commands": [
        { "action": "navigate", "url": site.url("/?again") },
        { "action": "waitfor", "text": "Pressed", "timeout_ms": 120_000 },
        { "action": "fill", "element": "Name", "value": "Agent" },
    ] });
    let person = async {
        until("the page", async || {
            session.call("watch", json!({ "include_snapshot": true })).await.text().contains("again")
        })
        .await;
        session.call("take_control", json!({})).await.ok();
        let request = session.client.request(Method::POST, &format!("{}/click", session.path()));
        Reply::of(request.header("x-tabyard-person", "ada").json(&json!({ "element": "Name" }))).await.ok();
        session.call("input", click_at(20)).await.ok();
    };
    let (acted, ()) = tokio::join!(session.call("act", commands), person);
    assert_eq!((&acted["results"][1]["success"], &acted["results"][2]["effect"]), (&json!(true), &json!("none")));
    acted.refused("human_in_control").lacks("Agent");
}

#[tokio::test]
async fn a_request_a_share_and_control_hold_across_nodes_and_control_lapses() {
    let (site, database) = (Site::with_pages(&[("/", FORM)]).await, Database::create().await);
    let behind_proxy = lean_node(&database).env("TABYARD_PUBLIC_URL", "https://browsers.example/");
    let (mut first, second) = tokio::join!(lean_node(&database).start(), behind_proxy.start());
    let session = through(&caller(&first).open(&site.url("/")).await, &second);
    let ask = async || session.call("ask_human", json!({ "message": "Press it" })).await.ok();
    assert!(ask().await.str("url").starts_with(&second.url));
    let guest = as_guest(&session, json!({ "control": true })).await;
    assert!(guest.opened.str("url").starts_with("https://browsers.example/ui/shared#"));
    guest.call("take_control", json!({})).await.ok();
    first.stop().await;

    let control_for = async |person: &Session| person.call("watch", json!({})).await.ok()["control"].clone();
    let leave = async |seconds| {
        database.sql(&format!("update sessions set control_until = now() + interval '{seconds} s'")).await
    };
    let is_renewed =
        async || database.value("select control_until > now() + interval '21 s' from sessions").await == "t";
    leave(20).await;
    assert!(control_for(&session).await == "another_person" && !is_renewed().await);
    assert!(control_for(&guest).await == "you" && is_renewed().await);
    assert_eq!(ask().await["status"], "waiting");
    session.call("click", json!({ "element": "Name" })).await.refused("human_in_control");
    leave(0).await;
    assert_eq!(control_for(&guest).await, "agent");
    session.click("Name").await;

    session.park().await.ok();
    assert_eq!(guest.call("watch", json!({})).await["needs_human"], "Press it");
    guest.call("hand_back", json!({ "note": "Not now" })).await.ok();
    let done = ask().await;
    assert_eq!([done.str("status"), done.event("handed_back")["note"].as_str().unwrap()], ["done", "Not now"]);
}

#[tokio::test]
async fn an_answer_outlasts_a_wait_that_lost_its_connection() {
    let site = Site::with_pages(&[("/", FORM)]).await;
    let session = common_client().await.open(&site.url("/")).await;
    let is_waiting = async || session.call("watch", json!({})).await["running"] != json!([]);
    tokio::select! {
        reply = session.call("ask_human", json!({ "message": "Press it", "wait_ms": 300_000 })) => panic!("{reply:?}"),
        () = until("the request", async || record(&session).await["needs_human"] == "Press it") => {}
    }
    until("the end of the wait", async || !is_waiting().await).await;
    as_guest(&session, json!({ "control": true })).await.call("hand_back", json!({ "note": "Done" })).await.ok();
    let done = session.call("ask_human", json!({ "message": "Press it" })).await.ok();
    assert_eq!((done.str("status"), done.str("note")), ("done", "Done"));
}

#[tokio::test]
async fn a_hand_back_is_a_persons_only_if_one_made_it() {
    let site = Site::with_pages(&[("/", FORM)]).await;
    let session = common_client().await.open(&site.url("/")).await;
    for before in ["ask_human", "take_control"] {
        session.call(before, if before == "ask_human" { json!({ "message": "Help" }) } else { json!({}) }).await.ok();
        session.call("hand_back", json!({})).await.ok();
    }
    let timeline = session.client.get(&format!("{}/timeline", session.path())).await.ok();
    let hand_backs = timeline.list("steps").iter().filter(|step| step["tool"] == "hand_back");
    assert_eq!(hand_backs.map(|step| &step["actor"]).collect::<Vec<_>>(), ["agent", "person"]);
}
