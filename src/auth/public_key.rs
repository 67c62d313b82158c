//! One key of an identity provider, tied to the algorithms that it may verify.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use jsonwebtoken::{Algorithm, DecodingKey, Header};
use serde::Deserialize;
use serde_json::Value;

const FOR_RSA: &[Algorithm] =
    &[Algorithm::RS256, Algorithm::RS384, Algorithm::RS512, Algorithm::PS256, Algorithm::PS384, Algorithm::PS512];
const FOR_CURVES: &[Algorithm] = &[Algorithm::ES256, Algorithm::ES384, Algorithm::EdDSA];

pub(super) fn is_for_providers(algorithm: Algorithm) -> bool {
    FOR_RSA.contains(&algorithm) || FOR_CURVES.contains(&algorithm)
}

pub(super) struct PublicKey {
    id: Option<String>,
    /// The one that it names or, as Entra's keys name none, all that fit its kind.
    algorithms: Vec<Algorithm>,
    pub material: DecodingKey,
    /// Entra names whom each key may sign for.
    pub issuer: Option<String>,
}

#[derive(Deserialize)]
struct Jwk {
    kty: String,
    kid: Option<String>,
    issuer: Option<String>,
    alg: Option<String>,
    #[serde(rename = "use")]
    purpose: Option<String>,
    key_ops: Option<Vec<String>>,
    crv: Option<String>,
    n: Option<String>,
    e: Option<String>,
    x: Option<String>,
    y: Option<String>,
}

impl PublicKey {
    /// `None` for a key that is malformed, weak, symmetric, or meant for something else.
    pub fn from_jwk(jwk: Value) -> Option<Self> {
        let jwk: Jwk = serde_json::from_value(jwk).ok()?;
        let on_curve = || DecodingKey::from_ec_components(jwk.x.as_ref()?, jwk.y.as_ref()?).ok();
        let (mut algorithms, material) = match (jwk.kty.as_str(), jwk.crv.as_deref()) {
            ("RSA", _) => (FOR_RSA.to_vec(), rsa_key(jwk.n.as_ref()?, jwk.e.as_ref()?)?),
            ("EC", Some("P-256")) => (vec![Algorithm::ES256], on_curve()?),
            ("EC", Some("P-384")) => (vec![Algorithm::ES384], on_curve()?),
            ("OKP", Some("Ed25519")) => {
                let point = jwk.x.as_ref().filter(|x| decode(x).is_some_and(|bytes| bytes.len() == 32))?;
                (vec![Algorithm::EdDSA], DecodingKey::from_ed_components(point).ok()?)
            }
            _ => return None,
        };
        algorithms.retain(|fitting| {
            jwk.alg.as_ref().is_none_or(|name| name.parse().is_ok_and(|it: Algorithm| it == *fitting))
        });
        let may_verify = !algorithms.is_empty()
            && jwk.purpose.is_none_or(|purpose| purpose == "sig")
            && jwk.key_ops.is_none_or(|operations| operations.iter().any(|operation| operation == "verify"));
        may_verify.then_some(Self { id: jwk.kid, algorithms, material, issuer: jwk.issuer })
    }

    pub fn fits(&self, header: &Header) -> bool {
        self.algorithms.contains(&header.alg) && (header.kid.is_none() || header.kid == self.id)
    }
}

/// 2048 to 8192 bits. Some providers pad the modulus with a zero byte, which the verifier would refuse.
fn rsa_key(modulus: &str, exponent: &str) -> Option<DecodingKey> {
    let modulus: Vec<u8> = decode(modulus)?.into_iter().skip_while(|byte| *byte == 0).collect();
    let exponent = decode(exponent)?;
    (256..=1024).contains(&modulus.len()).then(|| DecodingKey::from_rsa_raw_components(&modulus, &exponent))
}

fn decode(text: &str) -> Option<Vec<u8>> {
    URL_SAFE_NO_PAD.decode(text.trim_end_matches('=')).ok()
}
