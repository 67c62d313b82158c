//! Why a token was refused. No message repeats any part of the token.

use jsonwebtoken::errors::{Error, ErrorKind};

use crate::contract::{self, Code};

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum AuthError {
    #[error("the token is not a well-formed, signed JWT")]
    Malformed,
    #[error("the token's algorithm is not accepted; this service takes {0}")]
    Algorithm(&'static str),
    #[error("the token's header has `crit` extensions, which are not supported")]
    CriticalExtension,
    #[error("the token's `typ` or `token_use` says that it is not an access token")]
    OtherKind,
    #[error("the token's signature is wrong; it was signed with another key, or changed")]
    Signature,
    #[error("the identity provider publishes no key for the token's `kid` and algorithm")]
    UnknownKey,
    #[error("the token's key is not known, and the identity provider's keys could not be fetched")]
    ProviderUnavailable,
    #[error("the identity provider's keys could not be fetched, so no token of its can be checked")]
    NoKeys,
    #[error("the token has expired")]
    Expired,
    #[error("the token is not valid yet (`nbf`)")]
    NotYetValid,
    #[error("the token's issuer (`iss`) is not {0}")]
    Issuer(String),
    #[error("the token's audience (`aud`) is not {0}")]
    Audience(String),
    #[error("the token is missing the claim `{0}`")]
    MissingClaim(String),
    #[error("the token's claim `{claim}` is invalid: {reason}")]
    InvalidClaim { claim: String, reason: String },
}

impl From<Error> for AuthError {
    fn from(error: Error) -> Self {
        match error.into_kind() {
            ErrorKind::InvalidSignature => Self::Signature,
            ErrorKind::ImmatureSignature => Self::NotYetValid,
            ErrorKind::MissingRequiredClaim(claim) => Self::MissingClaim(claim),
            ErrorKind::InvalidClaimFormat(claim) => Self::InvalidClaim { claim, reason: "wrong type".to_owned() },
            _ => Self::Malformed,
        }
    }
}

impl From<AuthError> for contract::Error {
    fn from(cause: AuthError) -> Self {
        match cause {
            // A 401 would make the client throw a good token away.
            AuthError::NoKeys => {
                Code::IdentityProviderUnavailable.because(format!("Try again: {cause}.")).retry_after(3)
            }
            _ => Code::Unauthorized.because(format!("The request was refused: {cause}.")),
        }
    }
}
