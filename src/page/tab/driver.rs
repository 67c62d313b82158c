//! The right to change a tab.

use super::core::Tab;
use crate::page::progress::Progress;

/// A tab in the hands of the call whose turn it is. Whatever sends input or stops a load takes one.
#[derive(Clone, Copy)]
pub struct Driver<'a> {
    pub tab: &'a Tab,
    pub progress: &'a Progress,
}
