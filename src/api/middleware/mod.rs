//! What every request passes through.

mod admission;
mod admitted;
mod bodies;
mod closing;
mod forwarded;
mod guests;
mod observe;
mod rate;
mod rejection;
mod task_holders;
mod unsent;

pub use admission::{Admission, admit};
pub use admitted::Admitted;
pub use forwarded::{CALL_ID, ForwardedCalls, track_forwarded};
pub use guests::Guests;
pub use observe::observe;
pub use rate::Rates;
pub use rejection::{AskedAsText, dress_rejection};
pub use task_holders::TaskHolders;
pub use unsent::counted;
