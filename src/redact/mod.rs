//! Removes secret values from text, so that nothing can return or store them.
//!
//! A value is found by its letters, whatever a format has put between them, in the text as it is and with its escapes
//! undone. So no format has to be known, and one that wraps, marks up or quotes a value does not hide it.

mod escapes;
mod json;
mod kind;
mod redactor;
#[cfg(test)]
mod tests;
mod value_pattern;

pub use kind::Kind;
pub use redactor::{REDACTED, Redactor};
