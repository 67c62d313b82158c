//! Removes secret values from text, so that nothing can return or store them.
//!
//! By then a value may have been escaped for JSON, HTML, Markdown, a URL or a file name, and cut at an ellipsis.

mod json;
mod redactor;
mod spelling;
#[cfg(test)]
mod tests;
mod value_pattern;

pub use redactor::Redactor;
pub use value_pattern::{Kind, REDACTED};
