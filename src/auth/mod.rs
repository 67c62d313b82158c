//! Bearer tokens: who is calling, and with which scopes. Follows RFC 8725.

mod caller;
mod claims;
mod error;
mod issue;
mod jwks;
mod public_key;
mod scope;
mod settings;
mod task;
#[cfg(test)]
mod tests;
mod verifier;

pub use caller::{Caller, Guest, check_tenant};
pub use error::AuthError;
pub use issue::issue;
pub use scope::Scope;
pub use settings::AuthSettings;
pub use task::{TaskBounds, TaskToken};
pub use verifier::Verifier;
