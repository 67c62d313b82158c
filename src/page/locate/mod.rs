//! Finds the element that a caller means.

pub mod fields;
pub mod locator;
mod redraws;
mod search;
mod target;
mod within;

pub(super) use locator::or_retry;
pub use locator::{Attempt, Resolved};
pub use target::Target;
