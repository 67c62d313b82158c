//! A tenant's stored logins: what one holds, where it may be typed, and which values a session keeps out of sight.

mod concealed;
mod login;
mod origins;
mod reference;
mod totp;

pub use concealed::{Concealed, Exposure, SecretValue};
pub use login::{Secret, SecretField, SecretInfo, check_name};
pub use origins::Origins;
pub use reference::Reference;
