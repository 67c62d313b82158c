//! Callers' TCP connections: accepting them, and bounding those that do no work.

mod idle;
mod serve;

pub use idle::{Busy, Connection};
pub use serve::serve;
