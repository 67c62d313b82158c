use reqwest::Method;

use super::*;

#[tokio::test]
async fn a_share_opens_one_session_s_screen_and_nothing_else() {
    let (site, client) = (Site::with_pages(&[("/", FORM)]).await, fresh_client().await);
    let (session, other) = (client.open(&site.url("/")).await, client.open(&site.url("/")).await);
    let document = client.get("/openapi.json").await.ok();
    // The routes of approvals name no session, so they are met in both rounds.
    let approving = &["approvals", "{approval_id}"][..];
    let with_control = [approving, &["watch", "take_control", "input", "hand_back"], approving].concat();
    for (control, expected) in [(false, vec!["watch"]), (true, with_control)] {
        let mut admitted = Vec::new();
        for id in [&session.id, &other.id] {
            let guest = as_guest(&session, json!({ "control": control })).await.client.clone();
            let paths = document["paths"].as_object().unwrap().iter().filter(|(path, _)| path.starts_with("/v1"));
            for (path, item) in paths.chain([(&"/mcp".to_owned(), &json!({ "post": null }))]) {
                for method in item.as_object().unwrap().keys().map(|it| it.to_uppercase().parse::<Method>().unwrap()) {
                    let reply =
                        Reply::of(guest.request(method, &path.replace("{session_id}", id)).json(&json!({}))).await;
                    admitted.extend(path.rsplit('/').next().filter(|_| reply.status != 403).map(str::to_owned));
                }
            }
        }
        assert_eq!(admitted, expected);
    }

    let guest = as_guest(&session, json!({})).await;
    let (path, body) = (format!("{}/watch", session.path()), json!({ "include_snapshot": true, "include_logs": true }));
    client.post_with_key(&path, "key", body.clone()).await.ok().shows("Press");
    let seen = guest.client.post_with_key(&path, "key", body).await.ok();
    assert!(seen["image"].is_string() && seen["snapshot"].is_null() && seen["requests"].is_null(), "{seen:?}");
    assert!(!client.get("/v1/tools").await.text().contains("share"));
}

#[tokio::test]
async fn a_share_ends_with_its_time_its_revocation_or_its_session() {
    let (site, client) = (Site::with_pages(&[("/", FORM)]).await, fresh_client().await.with_scopes(&["internal"]));
    let session = client.open(&site.url("/")).await;
    let watch = async |guest: &Session| guest.call("watch", json!({})).await;
    client.with_scopes(&[]).call(&session.id, "share", json!({})).await.refused("forbidden");
    assert_eq!(client.with_scopes(&[]).get("/v1/usage").await["hidden_sessions"], 1);

    let (brief, revoked) =
        (as_guest(&session, json!({ "ttl_s": 1 })).await, as_guest(&session, json!({ "control": true })).await);
    until("the share to expire", async || watch(&brief).await.status == 401).await;
    revoked.call("take_control", json!({})).await.ok();
    client.delete(&format!("{}/share", session.path())).await.ok();
    watch(&revoked).await.refused("unauthorized");
    session.click("Name").await;

    let last = as_guest(&session, json!({})).await;
    watch(&last).await.ok();
    session.close().await;
    watch(&last).await.refused("unauthorized");
    session.call("share", json!({})).await.refused("session_closed");
    assert!(!shared_service().await.logs().contains(last.opened.str("token")));
}
