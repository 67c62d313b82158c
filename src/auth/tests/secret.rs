//! Claims and settings, with tokens signed by the shared secret.

use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use jsonwebtoken::{Algorithm, EncodingKey, Header};
use serde_json::{Value, json};

use super::{SECRET, in_an_hour, settings};
use crate::auth::{AuthError, AuthSettings, Scope, Verifier, issue};

const HOUR: Duration = Duration::from_secs(3600);

fn sign(header: &Header, claims: &Value, secret: &str) -> String {
    jsonwebtoken::encode(header, claims, &EncodingKey::from_secret(secret.as_bytes()).unwrap()).unwrap()
}

fn strict_settings() -> AuthSettings {
    let (issuer, audience) = (Some("provider".to_owned()), Some("tabyard".to_owned()));
    AuthSettings { issuer, audiences: Vec::from_iter(audience), tenant_claim: "org".to_owned(), ..settings() }
}

#[tokio::test]
async fn issued_tokens_verify_and_admin_counts_only_for_the_operator() {
    let verifier = Verifier::new(strict_settings()).unwrap();
    for (tenant, is_admin) in [("operator", true), ("Operator", false), ("acme", false)] {
        let token = issue(&strict_settings(), tenant, &[Scope::Admin, Scope::Evaluate], HOUR).unwrap();
        let caller = verifier.verify(&token).await.unwrap();
        assert_eq!(caller.tenant, tenant);
        assert_eq!([Scope::Admin, Scope::Evaluate, Scope::Storage].map(|s| caller.has(s)), [is_admin, true, false]);
    }
}

#[tokio::test]
async fn each_claim_is_checked() {
    let verifier = Verifier::new(strict_settings()).unwrap();
    let cases = [
        ("org", Some(json!(42)), Ok("42")),
        ("aud", Some(json!(["other", "tabyard"])), Ok("acme")),
        ("scope", Some(json!("openid internal")), Ok("acme")),
        ("exp", Some(json!(in_an_hour() as f64 + 0.5)), Ok("acme")),
        ("exp", Some(json!(jsonwebtoken::get_current_timestamp())), Err("expired")),
        ("exp", Some(json!(0)), Err("expired")),
        ("exp", Some(json!("never")), Err("`exp`")),
        ("exp", None, Err("missing the claim `exp`")),
        ("nbf", Some(json!(in_an_hour())), Err("not valid yet")),
        ("iss", Some(json!("other")), Err("issuer")),
        ("iss", None, Err("missing the claim `iss`")),
        ("aud", Some(json!("other")), Err("audience")),
        ("aud", None, Err("missing the claim `aud`")),
        ("org", None, Err("missing the claim `org`")),
        ("org", Some(json!("")), Err("visible ASCII")),
        ("org", Some(json!("a\r\nb")), Err("visible ASCII")),
        ("org", Some(json!("a".repeat(129))), Err("visible ASCII")),
        ("org", Some(json!(1.5)), Err("string or an integer")),
    ];
    for (claim, value, expected) in cases {
        let mut claims = json!({ "org": "acme", "exp": in_an_hour(), "iss": "provider", "aud": "tabyard" });
        claims.as_object_mut().unwrap().remove(claim);
        if let Some(value) = value {
            claims[claim] = value;
        }
        match (verifier.verify(&sign(&Header::default(), &claims, SECRET)).await, expected) {
            (Ok(caller), Ok(tenant)) => assert_eq!(caller.tenant, tenant),
            (Err(error), Err(words)) => assert!(error.to_string().contains(words), "{claims}: {error}"),
            (outcome, _) => panic!("{claims}: {outcome:?}"),
        }
    }
}

#[tokio::test]
async fn only_hs256_with_the_secret_passes() {
    let verifier = Verifier::new(settings()).unwrap();
    let claims = json!({ "tenant_id": "acme", "exp": in_an_hour() });
    let critical = Header { crit: Some(vec!["b64".to_owned()]), ..Header::default() };
    let unsigned = [r#"{"alg":"none"}"#, &claims.to_string(), ""].map(|part| URL_SAFE_NO_PAD.encode(part)).join(".");
    let cases = [
        (sign(&Header::default(), &claims, &SECRET.to_uppercase()), AuthError::Signature),
        (sign(&Header::new(Algorithm::HS512), &claims, &SECRET.repeat(2)), AuthError::Algorithm("HS256")),
        (sign(&critical, &claims, SECRET), AuthError::CriticalExtension),
        (unsigned, AuthError::Malformed),
        (String::new(), AuthError::Malformed),
    ];
    for (token, expected) in cases {
        assert_eq!(verifier.verify(&token).await.unwrap_err(), expected);
    }
}

#[tokio::test]
async fn a_token_typed_as_another_kind_is_refused() {
    let verifier = Verifier::new(settings()).unwrap();
    let claims = json!({ "tenant_id": "acme", "exp": in_an_hour() });
    let verify = async |kind: Option<&str>| {
        let header = Header { typ: kind.map(str::to_owned), ..Header::default() };
        verifier.verify(&sign(&header, &claims, SECRET)).await.err()
    };
    for kind in [None, Some("JWT"), Some("at+jwt"), Some("application/AT+JWT")] {
        assert_eq!(verify(kind).await, None, "{kind:?}");
    }
    for kind in ["logout+jwt", "application/secevent+JWT"] {
        assert_eq!(verify(Some(kind)).await, Some(AuthError::OtherKind), "{kind}");
    }
}

#[test]
fn bad_settings_are_named() {
    let plain_http = Some("http://provider.test/keys".parse().unwrap());
    let cases = [
        (AuthSettings { secret: None, ..settings() }, "TABYARD_JWT_SECRET"),
        (AuthSettings { secret: Some("short".to_owned()), ..settings() }, "TABYARD_JWT_SECRET"),
        (AuthSettings { jwks_url: plain_http, ..settings() }, "TABYARD_JWKS_URL"),
        (AuthSettings { tenant_claim: "exp".to_owned(), ..settings() }, "TABYARD_JWT_TENANT_CLAIM"),
        (AuthSettings { operator_tenant: String::new(), ..settings() }, "TABYARD_OPERATOR_TENANT"),
    ];
    for (settings, name) in cases {
        assert!(Verifier::new(settings).err().unwrap().contains(name), "{name}");
    }
    assert!(issue(&settings(), "two words", &[], HOUR).is_err());
    assert!(issue(&settings(), "acme", &[], Duration::ZERO).is_err());
    assert!(issue(&settings(), "acme", &[], Duration::MAX).is_err());
}
