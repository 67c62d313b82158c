//! Signs tokens with the shared secret.

use std::time::Duration;

use jsonwebtoken::{Algorithm, EncodingKey, Header};
use serde_json::json;

use super::{AuthSettings, Scope, check_tenant, settings::issuer_for};

/// An HS256 token that a verifier with the same settings accepts.
pub fn issue(settings: &AuthSettings, tenant: &str, scopes: &[Scope], ttl: Duration) -> Result<String, String> {
    settings.check()?;
    check_tenant(tenant)?;
    let secret = settings.secret.as_ref().ok_or("signing a token needs TABYARD_JWT_SECRET")?;
    let now = jsonwebtoken::get_current_timestamp();
    let expiry = now.checked_add(ttl.as_secs()).ok_or("the token's lifetime is too long")?;
    if expiry == now {
        return Err("the token's lifetime must be at least one second".to_owned());
    }

    let mut claims = json!({ &settings.tenant_claim: tenant, "iat": now, "exp": expiry });
    let names: Vec<_> = scopes.iter().map(|scope| format!("{}{scope}", settings.scope_prefix)).collect();
    if let Some(claim) = settings.scope_claims.first().filter(|_| !names.is_empty()) {
        claims[claim] = json!(names.join(" "));
    }
    let issuer = settings.issuer.as_deref().map(|issuer| issuer_for(issuer, tenant));
    for (name, value) in [("iss", issuer.as_ref()), ("aud", settings.audiences.first())] {
        if let Some(value) = value {
            claims[name] = json!(value);
        }
    }
    EncodingKey::from_secret(secret.as_bytes())
        .and_then(|key| jsonwebtoken::encode(&Header::new(Algorithm::HS256), &claims, &key))
        .map_err(|error| format!("could not sign the token: {error}"))
}
