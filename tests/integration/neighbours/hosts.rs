use reqwest::Method;

use crate::support::*;

#[tokio::test]
async fn several_hosts_start_it_on_standard_input() {
    let (site, client, janitor) =
        (Site::builder().folder("examples/shop").start().await, fresh_client().await, Janitor::hire());
    let tests = node("tests/web/hosts/stdio.test.js").env("BINARY", env!("CARGO_BIN_EXE_tabyard"));
    let tests = tests.env("FOLDER", janitor.folder()).env("SITE_URL", site.url(""));
    tests.env("TABYARD_URL", &client.url).env("TABYARD_TOKEN", &client.token).run().await;
    assert_eq!(site.requests_to("/orders.html").len(), 5);
}

#[tokio::test]
async fn the_official_client_signs_in_at_a_real_provider() {
    let (site, issuer) = (Site::with_pages(&[("/", "Hello")]).await, format!("http://127.0.0.1:{}", free_port()));
    let listen = format!("127.0.0.1:{}", free_port());
    let service = Service::builder()
        .without("TABYARD_JWT_SECRET")
        .env("TABYARD_LISTEN", &listen)
        .env("TABYARD_PUBLIC_URL", format!("http://{listen}"))
        .env("TABYARD_JWKS_URL", format!("{issuer}/jwks"))
        .env("TABYARD_JWT_ISSUER", &issuer)
        .env("TABYARD_JWT_AUDIENCE", "tabyard")
        .env("TABYARD_JWT_TENANT_CLAIM", "sub")
        .env("TABYARD_JWT_SCOPE_PREFIX", "browser:")
        .env("TABYARD_OAUTH_SCOPES", "browser:use browser:evaluate");
    let service = service.start().await;
    let tests = node("tests/web/hosts/oauth.test.js").env("ISSUER", &issuer).env("SITE_URL", site.url("/"));
    tests.env("TABYARD_URL", &service.url).run().await;
    assert_eq!(service.database().value("select tenant from sessions").await, "ada");
}

#[tokio::test]
async fn only_trusted_origins_may_call_mcp() {
    let client = fresh_client().await;
    let status = async |origin: &str, host: &str| {
        let request = client.request(Method::POST, "/mcp").header("accept", "application/json, text/event-stream");
        let request = request.header("origin", origin).header("host", host);
        Reply::of(request.json(&json!({ "jsonrpc": "2.0", "id": 1, "method": "ping" }))).await.status
    };
    let own = client.url.trim_start_matches("http://");
    for (origin, host, expected) in [
        (client.url.as_str(), own, 200),
        ("https://claude.ai", own, 200),
        ("https://evil.test", own, 403),
        ("http://127.0.0.1:1", own, 403),
        ("null", own, 403),
        ("http://rebound.test", "rebound.test", 403),
    ] {
        assert_eq!(status(origin, host).await, expected, "{origin}");
    }
    let preflight =
        http().request(Method::OPTIONS, format!("{}/mcp", client.url)).header("origin", "https://claude.ai");
    let preflight = preflight.header("access-control-request-method", "POST");
    let allowed = Reply::of(preflight.header("access-control-request-headers", "authorization")).await.ok();
    assert_eq!(allowed.header("access-control-allow-origin"), Some("https://claude.ai"));
    assert_eq!(allowed.header("access-control-allow-headers"), Some("authorization"));
    client.get("/.well-known/oauth-protected-resource").await.refused("not_found");
    assert_eq!(client.with_token("").post("/mcp", json!({})).await.header("www-authenticate"), Some("Bearer"));
}
