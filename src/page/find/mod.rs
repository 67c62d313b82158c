//! Searches the text of a page's snapshot. It runs here and not in the page, whose regular expressions can take forever.

mod context;
mod finder;
mod line;
mod lines;
mod passage;
mod query;
mod wording;

pub use finder::{Findings, find, scroll_to_match};
pub use query::Query;
