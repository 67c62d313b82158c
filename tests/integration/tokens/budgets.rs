use futures_util::future::join_all;

use super::*;

fn successes(replies: &[Reply]) -> Vec<&Reply> {
    let (made, refused): (Vec<_>, Vec<_>) = replies.iter().partition(|reply| reply.status < 300);
    assert!(refused.iter().all(|reply| reply.error() == Some("forbidden")), "{refused:?}");
    made
}

#[tokio::test]
async fn a_task_s_budgets_are_exact_under_a_race_over_two_nodes() {
    let ((first, second), site) = (two_nodes().await, form_site().await);
    let (backend, body) = (first.fresh_client(), json!({ "url": site.url("/") }));
    let at_both = |holder: Client| [holder.at(&second.url), holder];

    let holders = at_both(task(&backend, json!({ "max_sessions": 2 })).await);
    let opens = join_all(holders.iter().cycle().take(8).map(|it| it.post("/v1/sessions", body.clone()))).await;
    let [parked, _] = successes(&opens)[..] else { panic!("{opens:?}") };
    holders[0].call(parked.str("session_id"), "park", json!({})).await.ok();
    holders[0].post("/v1/sessions", body.clone()).await.refused("forbidden");
    holders[0].delete(&format!("/v1/sessions/{}", parked.str("session_id"))).await.ok();
    holders[1].open(&site.url("/")).await;

    let holders = at_both(task(&backend, json!({ "max_calls": 7 })).await);
    let session = holders[1].open(&site.url("/")).await;
    let path = format!("{}/snapshot", session.path());
    // Neither a refusal, a retry nor the way through another node counts.
    holders[0].post("/v1/sessions", json!({ "url": site.url("/"), "profile": "any" })).await.refused("forbidden");
    for holder in &holders {
        holder.post_with_key(&path, "once", json!({})).await.ok();
    }
    let calls = join_all(holders.iter().cycle().take(12).map(|it| it.post(&path, json!({})))).await;
    assert_eq!(successes(&calls).len(), 5);

    refused_at_every_door(&holders[0], &session.id, "snapshot", json!({}), "forbidden").await;
    holders[0].post("/v1/sessions", body).await.refused("forbidden");
    holders[0].send_file("a.txt", "a").await.refused("forbidden");
    holders[0].post_with_key(&path, "once", json!({})).await.ok();
    holders[0].get(&format!("{}/timeline", session.path())).await.ok();
    session.close().await;
}
