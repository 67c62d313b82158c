//! Finds the element that a caller means.

mod locator;
mod search;
mod target;
mod within;

pub(super) use locator::or_retry;
pub use locator::{Attempt, Locator, Resolved};
pub use target::Target;
