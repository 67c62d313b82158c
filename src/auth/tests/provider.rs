//! Tokens from an identity provider on loopback.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use axum::http::StatusCode;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use futures_util::FutureExt;
use futures_util::future::join_all;
use jsonwebtoken::{Algorithm, EncodingKey, Header};
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::{in_an_hour, settings};
use crate::auth::jwks::Schedule;
use crate::auth::{AuthError, AuthSettings, Verifier};

const NEVER: Duration = Duration::MAX;

struct Signer {
    header: Header,
    private: EncodingKey,
    jwk: Value,
}

impl Signer {
    fn new(algorithm: Algorithm, id: &str) -> Self {
        let encode = |bytes: &[u8]| URL_SAFE_NO_PAD.encode(bytes);
        let (private, mut jwk) = match algorithm {
            Algorithm::ES256 => {
                let pair = rcgen::KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256).unwrap();
                let (x, y) = pair.public_key_raw()[1..].split_at(32);
                let jwk = json!({ "kty": "EC", "crv": "P-256", "x": encode(x), "y": encode(y) });
                (EncodingKey::from_ec_der(pair.serialized_der()), jwk)
            }
            Algorithm::EdDSA => {
                let pair = rcgen::KeyPair::generate_for(&rcgen::PKCS_ED25519).unwrap();
                let jwk = json!({ "kty": "OKP", "crv": "Ed25519", "x": encode(pair.public_key_raw()) });
                (EncodingKey::from_ed_der(pair.serialized_der()), jwk)
            }
            _ => {
                // For 2048 bits, the PKCS#1 key and its modulus lie at fixed offsets.
                let pair = rcgen::KeyPair::generate_for(&rcgen::PKCS_RSA_SHA256).unwrap();
                let jwk = json!({ "kty": "RSA", "n": encode(&pair.public_key_raw()[9..265]), "e": "AQAB" });
                (EncodingKey::from_rsa_der(&pair.serialized_der()[26..]), jwk)
            }
        };
        jwk["kid"] = json!(id);
        Self { header: Header { kid: Some(id.to_owned()), ..Header::new(algorithm) }, private, jwk }
    }

    fn token(&self) -> String {
        jsonwebtoken::encode(&self.header, &json!({ "tenant_id": "acme", "exp": in_an_hour() }), &self.private).unwrap()
    }
}

#[derive(Default)]
struct Provider {
    /// `None` during an outage.
    document: Mutex<Option<String>>,
    fetches: AtomicUsize,
}

impl Provider {
    async fn start(keys: Value, max_age: Duration, pause: Duration) -> (Arc<Self>, Verifier) {
        let provider = Arc::new(Self::default());
        provider.publish(keys);
        let served = provider.clone();
        let app = axum::Router::new().fallback(async move || {
            served.fetches.fetch_add(1, Ordering::SeqCst);
            served.document.lock().clone().ok_or(StatusCode::SERVICE_UNAVAILABLE)
        });
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let jwks_url = Some(format!("http://{}/keys", listener.local_addr().unwrap()).parse().unwrap());
        tokio::spawn(axum::serve(listener, app).into_future());
        let settings = AuthSettings { secret: None, jwks_url, ..settings() };
        (provider, Verifier::with_schedule(settings, Schedule { max_age, pause }).unwrap())
    }

    fn publish(&self, keys: Value) {
        *self.document.lock() = Some(json!({ "keys": keys }).to_string());
    }
}

#[tokio::test]
async fn every_algorithm_verifies_beside_unusable_keys() {
    let mut signers =
        [Algorithm::RS256, Algorithm::ES256, Algorithm::EdDSA].map(|algorithm| Signer::new(algorithm, "shared"));
    let [rsa, ec, ed] = signers.each_ref().map(|signer| &signer.jwk);
    let keys = json!([7, { "kty": "RSA", "n": "!" }, { "kty": "future" }, rsa, ec, ed]);
    let (provider, verifier) = Provider::start(keys, NEVER, NEVER).await;
    for signer in &mut signers {
        assert_eq!(verifier.verify(&signer.token()).await.unwrap().tenant, "acme");
        signer.header.kid = None;
        assert_eq!(verifier.verify(&signer.token()).await.unwrap().tenant, "acme");
    }
    let impostor = Signer::new(Algorithm::ES256, "shared");
    assert_eq!(verifier.verify(&impostor.token()).await.unwrap_err(), AuthError::Signature);
    assert_eq!(provider.fetches.load(Ordering::SeqCst), 1);
}

#[tokio::test]
async fn a_key_serves_only_its_stated_purpose() {
    for (field, value) in [("use", json!("enc")), ("alg", json!("ES384")), ("key_ops", json!(["encrypt"]))] {
        let mut signer = Signer::new(Algorithm::ES256, "one");
        signer.jwk[field] = value;
        let (_, verifier) = Provider::start(json!([signer.jwk]), NEVER, NEVER).await;
        assert_eq!(verifier.verify(&signer.token()).await.unwrap_err(), AuthError::UnknownKey, "{field}");
    }
}

#[tokio::test]
async fn a_token_cannot_bring_its_own_key_or_use_a_published_secret() {
    let mut embedded = Signer::new(Algorithm::ES256, "embedded");
    embedded.header.jwk = Some(serde_json::from_value(embedded.jwk.clone()).unwrap());
    let symmetric = Signer {
        header: Header::default(),
        private: EncodingKey::from_secret(&[7; 32]).unwrap(),
        jwk: json!({ "kty": "oct", "k": URL_SAFE_NO_PAD.encode([7; 32]) }),
    };
    let (_, verifier) = Provider::start(json!([symmetric.jwk]), NEVER, NEVER).await;
    assert_eq!(verifier.verify(&embedded.token()).await.unwrap_err(), AuthError::UnknownKey);
    assert!(matches!(verifier.verify(&symmetric.token()).await, Err(AuthError::Algorithm(_))));
}

#[tokio::test]
async fn a_rotation_is_picked_up_on_an_unknown_key() {
    let [old, new] = ["old", "new"].map(|id| Signer::new(Algorithm::EdDSA, id));
    let (provider, verifier) = Provider::start(json!([old.jwk]), NEVER, Duration::ZERO).await;
    assert!(verifier.verify(&old.token()).await.is_ok());
    provider.publish(json!([new.jwk]));
    assert!(verifier.verify(&new.token()).await.is_ok());
    assert_eq!(verifier.verify(&old.token()).await.unwrap_err(), AuthError::UnknownKey);
}

#[tokio::test]
async fn a_flood_of_unknown_keys_is_one_fetch() {
    let (provider, verifier) = Provider::start(json!([]), NEVER, NEVER).await;
    let tokens: Vec<_> = (0..50).map(|id| Signer::new(Algorithm::EdDSA, &id.to_string()).token()).collect();
    for _ in 0..2 {
        let outcomes = join_all(tokens.iter().map(|token| verifier.verify(token))).await;
        assert!(outcomes.iter().all(|outcome| matches!(outcome, Err(AuthError::UnknownKey))));
    }
    assert_eq!(provider.fetches.load(Ordering::SeqCst), 1);
}

#[tokio::test]
async fn known_keys_outlast_an_outage_without_waiting() {
    let [known, unknown] = ["known", "unknown"].map(|id| Signer::new(Algorithm::EdDSA, id));
    let (provider, verifier) = Provider::start(json!([known.jwk]), Duration::ZERO, Duration::ZERO).await;
    assert!(verifier.verify(&known.token()).await.is_ok());
    let oversized = json!({ "keys": [], "padding": " ".repeat(2 << 20) }).to_string();
    for document in [None, Some("<html>".to_owned()), Some(oversized)] {
        *provider.document.lock() = document;
        assert_eq!(verifier.verify(&unknown.token()).await.unwrap_err(), AuthError::ProviderUnavailable);
        assert!(verifier.verify(&known.token()).now_or_never().unwrap().is_ok());
    }
}

#[tokio::test]
async fn a_removed_key_stops_working_once_the_cache_is_old() {
    let signer = Signer::new(Algorithm::EdDSA, "removed");
    let (provider, verifier) = Provider::start(json!([signer.jwk]), Duration::ZERO, Duration::ZERO).await;
    assert!(verifier.verify(&signer.token()).await.is_ok());
    provider.publish(json!([]));
    let refused = async {
        while verifier.verify(&signer.token()).await.is_ok() {
            tokio::task::yield_now().await;
        }
    };
    assert!(tokio::time::timeout(Duration::from_secs(60), refused).await.is_ok());
}
