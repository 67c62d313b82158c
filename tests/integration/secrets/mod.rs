//! Logins that a session types without its caller seeing them.

mod changed_forms;
mod key_change;
mod later_values;
mod redaction;
mod storing;
mod typed_passwords;
mod typing;

use crate::support::*;

const PASSWORD: &str = "Tr0ub4dor&3 <é>/\"x\"";
/// What no spelling of the password changes.
const PASSWORD_START: &str = "Tr0ub";
const TOTP_KEY: &str = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ";

async fn store(client: &Client, site: &Site, mut secret: Value) -> Reply {
    secret["origins"] = json!([site.url("")]);
    client.with_scopes(&["secrets"]).put("/v1/secrets/shop", secret).await.ok()
}

/// A session that has the secret `shop`, for this site alone.
async fn open_with_secret(client: &Client, site: &Site, path: &str) -> Session {
    let fields = json!({ "user": "ada", "password": PASSWORD, "pin": "7" });
    store(client, site, json!({ "fields": fields, "totp": TOTP_KEY })).await;
    client.open_with(json!({ "url": site.url(path), "secrets": ["shop"] })).await
}

async fn type_secret(session: &Session, element: &str, secret: &str) -> Reply {
    session.call("type", json!({ "element": element, "secret": secret })).await
}

async fn picture(session: &Session) -> String {
    session.call("screenshot", json!({ "inline": true })).await.ok().str("data").into()
}

/// A parameter of the latest request to a path.
async fn sent(site: &Site, path: &str, name: &str) -> String {
    let query = site.wait_for(path).await.query;
    url::form_urlencoded::parse(query.as_bytes()).find(|(key, _)| key == name).unwrap().1.into()
}
