//! Which tokens are accepted.

use url::Url;

use super::check_tenant;

const MIN_SECRET_BYTES: usize = 32;
const RESERVED_CLAIMS: [&str; 7] = ["", "exp", "nbf", "iat", "iss", "aud", "scope"];

/// Not `Debug`: it holds the secret.
#[derive(Clone)]
pub struct AuthSettings {
    pub secret: Option<String>,
    pub jwks_url: Option<Url>,
    pub issuer: Option<String>,
    /// A token must name one of them, if there are any.
    pub audiences: Vec<String>,
    pub tenant_claim: String,
    pub scope_claims: Vec<String>,
    pub scope_prefix: String,
    pub operator_tenant: String,
}

impl AuthSettings {
    /// For tokens that this process signs itself.
    pub fn with_secret(secret: String) -> Self {
        Self {
            secret: Some(secret),
            jwks_url: None,
            issuer: None,
            audiences: Vec::new(),
            tenant_claim: "tenant_id".into(),
            scope_claims: vec!["scope".into()],
            scope_prefix: String::new(),
            operator_tenant: "operator".into(),
        }
    }

    pub(super) fn check(&self) -> Result<(), String> {
        if self.secret.as_ref().is_some_and(|secret| secret.len() < MIN_SECRET_BYTES) {
            return Err(format!("TABYARD_JWT_SECRET must be at least {MIN_SECRET_BYTES} bytes long"));
        }
        if RESERVED_CLAIMS.contains(&self.tenant_claim.as_str()) {
            return Err(format!("TABYARD_JWT_TENANT_CLAIM cannot be `{}`", self.tenant_claim));
        }
        if self.scope_claims.contains(&self.tenant_claim) {
            return Err(format!("`{}` cannot hold both the tenant and the scopes", self.tenant_claim));
        }
        check_tenant(&self.operator_tenant).map_err(|reason| format!("TABYARD_OPERATOR_TENANT: {reason}"))
    }
}
