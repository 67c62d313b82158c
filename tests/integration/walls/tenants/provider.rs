//! Tokens from an identity provider.

use std::sync::Arc;

use axum::{Json, Router, http::StatusCode, routing::get};
use base64::prelude::*;
use futures_util::future::join_all;
use jsonwebtoken::{Algorithm, EncodingKey, Header, jwk::Jwk};
use parking_lot::Mutex;
use rcgen::KeyPair;

use crate::support::{Client, Service, Site, Value, json, sign, unique, until};

struct Key {
    header: Header,
    private: EncodingKey,
    public: Value,
}

impl Key {
    fn new(algorithm: Algorithm) -> Self {
        let generate = |kind| KeyPair::generate_for(kind).unwrap();
        let derive = |private: EncodingKey| (json!(Jwk::from_encoding_key(&private, algorithm).unwrap()), private);
        let (mut public, private) = match algorithm {
            // The PKCS#1 key follows a PKCS#8 header of fixed length.
            Algorithm::RS256 | Algorithm::PS256 => {
                derive(EncodingKey::from_rsa_der(&generate(&rcgen::PKCS_RSA_SHA256).serialized_der()[26..]))
            }
            Algorithm::ES256 => {
                derive(EncodingKey::from_ec_der(generate(&rcgen::PKCS_ECDSA_P256_SHA256).serialized_der()))
            }
            Algorithm::ES384 => {
                derive(EncodingKey::from_ec_der(generate(&rcgen::PKCS_ECDSA_P384_SHA384).serialized_der()))
            }
            _ => {
                let pair = generate(&rcgen::PKCS_ED25519);
                let point = BASE64_URL_SAFE_NO_PAD.encode(pair.public_key_raw());
                (json!({ "kty": "OKP", "crv": "Ed25519", "x": point }), EncodingKey::from_ed_der(pair.serialized_der()))
            }
        };
        let id = unique("key");
        public["kid"] = json!(id);
        Self { header: Header { kid: Some(id), ..Header::new(algorithm) }, private, public }
    }

    fn sign(&self, claims: &Value) -> String {
        jsonwebtoken::encode(&self.header, claims, &self.private).unwrap()
    }
}

fn claims() -> Value {
    json!({ "org": "acme", "iss": "provider", "aud": "tabyard", "exp": jsonwebtoken::get_current_timestamp() + 3600 })
}

/// A provider, and a service that trusts only it.
struct Stage {
    /// None during an outage.
    published: Arc<Mutex<Option<Value>>>,
    provider: Site,
    client: Client,
    _service: Service,
}

impl Stage {
    async fn start(keys: &[&Key]) -> Self {
        let published = Arc::new(Mutex::new(None::<Value>));
        let served = published.clone();
        let keys_route = get(async move || served.lock().clone().map(Json).ok_or(StatusCode::SERVICE_UNAVAILABLE));
        let provider = Site::builder().routes(Router::new().route("/keys", keys_route)).start().await;
        let service = Service::builder()
            .without("TABYARD_JWT_SECRET")
            .env("TABYARD_JWKS_URL", provider.url("/keys"))
            .env("TABYARD_JWT_ISSUER", "provider")
            .env("TABYARD_JWT_AUDIENCE", "tabyard")
            .env("TABYARD_JWT_TENANT_CLAIM", "org")
            .env("TABYARD_WARM_CONTEXTS", "0");
        let service = service.start().await;
        let stage = Self { published, provider, client: service.fresh_client(), _service: service };
        stage.publish(keys);
        stage
    }

    fn publish(&self, keys: &[&Key]) {
        *self.published.lock() = Some(json!({ "keys": keys.iter().map(|key| &key.public).collect::<Vec<_>>() }));
    }

    /// The tenant that the token stands for, or why it is refused.
    async fn judge(&self, token: &str) -> Result<String, String> {
        let reply = self.client.with_token(token).get("/v1/usage").await;
        if reply.status == 200 {
            return Ok(reply.str("tenant").to_owned());
        }
        assert_eq!(reply.header("www-authenticate"), Some(r#"Bearer error="invalid_token""#));
        Err(reply.refused("unauthorized").str("detail").to_owned())
    }
}

#[tokio::test]
async fn a_provider_s_token_needs_its_key_issuer_audience_and_tenant_claim() {
    let [rsa, ec, ed] = [Algorithm::RS256, Algorithm::ES256, Algorithm::EdDSA].map(Key::new);
    let [pss, long_ec] = [Algorithm::PS256, Algorithm::ES384].map(Key::new);
    let stage = Stage::start(&[&rsa, &ec, &ed, &pss, &long_ec]).await;
    for key in [&rsa, &ec, &ed, &pss, &long_ec] {
        assert_eq!(stage.judge(&key.sign(&claims())).await.as_deref(), Ok("acme"));
    }
    assert_eq!(stage.provider.requests().len(), 1);

    let changed = |claim: &str, value: Value| {
        let mut claims = claims();
        claims[claim] = value;
        ec.sign(&claims)
    };
    let impostor = Key { header: ec.header.clone(), ..Key::new(Algorithm::ES256) };
    let public_key_as_secret = Key {
        header: Header { alg: Algorithm::HS256, ..rsa.header.clone() },
        private: EncodingKey::from_secret(rsa.public.to_string().as_bytes()).unwrap(),
        public: Value::Null,
    };
    let other_padding = Key {
        header: Header { alg: Algorithm::PS256, ..rsa.header.clone() },
        private: rsa.private.clone(),
        public: Value::Null,
    };
    let mut with_own_source = Key::new(Algorithm::ES256);
    with_own_source.header.jku = Some(stage.provider.url("/other-keys"));
    let unsigned = [r#"{"alg":"none"}"#, &claims().to_string(), ""].map(|part| BASE64_URL_SAFE_NO_PAD.encode(part));
    for (token, cause) in [
        (changed("iss", json!("other")), "issuer"),
        (changed("aud", json!("other")), "audience"),
        (changed("exp", json!(1)), "expired"),
        (changed("org", Value::Null), "`org`"),
        (impostor.sign(&claims()), "signature"),
        (public_key_as_secret.sign(&claims()), "algorithm"),
        (sign(&claims()), "algorithm"),
        (with_own_source.sign(&claims()), "no key"),
        (other_padding.sign(&claims()), "no key"),
        (unsigned.join("."), "signed JWT"),
    ] {
        let outcome = stage.judge(&token).await;
        assert!(outcome.as_ref().is_err_and(|detail| detail.contains(cause)), "{cause}: {outcome:?}");
    }
    assert!(stage.provider.requests_to("/other-keys").is_empty());
}

#[tokio::test]
async fn keys_rotate_outlast_an_outage_and_are_not_fetched_for_each_unknown_id() {
    let [old, new] = [Algorithm::EdDSA; 2].map(Key::new);
    let (stage, started) = (Stage::start(&[&old]).await, std::time::Instant::now());
    let (old_token, new_token) = (old.sign(&claims()), new.sign(&claims()));
    assert!(stage.judge(&old_token).await.is_ok());

    stage.publish(&[&new]);
    until("the new key", async || stage.judge(&new_token).await.is_ok()).await;
    assert!(stage.judge(&old_token).await.is_err());

    *stage.published.lock() = None;
    let unknown: Vec<_> = (0..50).map(|_| Key::new(Algorithm::EdDSA).sign(&claims())).collect();
    assert!(join_all(unknown.iter().map(|token| stage.judge(token))).await.iter().all(Result::is_err));
    let is_outage = |detail: String| detail.contains("could not be fetched");
    until("a failed fetch", async || stage.judge(&old_token).await.is_err_and(is_outage)).await;
    assert!(stage.judge(&new_token).await.is_ok());
    // One fetch in three seconds, however long the test took.
    assert!(stage.provider.requests().len() as u64 <= 1 + started.elapsed().as_secs() / 3);
}

#[tokio::test]
async fn with_the_provider_down_and_no_key_known_a_good_token_gets_503() {
    let key = Key::new(Algorithm::EdDSA);
    let stage = Stage::start(&[]).await;
    *stage.published.lock() = None;
    let client = stage.client.with_token(&key.sign(&claims()));
    for path in ["/v1/usage", "/readyz"] {
        let refusal = client.get(path).await.refused("identity_provider_unavailable");
        assert_eq!((refusal.status, refusal.header("retry-after")), (503, Some("3")));
    }
    stage.publish(&[&key]);
    until("the node to be ready", async || client.get("/readyz").await.status == 200).await;
    client.get("/v1/usage").await.ok();
}

#[tokio::test]
async fn a_provider_s_token_makes_a_task_token() {
    let (key, site) = (Key::new(Algorithm::EdDSA), Site::with_pages(&[("/", "Start")]).await);
    let stage = Stage::start(&[&key]).await;
    let backend = stage.client.with_token(&key.sign(&claims()));
    let made = backend.post("/v1/tokens", json!({ "allowed_domains": ["127.0.0.1"] })).await.ok();
    let holder = backend.with_token(made.str("token"));
    let opened = holder.call_over_mcp("browser_open", json!({ "url": site.url("/") })).await;
    assert!(opened.text().contains("Start"), "{opened:?}");
    holder.get("/v1/usage").await.refused("forbidden");
    backend.delete(&format!("/v1/tokens/{}", made.str("token_id"))).await.ok();
    assert_eq!(backend.get("/v1/sessions").await["sessions"][0]["close_reason"], "closed");
    holder.get("/v1/sessions").await.refused("unauthorized");
}
