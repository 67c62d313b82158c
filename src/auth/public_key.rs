//! One key of an identity provider, tied to the one algorithm it may verify.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use jsonwebtoken::{Algorithm, DecodingKey, Header};
use serde::Deserialize;
use serde_json::Value;

pub(super) struct PublicKey {
    id: Option<String>,
    algorithm: Algorithm,
    pub material: DecodingKey,
}

#[derive(Deserialize)]
struct Jwk {
    kty: String,
    kid: Option<String>,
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
        let (algorithm, name, material) = match (jwk.kty.as_str(), jwk.crv.as_deref()) {
            ("RSA", _) => (Algorithm::RS256, "RS256", rsa_key(&jwk.n?, &jwk.e?)?),
            ("EC", Some("P-256")) => {
                (Algorithm::ES256, "ES256", DecodingKey::from_ec_components(&jwk.x?, &jwk.y?).ok()?)
            }
            ("OKP", Some("Ed25519")) => {
                let point = jwk.x.filter(|x| decode(x).is_some_and(|bytes| bytes.len() == 32))?;
                (Algorithm::EdDSA, "EdDSA", DecodingKey::from_ed_components(&point).ok()?)
            }
            _ => return None,
        };
        let may_verify = jwk.alg.is_none_or(|alg| alg == name)
            && jwk.purpose.is_none_or(|purpose| purpose == "sig")
            && jwk.key_ops.is_none_or(|operations| operations.iter().any(|operation| operation == "verify"));
        may_verify.then_some(Self { id: jwk.kid, algorithm, material })
    }

    pub fn fits(&self, header: &Header) -> bool {
        self.algorithm == header.alg && (header.kid.is_none() || header.kid == self.id)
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
