//! The DevTools protocol over Chromium's pipe: calls, replies and events.

pub mod commands;
mod connection;
pub mod events;
mod message;
#[cfg(test)]
pub mod recording;
pub mod relay;
mod scrub;

pub use connection::{Channel, Connection};
pub use events::Event;
pub use message::Refusal;
pub use scrub::mend_surrogates;

#[derive(Clone, Debug, thiserror::Error)]
pub enum CdpError {
    #[error("the browser is gone")]
    Closed,
    #[error("the page is gone")]
    Detached,
    #[error("the browser did not answer")]
    Unanswered,
    /// The browser understood the call and said no.
    #[error("{0}")]
    Refused(String),
    #[error("the browser's reply could not be read: {0}")]
    Unreadable(String),
}
