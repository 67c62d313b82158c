use futures_util::future::join_all;

use super::*;

async fn open_sessions(backend: &Client) -> usize {
    backend.get("/v1/sessions?status=open").await.ok().list("sessions").len()
}

#[tokio::test]
async fn deleting_a_task_token_ends_it_and_its_sessions_on_every_node() {
    let ((first, second), site) = (two_nodes().await, form_site().await);
    let (backend, url) = (first.fresh_client(), site.url("/"));
    let (holder, id) = task_with_id(&backend.with_scopes(&["internal"]), json!({ "scopes": ["internal"] })).await;
    let (path, afar) = (format!("/v1/tokens/{id}"), holder.at(&second.url));
    let (here, there, parked) = (holder.open(&url).await, afar.open(&url).await, holder.open(&url).await);
    parked.park().await;
    let kept = backend.open(&url).await;

    first.fresh_client().delete(&path).await.refused("not_found");
    here.snapshot().await;
    // Also by a caller who could not close those sessions one by one.
    backend.delete(&path).await.ok();
    let backend = backend.with_scopes(&["internal"]);
    assert_eq!(open_sessions(&backend).await, 1);
    for session in [here, there, parked] {
        session.call("snapshot", json!({})).await.refused("unauthorized");
        let click = backend.at(&session.client.url).call(&session.id, "click", json!({ "element": "Go" })).await;
        click.refused("session_closed");
    }
    assert_eq!(mcp(&afar, "tools/list", json!({})).await.status, 401);
    backend.at(&second.url).delete(&path).await.ok();
    kept.snapshot().await;
}

#[tokio::test]
async fn an_open_that_races_the_deletion_leaves_no_session() {
    let (site, backend) = (form_site().await, fresh_client().await);
    let (holder, id) = task_with_id(&backend, json!({})).await;
    let opens = join_all((0..4).map(|_| holder.post("/v1/sessions", json!({ "url": site.url("/") }))));
    let deletion = async {
        let has_any = async || !backend.get("/v1/sessions").await.list("sessions").is_empty();
        until("the first session", has_any).await;
        backend.delete(&format!("/v1/tokens/{id}")).await.ok()
    };
    tokio::join!(opens, deletion);
    assert_eq!(open_sessions(&backend).await, 0);
}

#[tokio::test]
async fn a_task_s_sessions_do_not_outlive_its_token() {
    let (site, backend) = (form_site().await, fresh_client().await);
    let made = backend.post("/v1/tokens", json!({ "ttl_s": 600 })).await.ok();
    let body = json!({ "url": site.url("/"), "idle_timeout_s": 200_000, "lifetime_s": 600 });
    let session = backend.with_token(made.str("token")).open_with(body).await;
    assert_eq!(backend.get(&session.path()).await["expires_at"], made["expires_at"]);

    let (brief, id) = task_with_id(&backend, json!({ "ttl_s": 1 })).await;
    until("the token to expire", async || brief.get("/v1/sessions").await.status == 401).await;
    let database = shared_service().await.database();
    database.sql(&format!("update task_tokens set expires_at = now() - interval '2 hours' where id = '{id}'")).await;
    let rows = format!("select count(*) from task_tokens where id = '{id}'");
    until("its row to go", async || database.value(&rows).await == "0").await;
}
