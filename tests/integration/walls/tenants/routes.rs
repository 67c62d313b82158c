//! Every route of the OpenAPI document, so that a new one cannot forget the token or the tenant.

use reqwest::{Method, RequestBuilder};
use uuid::Uuid;

use super::Belongings;
use crate::support::{Client, Reply, Service, Site, Value, common_client, http, json, unique};
use crate::walls::{example_body, target};

struct Route {
    method: Method,
    template: String,
    operation: Value,
}

async fn routes(client: &Client) -> Vec<Route> {
    let document = client.get("/openapi.json").await.ok();
    let items = document["paths"].as_object().unwrap().iter();
    let routes = items.flat_map(|(template, item)| {
        item.as_object().unwrap().iter().map(|(method, operation)| Route {
            method: method.to_uppercase().parse().unwrap(),
            template: template.clone(),
            operation: operation.clone(),
        })
    });
    routes.collect()
}

impl Route {
    /// With the document's example as its body, and the parameters' values from `names`.
    fn request(&self, client: &Client, names: &[(&str, String)]) -> RequestBuilder {
        let fill = |path: String, (name, value): &(&str, String)| path.replace(&format!("{{{name}}}"), value);
        let path = names.iter().fold(self.template.clone(), fill);
        assert!(!path.contains('{'), "{path} has a new kind of parameter; give Belongings one of those");
        let request = http().request(self.method.clone(), format!("{}{path}", client.url));
        match example_body(&self.operation) {
            Value::Null => request,
            example => request.json(&example),
        }
    }
}

/// A service that would fetch a browser from this site, if the walk got it to try.
async fn service_beside(site: &Site) -> Service {
    let service = Service::builder().env("TABYARD_BROWSER_DOWNLOAD_URL", site.url("/mirror"));
    service.env("TABYARD_WARM_CONTEXTS", "0").start().await
}

fn nobody_s_names() -> Vec<(&'static str, String)> {
    let ids = ["session_id", "file_id", "screenshot_id"].map(|name| (name, Uuid::new_v4().to_string()));
    ids.into_iter()
        .chain([("name", unique("profile")), ("tenant", unique("tenant"))])
        .chain(["token_id", "approval_id"].map(|name| (name, Uuid::new_v4().to_string())))
        .collect()
}

#[tokio::test]
async fn every_route_but_the_health_checks_needs_a_valid_token() {
    let site = Site::start().await;
    let service = service_beside(&site).await;
    let client = service.fresh_client();
    let mut all = routes(&client).await;
    for (method, path) in [(Method::POST, "/mcp"), (Method::GET, "/mcp"), (Method::GET, "/v1/no-such-route")] {
        all.push(Route { method, template: path.to_owned(), operation: Value::Null });
    }
    let (open, guarded): (Vec<_>, Vec<_>) = all.iter().partition(|route| route.operation["security"] == json!([]));
    assert_eq!(open.iter().map(|route| &route.template).collect::<Vec<_>>(), ["/healthz", "/readyz"]);

    let unsigned = client.token.rsplit_once('.').unwrap().0;
    for route in guarded {
        let request = || route.request(&client, &nobody_s_names());
        for attempt in [
            request(),
            request().bearer_auth(format!("{unsigned}.")),
            request().basic_auth(&client.token, None::<&str>),
            request().header("x-tabyard-tenant", &client.tenant).header("x-tabyard-forwarded", "1"),
        ] {
            let reply = Reply::of(attempt).await;
            assert_eq!((reply.status, reply.error()), (401, Some("unauthorized")), "{}", route.template);
            assert!(reply.header("www-authenticate").unwrap().starts_with("Bearer"));
        }
    }
}

#[tokio::test]
async fn on_every_route_what_is_another_tenant_s_does_not_exist() {
    let (site, mark) = (target::site().start().await, unique("mark"));
    let service = service_beside(&site).await;
    let owner = service.fresh_client();
    let owned = Belongings::of(&owner, &site, &mark).await;
    let stranger =
        service.fresh_client().with_scopes(&["internal", "evaluate", "storage", "secrets", "approve", "admin"]);
    let names = [
        ("session_id", owned.session.id.clone()),
        ("file_id", owned.file_id.clone()),
        ("screenshot_id", owned.screenshot_id.clone()),
        ("name", owned.profile.clone()),
        ("tenant", owner.tenant.clone()),
        ("token_id", owned.token_id.clone()),
        ("approval_id", owned.approval_id.clone()),
    ];
    let timeline = async || owner.get(&format!("{}/timeline", owned.session.path())).await.ok().text();
    let steps_before = timeline().await;

    // A secret that the stranger stores under that name is its own.
    for route in routes(&owner).await.into_iter().filter(|route| route.operation["operationId"] != "put_secret") {
        let send = async |names| Reply::of(route.request(&stranger, names).bearer_auth(&stranger.token)).await;
        let (what, nobody_s) = (format!("{} {}", route.method, route.template), nobody_s_names());
        let reply = send(&names[..]).await;
        if route.template.contains('{') {
            let usual = send(&nobody_s[..]).await;
            let expected = if route.template.starts_with("/v1/admin") { 403 } else { 404 };
            assert_eq!(reply.status, expected, "{what}: {reply:?}");
            // A refusal may quote the name that it was given.
            assert_eq!(reply.text().replace(&mark, &nobody_s[3].1), usual.text(), "{what}");
        } else {
            assert!(!reply.text().contains(&owned.approval_id), "{what}: {reply:?}");
            assert!(names[..4].iter().all(|(_, value)| !reply.text().contains(value)), "{what}: {reply:?}");
        }
    }

    let functions = stranger.get("/v1/tools").await.ok();
    let takes_session = |function: &&Value| !function["input_schema"]["properties"]["session_id"].is_null();
    for function in functions.list("tools").iter().filter(takes_session) {
        let (name, arguments) = (function["name"].as_str().unwrap(), json!({ "session_id": owned.session.id }));
        stranger.post(&format!("/v1/tools/{name}"), arguments.clone()).await.refused("session_not_found");
        let params = json!({ "name": name, "arguments": arguments });
        let call = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params });
        let request = stranger.request(Method::POST, "/mcp").header("accept", "application/json, text/event-stream");
        let reply = Reply::of(request.json(&call)).await;
        assert!(reply["result"]["isError"] == true && reply.text().contains("session_not_found"), "{name}: {reply:?}");
    }

    let own = stranger.open(&site.url(&target::page("<input type=file aria-label=File>"))).await;
    for id in [&owned.file_id, &owned.screenshot_id] {
        let upload = json!({ "action": "upload", "element": "File", "file_ids": [id] });
        own.call("act", json!({ "commands": [upload] })).await.refused("not_found");
    }
    for label in ["thread_id", "bot_id"] {
        assert!(stranger.get(&format!("/v1/sessions?{label}={mark}")).await.ok().list("sessions").is_empty());
    }

    assert!(site.requests().iter().all(|seen| !seen.path.starts_with("/mirror")));
    assert_eq!(timeline().await, steps_before);
    owned.session.snapshot().await.shows(&mark);
    assert_eq!(owner.get(&format!("/v1/files/{}", owned.file_id)).await.ok().text(), mark);
    owner.get(&format!("/v1/screenshots/{}", owned.screenshot_id)).await.ok();
    let same_name = json!({ "origins": ["stranger.example"], "fields": { "other": "value" } });
    stranger.put(&format!("/v1/secrets/{mark}"), same_name).await.ok();
    assert_eq!(owner.get("/v1/secrets").await["secrets"][0]["fields"], json!(["key"]));
    assert!(owner.get("/v1/profiles").await.ok().text().contains(&mark));

    // A closed session is `session_closed` to its owner alone.
    owned.session.close().await;
    stranger.call(&owned.session.id, "snapshot", json!({})).await.refused("session_not_found");
    stranger.delete(&owned.session.path()).await.refused("session_not_found");
}

#[tokio::test]
async fn a_tool_that_needs_a_scope_is_forbidden_without_it() {
    let (site, client) = (target::site().start().await, common_client().await);
    let session = client.open(&site.url(&target::page("Start"))).await;
    let cases = [("evaluate", "evaluate", json!({ "expression": "1" })), ("storage_state", "storage", json!({}))];
    for (tool, scope, body) in cases {
        let others: Vec<_> =
            ["internal", "evaluate", "storage", "admin"].into_iter().filter(|it| *it != scope).collect();
        let refusal = client.with_scopes(&others).call(&session.id, tool, body.clone()).await.refused("forbidden");
        assert!(refusal.str("detail").contains(scope));
        client.with_scopes(&[scope]).call(&session.id, tool, body).await.ok();
    }
}
