//! Checks a token's signature and claims.

use jsonwebtoken::{Algorithm, DecodingKey, Header, Validation};

use super::claims::{Claims, check_audience, check_issuer, scope_names, tenant};
use super::jwks::{Jwks, Schedule};
use super::public_key::{PublicKey, is_for_providers};
use super::{AuthError, AuthSettings, Caller};

const MAX_TOKEN_BYTES: usize = 16 * 1024;
/// For `nbf` only: providers set it to their own present, which may be a little ahead of ours.
const CLOCK_SKEW_SECONDS: u64 = 5;

/// Keys come only from the settings. A token's `jku`, `jwk`, `x5u` and `x5c` are never used.
pub struct Verifier {
    settings: AuthSettings,
    secret: Option<DecodingKey>,
    jwks: Option<Jwks>,
}

impl Verifier {
    pub fn new(settings: AuthSettings) -> Result<Self, String> {
        Self::with_schedule(settings, Schedule::DEFAULT)
    }

    pub(super) fn with_schedule(settings: AuthSettings, schedule: Schedule) -> Result<Self, String> {
        settings.check()?;
        let secret = settings.secret.as_ref().map(|secret| DecodingKey::from_secret(secret.as_bytes()));
        let secret = secret.transpose().map_err(|error| format!("TABYARD_JWT_SECRET: {error}"))?;
        let jwks = settings.jwks_url.clone().map(|url| Jwks::new(url, schedule)).transpose()?;
        if secret.is_none() && jwks.is_none() {
            return Err("set TABYARD_JWT_SECRET or TABYARD_JWKS_URL: there is no way to run without auth".to_owned());
        }
        if jwks.is_some() && settings.audiences.is_empty() {
            tracing::warn!("TABYARD_JWT_AUDIENCE is not set, so the provider's tokens for other services pass too");
        }
        Ok(Self { settings, secret, jwks })
    }

    pub async fn verify(&self, token: &str) -> Result<Caller, AuthError> {
        if token.len() > MAX_TOKEN_BYTES {
            return Err(AuthError::Malformed);
        }
        let header = jsonwebtoken::decode_header(token)?;
        if header.crit.is_some() {
            return Err(AuthError::CriticalExtension);
        }
        if header.typ.as_deref().is_some_and(names_another_kind) {
            return Err(AuthError::OtherKind);
        }
        let claims = match (header.alg, &self.secret, &self.jwks) {
            (Algorithm::HS256, Some(secret), _) => self.decode(token, secret, Algorithm::HS256)?,
            (algorithm, _, Some(jwks)) if is_for_providers(algorithm) => {
                self.decode_from_provider(token, &header, jwks).await?
            }
            (_, Some(_), None) => return Err(AuthError::Algorithm("HS256")),
            (_, None, _) => return Err(AuthError::Algorithm("RS256 to RS512, PS256 to PS512, ES256, ES384 and EdDSA")),
            (_, Some(_), Some(_)) => {
                return Err(AuthError::Algorithm("HS256, RS256 to RS512, PS256 to PS512, ES256, ES384 and EdDSA"));
            }
        };
        // Cognito signs its ID tokens with a key of the same set, and marks them only so.
        if claims.get("token_use").is_some_and(|kind| kind == "id") {
            return Err(AuthError::OtherKind);
        }
        check_expiry(&claims)?;
        let settings = &self.settings;
        check_issuer(&claims, settings.issuer.as_deref(), settings)?;
        check_audience(&claims, &settings.audiences)?;
        Ok(Caller::new(tenant(&claims, settings)?, scope_names(&claims, settings), &settings.operator_tenant))
    }

    /// Fails while there is a provider none of whose tokens can be checked.
    pub async fn check_ready(&self) -> Result<(), AuthError> {
        match &self.jwks {
            Some(jwks) if jwks.cached().is_empty() => jwks.refreshed().await.map(drop),
            _ => Ok(()),
        }
    }

    async fn decode_from_provider(&self, token: &str, header: &Header, jwks: &Jwks) -> Result<Claims, AuthError> {
        match self.decode_with_any(token, header, &jwks.cached()) {
            Err(AuthError::UnknownKey) => self.decode_with_any(token, header, &jwks.refreshed().await?),
            outcome => outcome,
        }
    }

    fn decode_with_any(&self, token: &str, header: &Header, keys: &[PublicKey]) -> Result<Claims, AuthError> {
        let mut refusal = AuthError::UnknownKey;
        for key in keys.iter().filter(|key| key.fits(header)) {
            match self.decode(token, &key.material, header.alg) {
                // Without a `kid`, a signature that no key explains may come from a key not yet seen.
                Err(AuthError::Signature) if header.kid.is_none() => {}
                Err(AuthError::Signature) => refusal = AuthError::Signature,
                Ok(claims) if self.settings.takes_any_directory() => {
                    return check_issuer(&claims, key.issuer.as_deref(), &self.settings).map(|()| claims);
                }
                outcome => return outcome,
            }
        }
        Err(refusal)
    }

    fn decode(&self, token: &str, key: &DecodingKey, algorithm: Algorithm) -> Result<Claims, AuthError> {
        let mut validation = Validation::new(algorithm);
        // The library has one leeway for both times, and accepts the second in which a token expires.
        validation.validate_exp = false;
        validation.required_spec_claims.clear();
        validation.validate_nbf = true;
        validation.leeway = CLOCK_SKEW_SECONDS;
        validation.validate_aud = false;
        Ok(jsonwebtoken::decode(token, key, &validation)?.claims)
    }
}

/// RFC 8725: a provider signs logout tokens and security events with the same keys, and marks them `KIND+jwt`.
fn names_another_kind(media_type: &str) -> bool {
    let media_type = media_type.to_ascii_lowercase();
    media_type.trim_start_matches("application/").strip_suffix("+jwt").is_some_and(|kind| kind != "at")
}

fn check_expiry(claims: &Claims) -> Result<(), AuthError> {
    let claim = claims.get("exp").ok_or_else(|| AuthError::MissingClaim("exp".to_owned()))?;
    match claim.as_f64() {
        Some(expiry) if expiry * 1000.0 > chrono::Utc::now().timestamp_millis() as f64 => Ok(()),
        Some(_) => Err(AuthError::Expired),
        None => Err(AuthError::InvalidClaim { claim: "exp".to_owned(), reason: "it must be a number".to_owned() }),
    }
}
