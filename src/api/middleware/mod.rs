//! What every request passes through.

mod admission;
mod bodies;
mod observe;
mod rate;
mod rejection;

pub use admission::{Admission, admit};
pub use observe::observe;
pub use rate::Rates;
pub use rejection::{AskedAsText, dress_rejection};
