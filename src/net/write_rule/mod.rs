//! Which requests a session may send: the rule behind `writes` and `allowed_writes`. It does no I/O.

mod form;
mod graphql;
mod methods;
mod pattern;
mod readable;
mod request;
mod rule;
#[cfg(test)]
mod tests;

pub use pattern::AllowedWrites;
pub use readable::readable_body;
pub use request::{Outgoing, is_read};
pub use rule::{Verdict, WriteRule};

pub use crate::contract::WriteMode;
