//! The rule outlasts a session's browser and node, and a held write does not.

use nix::sys::signal::Signal;
use sqlx::AssertSqlSafe;

use super::*;
use crate::recovery::processes::descendants;

async fn node(database: &Database) -> Service {
    Service::builder().database(database).env("TABYARD_WARM_CONTEXTS", "0").start().await
}

async fn hold_one(session: &Session) -> Value {
    session.click("Pay").await;
    held(&session.client).await
}

/// The session comes back, says that the write is lost, and nobody can approve that any more.
async fn assert_lost(session: &Session, approval: &Value) {
    let mut replies = String::new();
    until("word of the loss", async || {
        replies += &session.call("snapshot", json!({})).await.text();
        replies.contains(r#""outcome":"lost""#) && replies.contains(r#""type":"restored""#)
    })
    .await;
    answer(&session.client, approval, true).await.refused("approval_ended");
}

#[tokio::test]
async fn a_held_write_is_never_sent_after_a_parking_or_a_crash() {
    let (site, database) = (site().await, Database::create().await);
    let mut first = node(&database).await;
    let mut session = open_desk(&first.fresh_client(), &site, json!({ "writes": "ask" })).await;

    session.click("Send").await;
    let approval = held(&session.client).await;
    session.park().await;
    answer(&session.client, &approval, true).await.refused("approval_ended");
    assert_lost(&session, &approval).await;

    // The service closes the pipe of a browser that has lost its storage, and a browser then lets go of what it holds.
    let approval = hold_one(&session).await;
    descendants(&first)
        .iter()
        .filter(|it| it.command.contains("network.mojom.NetworkService"))
        .for_each(|it| it.signal(Signal::SIGKILL));
    assert_lost(&session, &approval).await;

    let second = node(&database).await;
    let approval = hold_one(&session).await;
    session.client = session.client.at(&second.url);
    answer(&session.client, &approval, true).await.ok();
    assert_eq!(wait_for_outcome(&session).await.ok().event("approval")["status"], 204);

    let approval = hold_one(&session).await;
    first.kill().await;
    assert_lost(&session, &approval).await;
    hold_one(&session).await;
    session.close().await;
    assert_eq!(site.kept(), [r#"{"amount":1}"#]);
}

#[tokio::test]
async fn a_node_of_the_last_release_cannot_take_a_restricted_session() {
    let (site, database) = (site().await, Database::create().await);
    let service = node(&database).await;
    let (client, earlier) = (service.fresh_client(), uuid::Uuid::new_v4());
    // These two statements set the columns that the last release's lease and take-over set.
    let lease = format!("insert into nodes (id, url, lease_until, free_seats) values ('{earlier}', '', now(), 0)");
    database.sql(&lease).await;
    for (options, is_taken) in
        [(json!({}), true), (json!({ "writes": "deny" }), false), (json!({ "allowed_domains": ["127.0.0.1"] }), false)]
    {
        let session = open_desk(&client, &site, options).await;
        session.park().await;
        let take = format!(
            "set tabyard.tenant = '{}'; update sessions set node_id = '{earlier}', parked_until = null where id = '{}'",
            client.tenant, session.id
        );
        let taken = sqlx::raw_sql(AssertSqlSafe(take)).execute(&mut database.connect_as_owner().await).await;
        assert_eq!(taken.is_ok(), is_taken, "{taken:?}");
        session.snapshot().await.shows("Pay");
    }
}

#[tokio::test]
async fn a_gated_session_leaves_its_profile_cookies_and_nothing_that_a_page_could_send_later() {
    let (site, client) = (site().await, fresh_client().await.with_scopes(&["evaluate"]));
    let run = async |writes: &str, expression: &str| {
        let session = open_desk(&client, &site, json!({ "profile": "desk", "writes": writes })).await;
        let value = session.call("evaluate", json!({ "expression": expression })).await.ok()["value"].clone();
        (value, client.delete(&session.path()).await.ok().text())
    };
    run("allow", "localStorage.login = 'ada'").await;
    let (login, closed) =
        run("deny", "localStorage.outbox = 'pay', document.cookie = 'seen=1', localStorage.login").await;
    assert!(login == "ada" && closed.contains("profile_not_saved"), "{login} {closed}");
    assert_eq!(run("allow", "[Object.keys(localStorage), document.cookie]").await.0, json!([["login"], "seen=1"]));
}
