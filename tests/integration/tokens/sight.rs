use super::*;

#[tokio::test]
async fn a_task_token_is_refused_on_every_route_that_is_not_for_it() {
    let (site, backend) = (form_site().await, fresh_client().await);
    let holder = task(&backend, json!({})).await;
    let session = holder.open(&site.url("/")).await;
    let (document, functions) = (backend.get("/openapi.json").await.ok(), holder.get("/v1/tools").await.ok());
    let mut admitted = Vec::new();
    for (template, item) in document["paths"].as_object().unwrap().iter().filter(|(path, _)| path.starts_with("/v1")) {
        let path = template.replace("{session_id}", &session.id).replace(['{', '}'], "");
        for method in item.as_object().unwrap().keys().map(|it| it.to_uppercase()) {
            // An unknown field keeps a call that is let in from doing anything.
            let request = holder.request(method.parse().unwrap(), &path).json(&json!({ "unknown": 1 }));
            let is_close = method == "DELETE" && path == session.path();
            if is_close || Reply::of(request).await.status != 403 {
                admitted.push(format!("{method} {}", template.replace("/v1/sessions/{session_id}", "SESSION")));
            }
        }
    }
    let tool_route = |function: &Value| function["name"].as_str().unwrap().replace("browser_", "POST SESSION/");
    admitted.retain(|route| !functions.list("tools").iter().any(|function| tool_route(function) == *route));
    admitted.sort();
    let expected = [
        "DELETE SESSION",
        "GET /v1/files/{file_id}",
        "GET /v1/profiles",
        "GET /v1/screenshots/{screenshot_id}",
        "GET /v1/sessions",
        "GET /v1/tools",
        "GET SESSION",
        "GET SESSION/script",
        "GET SESSION/timeline",
        "POST /v1/fetch",
        "POST /v1/files",
        "POST /v1/sessions",
        "POST /v1/tools/{name}",
        "POST SESSION/park",
    ];
    assert_eq!(admitted, expected);
    holder.post("/v1/tools/browser_list_browsers", json!({})).await.refused("forbidden");
    session.close().await;
}

#[tokio::test]
async fn a_task_s_holder_asks_for_a_person_but_cannot_be_one() {
    let (site, backend) = (form_site().await, fresh_client().await);
    let session = task(&backend, json!({})).await.open(&site.url("/")).await;
    let asked = session.call("ask_human", json!({ "message": "Please look." })).await.ok();
    assert!(asked.str("url").ends_with(&format!("/ui#/sessions/{}", session.id)));

    backend.call(&session.id, "take_control", json!({})).await.ok();
    session.call("hand_back", json!({})).await.refused("forbidden");
    let click = session.client.request(Method::POST, &format!("{}/click", session.path()));
    Reply::of(click.header("x-tabyard-person", "").json(&json!({ "element": "Go" }))).await.refused("forbidden");
    backend.call(&session.id, "hand_back", json!({})).await.ok();
    session.click("Go").await.shows("Done");
}

#[tokio::test]
async fn to_a_task_the_tenant_s_other_sessions_and_files_do_not_exist() {
    let ((first, second), site) = (two_nodes().await, form_site().await);
    let backend = first.fresh_client();
    let (holder, id) = task_with_id(&backend, json!({ "label": "customer-17" })).await;
    let own = holder.open(&site.url("/")).await;
    for owner in [backend.clone(), task(&backend, json!({})).await] {
        let other = owner.open_with(json!({ "url": site.url("/"), "profile": "" })).await;
        let picture = other.call("screenshot", json!({})).await.ok();
        let file = owner.send_file("notes.txt", "private").await.ok();
        for holder in [holder.clone(), holder.at(&second.url)] {
            refused_at_every_door(&holder, &other.id, "snapshot", json!({}), "session_not_found").await;
            for part in ["", "/timeline", "/script"] {
                holder.get(&format!("{}{part}", other.path())).await.refused("session_not_found");
            }
            holder.call(&other.id, "park", json!({})).await.refused("session_not_found");
            holder.delete(&other.path()).await.refused("session_not_found");
            holder.get(picture.str("screenshot_path")).await.refused("not_found");
            holder.get(file.str("file_path")).await.refused("not_found");
            holder.call(&own.id, "read_file", json!({ "file_id": file["file_id"] })).await.refused("not_found");
            let upload = json!({ "action": "upload", "element": "File", "file_ids": [file["file_id"]] });
            holder.call(&own.id, "act", act(upload)).await.refused("not_found");
        }
        other.close().await;
        holder.call(&other.id, "snapshot", json!({})).await.refused("session_not_found");
    }

    let listed = holder.get("/v1/sessions").await.ok();
    let [only] = listed.list("sessions") else { panic!("{listed:?}") };
    assert_eq!([&only["session_id"], &only["token_id"], &only["label"]], [own.id.as_str(), &id, "customer-17"]);
    assert_eq!(backend.get("/v1/sessions").await.list("sessions").len(), 3);

    let afar = holder.at(&second.url);
    let picture = afar.call(&own.id, "screenshot", json!({})).await.ok();
    assert!(afar.get(picture.str("screenshot_path")).await.body.starts_with(b"\x89PNG"));
    backend.get(picture.str("screenshot_path")).await.ok();
    let file = afar.send_file("notes.txt", "my own notes").await.ok();
    assert!(own.call("read_file", json!({ "file_id": file["file_id"] })).await.ok().text().contains("my own notes"));
}

#[tokio::test]
async fn a_task_s_idempotency_keys_are_its_own() {
    let (site, backend) = (form_site().await, fresh_client().await);
    let (holder, rival) = (task(&backend, json!({})).await, task(&backend, json!({})).await);
    let open = async |client: &Client| {
        let reply = client.post_with_key("/v1/sessions", "same", json!({ "url": site.url("/") })).await.ok();
        reply.str("session_id").to_owned()
    };
    let ids = [open(&backend).await, open(&holder).await, open(&rival).await];
    assert!(ids[0] != ids[1] && ids[1] != ids[2] && ids[0] != ids[2]);
    assert_eq!(open(&holder).await, ids[1]);
    for id in ids {
        backend.delete(&format!("/v1/sessions/{id}")).await.ok();
    }
}

#[tokio::test]
async fn a_token_for_one_session_reaches_that_alone() {
    let (site, backend) = (form_site().await, fresh_client().await);
    put_secret(&backend, "shop", &site).await;
    let body = json!({ "url": site.url("/"), "profile": "admin", "secrets": ["shop"] });
    let (lent, other) = (backend.open_with(body).await, backend.open(&site.url("/")).await);
    let (earlier, file) = (lent.call("screenshot", json!({})).await.ok(), backend.send_file("a.txt", "a").await.ok());
    for wider in [json!({ "allowed_domains": ["127.0.0.1"] }), json!({ "profiles": ["guest"] })] {
        let mut bounds = wider;
        bounds["session_id"] = lent.id.clone().into();
        backend.post("/v1/tokens", bounds).await.refused("invalid_request");
    }
    fresh_client().await.post("/v1/tokens", json!({ "session_id": lent.id })).await.refused("session_not_found");

    let (holder, id) = task_with_id(&backend, json!({ "session_id": lent.id })).await;
    holder.call(&lent.id, "click", json!({ "element": "Go" })).await.ok().shows("Done");
    holder.get(earlier.str("screenshot_path")).await.ok();
    assert_eq!(holder.get("/v1/sessions").await.list("sessions").len(), 1);
    holder.post("/v1/sessions", json!({ "url": site.url("/") })).await.refused("forbidden");
    holder.call(&other.id, "snapshot", json!({})).await.refused("session_not_found");
    holder.call(&lent.id, "read_file", json!({ "file_id": file["file_id"] })).await.refused("not_found");
    let password = json!({ "element": "Password", "secret": "shop.password" });
    holder.call(&lent.id, "type", password.clone()).await.refused("forbidden");
    let trusted = task(&backend, json!({ "session_id": lent.id, "secrets": ["shop"] })).await;
    trusted.call(&lent.id, "type", password).await.ok();

    backend.delete(&format!("/v1/tokens/{id}")).await.ok();
    holder.call(&lent.id, "snapshot", json!({})).await.refused("unauthorized");
    lent.snapshot().await.shows("Done");
    lent.close().await;
    backend.post("/v1/tokens", json!({ "session_id": lent.id })).await.refused("session_closed");
}
