//! One tenant's calls to a service.

use std::sync::LazyLock;

use jsonwebtoken::{EncodingKey, Header};
use reqwest::multipart::{Form, Part};
use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};

use super::{JWT_SECRET, PATIENCE, Reply, Session};

const TOKEN_SECONDS: u64 = 3600;

/// A plain HTTP client that follows no redirect. It keeps no connections, as each test has a runtime of its own.
pub fn http() -> &'static reqwest::Client {
    static HTTP: LazyLock<reqwest::Client> = LazyLock::new(|| {
        let builder = reqwest::Client::builder().no_proxy().tls_certs_only([]).pool_max_idle_per_host(0);
        builder.redirect(reqwest::redirect::Policy::none()).timeout(PATIENCE * 2).build().unwrap()
    });
    &HTTP
}

/// A token with exactly these claims, signed with the tests' secret.
pub fn sign(claims: &Value) -> String {
    jsonwebtoken::encode(&Header::default(), claims, &EncodingKey::from_secret(JWT_SECRET.as_bytes()).unwrap()).unwrap()
}

#[derive(Clone, Debug)]
pub struct Client {
    /// The service's address.
    pub url: String,
    pub tenant: String,
    pub token: String,
    pub(super) of_shared_service: bool,
}

impl Client {
    pub(super) fn new(url: &str, tenant: &str, of_shared_service: bool) -> Self {
        Self { url: url.to_owned(), tenant: tenant.to_owned(), token: token(tenant, &[]), of_shared_service }
    }

    /// The same tenant with exactly these scopes.
    pub fn with_scopes(&self, scopes: &[&str]) -> Self {
        self.with_token(&token(&self.tenant, scopes))
    }

    pub fn with_token(&self, token: &str) -> Self {
        Self { token: token.to_owned(), ..self.clone() }
    }

    /// The same caller at another node or proxy.
    pub fn at(&self, url: &str) -> Self {
        Self { url: url.to_owned(), ..self.clone() }
    }

    /// A request with the token on it, to be finished and given to [`Reply::of`].
    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        http().request(method, format!("{}{path}", self.url)).bearer_auth(&self.token)
    }

    pub async fn get(&self, path: &str) -> Reply {
        Reply::of(self.request(Method::GET, path)).await
    }

    pub async fn post(&self, path: &str, body: Value) -> Reply {
        Reply::of(self.request(Method::POST, path).json(&body)).await
    }

    pub async fn post_with_key(&self, path: &str, key: &str, body: Value) -> Reply {
        Reply::of(self.request(Method::POST, path).header("idempotency-key", key).json(&body)).await
    }

    /// Calls a tool over MCP.
    pub async fn call_over_mcp(&self, name: &str, arguments: Value) -> Reply {
        let params = json!({ "name": name, "arguments": arguments });
        let message = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params });
        let request = self.request(Method::POST, "/mcp").header("accept", "application/json, text/event-stream");
        Reply::of(request.json(&message)).await
    }

    pub async fn put(&self, path: &str, body: Value) -> Reply {
        Reply::of(self.request(Method::PUT, path).json(&body)).await
    }

    pub async fn delete(&self, path: &str) -> Reply {
        Reply::of(self.request(Method::DELETE, path)).await
    }

    pub async fn send_file(&self, name: &str, bytes: impl Into<Vec<u8>>) -> Reply {
        let form = Form::new().part("file", Part::bytes(bytes.into()).file_name(name.to_owned()));
        Reply::of(self.request(Method::POST, "/v1/files").multipart(form)).await
    }

    /// Opens a session, which must succeed.
    pub async fn open(&self, url: &str) -> Session {
        self.open_with(json!({ "url": url })).await
    }

    pub async fn open_with(&self, body: Value) -> Session {
        Session::new(self.clone(), self.post("/v1/sessions", body).await.ok())
    }

    /// Calls a tool on any session id, such as another tenant's.
    pub async fn call(&self, session_id: &str, tool: &str, body: Value) -> Reply {
        self.post(&format!("/v1/sessions/{session_id}/{tool}"), body).await
    }
}

fn token(tenant: &str, scopes: &[&str]) -> String {
    let expiry = jsonwebtoken::get_current_timestamp() + TOKEN_SECONDS;
    sign(&json!({ "tenant_id": tenant, "scope": scopes.join(" "), "exp": expiry }))
}
