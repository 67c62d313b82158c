mod provider;
mod secret;

use super::AuthSettings;

const SECRET: &str = "a secret that is at least 32 bytes long";

fn settings() -> AuthSettings {
    AuthSettings {
        secret: Some(SECRET.to_owned()),
        jwks_url: None,
        issuer: None,
        audience: None,
        tenant_claim: "tenant_id".to_owned(),
        operator_tenant: "operator".to_owned(),
    }
}

fn in_an_hour() -> u64 {
    jsonwebtoken::get_current_timestamp() + 3600
}
