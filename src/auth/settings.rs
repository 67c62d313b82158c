//! Which tokens are accepted.

use url::Url;

use super::check_tenant;

const MIN_SECRET_BYTES: usize = 32;
/// In Entra's issuer for several directories, this stands for the token's own `tid`.
const ANY_DIRECTORY: &str = "{tenantid}";
const DIRECTORY_CLAIM: &str = "tid";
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

    /// Where users sign in.
    pub fn sign_in_issuer(&self) -> Option<String> {
        self.issuer.as_deref().map(|issuer| issuer_for(issuer, "organizations"))
    }

    pub(super) fn takes_any_directory(&self) -> bool {
        self.issuer.as_ref().is_some_and(|issuer| issuer.contains(ANY_DIRECTORY))
    }

    pub(super) fn check(&self) -> Result<(), String> {
        // Anyone can make a directory, and have it put any other claim in a token for any other service.
        if self.takes_any_directory() && (self.tenant_claim != DIRECTORY_CLAIM || self.audiences.is_empty()) {
            return Err(format!(
                "an issuer with {ANY_DIRECTORY} needs TABYARD_JWT_TENANT_CLAIM={DIRECTORY_CLAIM} and TABYARD_JWT_AUDIENCE"
            ));
        }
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

pub(super) fn issuer_for(issuer: &str, tenant: &str) -> String {
    issuer.replace(ANY_DIRECTORY, tenant)
}
