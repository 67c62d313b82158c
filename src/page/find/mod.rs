//! Searches the text of a page's snapshot. It runs here and not in the page, whose regular expressions can take forever.

mod context;
mod finder;
mod lines;
mod notation;
mod passage;
mod query;
mod wording;

pub use finder::{Finder, Findings};
pub use query::Query;
