//! What a request holds from its admission until its call has ended, even after its client has hung up.

use crate::{
    api::connections::Busy,
    budget::{Grant, TenantBudget},
};

pub struct Admitted {
    /// For the bytes of replies that their clients have yet to read.
    pub unsent: TenantBudget,
    pub(super) _call: Grant,
    pub(super) _body: Option<Grant>,
    pub(super) _connection: Option<Busy>,
}
