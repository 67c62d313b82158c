//! A tenant's limits, and that its flood leaves room for the others.

use std::time::{Duration, Instant};

use futures_util::future::join_all;
use reqwest::Method;

use super::{
    target::{self, page},
    upload,
};
use crate::support::{Client, Reply, Service, common_client, fresh_client, json, shared_service, until};

fn quota_path(client: &Client) -> String {
    format!("/v1/admin/tenants/{}/quota", client.tenant)
}

/// Those that succeeded. Each of the others must be over a quota.
#[track_caller]
fn within_quota(replies: Vec<Reply>) -> Vec<Reply> {
    let (granted, refused): (Vec<_>, Vec<_>) = replies.into_iter().partition(|reply| reply.status < 300);
    for reply in refused {
        assert!(reply.refused("quota_exceeded").header("retry-after").unwrap().parse::<u32>().unwrap() > 0);
    }
    granted
}

#[tokio::test]
async fn racing_opens_on_two_nodes_get_exactly_the_quota_and_crowd_out_nobody() {
    let site = target::site().start().await;
    let node = || {
        let service = Service::builder().env("TABYARD_TENANT_MAX_SESSIONS", "3").env("TABYARD_MAX_SESSIONS", "6");
        service.env("TABYARD_WARM_CONTEXTS", "0")
    };
    let first = node().start().await;
    let second = node().database(first.database()).start().await;
    let (racer, body) = (first.fresh_client(), json!({ "url": site.url(&page("Start")), "timeout_ms": 60_000 }));
    let at_both = [racer.clone(), racer.at(&second.url)];
    let race = join_all(at_both.iter().cycle().take(60).map(|client| client.post("/v1/sessions", body.clone())));
    let bystander = first.fresh_client();
    let (replies, _) = tokio::join!(race, bystander.open_with(body.clone()));
    let opened = within_quota(replies);
    assert_eq!((opened.len(), &racer.get("/v1/usage").await.ok()["open_sessions"]), (3, &json!(3)));

    racer.delete(&format!("/v1/sessions/{}", opened[0].str("session_id"))).await.ok();
    racer
        .post("/v1/sessions", json!({ "url": site.url(&target::redirect("about:blank")) }))
        .await
        .refused("navigation_failed");
    racer.open_with(body.clone()).await;
    racer.post("/v1/sessions", body.clone()).await.refused("quota_exceeded");
    second.set_quota(&racer, json!({ "max_sessions": 4 })).await.ok();
    racer.open_with(body).await;
}

#[tokio::test]
async fn only_the_operator_s_admin_sets_a_quota_and_what_is_left_out_is_the_default() {
    let (service, client) = (shared_service().await, fresh_client().await);
    let usage = client.get("/v1/usage").await.ok();
    let default =
        json!({ "max_sessions": 25, "max_parked_sessions": 10_000, "rate": 100_000, "max_stored_bytes": 1 << 30 });
    assert_eq!((&usage["quota"], usage.str("tenant"), &usage["stored_bytes"]), (&default, &*client.tenant, &json!(0)));

    for outsider in [client.with_scopes(&["admin"]), service.client("operator")] {
        outsider.put(&quota_path(&client), json!({ "max_sessions": 99 })).await.refused("forbidden");
        outsider.get(&quota_path(&client)).await.refused("forbidden");
    }
    for (field, value) in [("rate", json!(0)), ("max_sessions", json!(-1)), ("rate", json!("a")), ("seats", json!(1))] {
        let refusal = service.set_quota(&client, json!({ field: value })).await.refused("invalid_request");
        assert!(refusal.str("detail").contains(field), "{refusal:?}");
    }
    service.set_quota(&client, json!({ "max_sessions": 0 })).await.ok();
    assert_eq!(client.get("/v1/usage").await.ok()["quota"]["max_sessions"], 0);
    client
        .with_scopes(&["internal"])
        .post("/v1/sessions", json!({ "url": "/healthz" }))
        .await
        .refused("tenant_suspended");
    assert_eq!(fresh_client().await.get("/v1/usage").await.ok()["quota"], default);
    assert_eq!(service.set_quota(&client, json!({})).await.ok()["quota"], default);
}

#[tokio::test]
async fn a_tenant_over_its_rate_is_refused_but_can_close_and_slows_no_other() {
    let (service, flooder, bystander) = (shared_service().await, fresh_client().await, fresh_client().await);
    let started = Instant::now();
    service.set_quota(&flooder, json!({ "rate": 1 })).await.ok();
    let burst = async |client: &Client| join_all((0..80).map(|_| client.get("/v1/usage"))).await;
    let (flood, others) = tokio::join!(burst(&flooder), burst(&bystander));
    // One at once and one a second, however long the test took.
    assert!((1..=1 + started.elapsed().as_secs()).contains(&(within_quota(flood).len() as u64)));
    assert_eq!(within_quota(others).len(), 80);
    for _ in 0..5 {
        flooder.delete(&format!("/v1/sessions/{}", uuid::Uuid::new_v4())).await.refused("session_not_found");
        let arguments = json!({ "session_id": uuid::Uuid::new_v4() });
        flooder.post("/v1/tools/browser_close", arguments.clone()).await.refused("session_not_found");
        assert!(flooder.call_over_mcp("browser_close", arguments).await.text().contains("session_not_found"));
    }
    until("the rate to allow another call", async || flooder.get("/v1/usage").await.status == 200).await;
}

#[tokio::test]
async fn stored_bytes_are_exact_under_a_race_and_come_back_on_deletion() {
    let (service, client, site) = (shared_service().await, fresh_client().await, target::site().start().await);
    service.set_quota(&client, json!({ "max_stored_bytes": 1000 })).await.ok();
    let stored = within_quota(join_all((0..12).map(|_| upload(&client, "a.bin", vec![0; 300]))).await);
    let stored_bytes = async || client.get("/v1/usage").await.ok()["stored_bytes"].clone();
    assert_eq!((stored.len(), stored_bytes().await), (3, json!(900)));

    let session = client.open(&site.url(&page("Start"))).await;
    for tool in ["screenshot", "pdf"] {
        session.call(tool, json!({})).await.refused("quota_exceeded");
    }
    session.snapshot().await.shows("Start");
    client.delete(stored[0].str("file_path")).await.ok();
    upload(&client, "a.bin", vec![0; 401]).await.refused("quota_exceeded");
    upload(&client, "a.bin", vec![0; 400]).await.ok();
    assert_eq!(stored_bytes().await, 1000);
}

#[tokio::test]
async fn throttle_ms_spaces_actions_within_a_batch_too() {
    let (site, client) = (target::site().start().await, common_client().await);
    let url = site.url(&page("<button onclick='this.textContent += `!`'>Go</button>"));
    let started = Instant::now();
    let session = client.open_with(json!({ "url": url, "throttle_ms": 400 })).await;
    session.click("Go").await;
    let click = json!({ "action": "click", "element": "Go" });
    session.call("act", json!({ "commands": [click, click] })).await.ok().shows("Go!!!");
    // A least time, which a busy machine cannot break.
    assert!(started.elapsed() >= Duration::from_millis(3 * 400));
}

#[tokio::test]
async fn a_flood_on_one_session_is_refused_past_its_queue_and_close_ends_it() {
    let (site, client) = (target::site().start().await, common_client().await);
    let url = site.url(&page("Start"));
    let (flooded, other) = (client.open(&url).await, client.open(&url).await);
    let wait = json!({ "commands": [{ "action": "waitfor", "text": "Never", "timeout_ms": 100_000 }] });
    let path = format!("{}/act", flooded.path());
    let send = |_| tokio::spawn(Reply::of(client.request(Method::POST, &path).json(&wait)));
    let calls: Vec<_> = (0..70).map(send).collect();
    // One runs and 64 wait.
    until("five refusals", async || calls.iter().filter(|call| call.is_finished()).count() >= 5).await;
    other.snapshot().await.shows("Start");
    flooded.close().await;
    let replies: Vec<_> = join_all(calls).await.into_iter().map(Result::unwrap).collect();
    let count = |code| replies.iter().filter(|reply| reply.error() == Some(code)).count();
    assert!(count("quota_exceeded") >= 5 && count("quota_exceeded") + count("session_closed") == 70, "{replies:?}");
}
