//! A tenant's webhook: setting it, and sending its events to it as Standard Webhooks specifies.

mod outbox;
mod retries;
mod setting;
mod signature;

pub(super) use outbox::keep_delivering;
pub use setting::{delete, get, set};
