//! The claims of well-known providers, in the shapes that their manuals give.

use jsonwebtoken::{EncodingKey, Header};
use serde_json::{Value, json};

use super::*;
use crate::auth::{Scope, Verifier, issue};

fn configured(tenant_claim: &str, scope_claims: &str, scope_prefix: &str) -> AuthSettings {
    let scope_claims = scope_claims.split(',').map(Into::into).collect();
    let (tenant_claim, scope_prefix, audiences) = (tenant_claim.into(), scope_prefix.into(), vec!["api".into()]);
    AuthSettings { tenant_claim, scope_claims, scope_prefix, audiences, ..settings() }
}

/// The tenant, and whether it has the scopes `evaluate` and `storage`.
async fn judge(settings: &AuthSettings, mut claims: Value) -> Option<(String, bool, bool)> {
    claims["exp"] = in_an_hour().into();
    let token =
        jsonwebtoken::encode(&Header::default(), &claims, &EncodingKey::from_secret(SECRET.as_bytes()).unwrap());
    let caller = Verifier::new(settings.clone()).unwrap().verify(&token.unwrap()).await.ok()?;
    Some((caller.tenant.clone(), caller.has(Scope::Evaluate), caller.has(Scope::Storage)))
}

#[tokio::test]
async fn each_providers_token_gives_its_tenant_and_only_its_scopes() {
    let (entra, cognito) = (configured("tid", "scp,roles", ""), configured("client_id", "scope", "https://a.test/"));
    let keycloak = configured("organization", "resource_access.tabyard.roles", "");
    let roles = json!({ "tabyard": { "roles": ["evaluate"] }, "other": { "roles": ["storage"] } });
    for (settings, claims, tenant) in [
        (&entra, json!({ "aud": "api", "tid": "acme", "scp": "User.Read evaluate", "scope": "storage" }), "acme"),
        (&entra, json!({ "aud": "api", "tid": "acme", "roles": ["evaluate"] }), "acme"),
        (
            &configured("cid", "scope,scp", ""),
            json!({ "aud": "api", "cid": "acme", "scp": ["evaluate"], "roles": ["storage"] }),
            "acme",
        ),
        (&cognito, json!({ "client_id": "api", "scope": "https://a.test/evaluate storage other/storage" }), "api"),
        (&keycloak, json!({ "aud": ["account", "api"], "organization": ["acme"], "resource_access": roles }), "acme"),
        (
            &keycloak,
            json!({ "aud": "api", "organization": { "acme": { "id": "7" } }, "resource_access": roles }),
            "acme",
        ),
        (
            &configured("https://a.test/org.id", "scope", ""),
            json!({ "aud": "api", "https://a.test/org": { "id": 7 }, "scope": "evaluate" }),
            "7",
        ),
    ] {
        assert_eq!(judge(settings, claims.clone()).await, Some((tenant.into(), true, false)), "{claims}");
        let own = issue(settings, "acme", &[Scope::Storage], std::time::Duration::from_secs(60)).unwrap();
        assert!(Verifier::new(settings.clone()).unwrap().verify(&own).await.unwrap().has(Scope::Storage));
    }
}

#[tokio::test]
async fn a_claim_that_does_not_name_one_tenant_or_this_service_is_refused() {
    for claims in [
        json!({ "aud": "api", "org": ["acme", "rival"] }),
        json!({ "aud": "api", "org": { "acme": {}, "rival": {} } }),
        json!({ "aud": "api", "org": { "id": "acme" } }),
        json!({ "aud": "api", "org": [] }),
        json!({ "aud": "other", "client_id": "api", "org": "acme" }),
        json!({ "client_id": "other", "org": "acme" }),
        json!({ "org": "acme" }),
    ] {
        assert_eq!(judge(&configured("org", "scope", ""), claims.clone()).await, None, "{claims}");
    }
}

#[tokio::test]
async fn entras_issuer_for_any_directory_takes_each_directorys_own_and_cognitos_id_token_is_refused() {
    let issuer = Some("https://login.test/{tenantid}/v2.0".to_owned());
    let entra = AuthSettings { issuer: issuer.clone(), ..configured("tid", "scp", "") };
    let claims = |tid: &str| json!({ "aud": "api", "tid": tid, "iss": "https://login.test/acme/v2.0" });
    assert_eq!(judge(&entra, claims("acme")).await, Some(("acme".into(), false, false)));
    assert_eq!(judge(&entra, claims("other")).await, None);
    assert!(Verifier::new(AuthSettings { issuer, ..configured("org", "scp", "") }).is_err());

    let cognito = configured("sub", "scope", "");
    assert!(judge(&cognito, json!({ "client_id": "api", "sub": "ada", "token_use": "access" })).await.is_some());
    assert_eq!(judge(&cognito, json!({ "aud": "api", "sub": "ada", "token_use": "id" })).await, None);
}
