//! What a tool may do to a session. That decides which kind of call its `run` is given.

use crate::session::{Access, ActingCall, Call};

pub trait ToolAccess {
    const ACCESS: Access;
    type Call;

    fn narrow(call: &ActingCall) -> &Self::Call;
}

/// See [`Access::Read`].
pub enum Reads {}

impl ToolAccess for Reads {
    const ACCESS: Access = Access::Read;
    type Call = Call;

    fn narrow(call: &ActingCall) -> &Call {
        call
    }
}

/// See [`Access::Steer`].
pub enum Steers {}

impl ToolAccess for Steers {
    const ACCESS: Access = Access::Steer;
    type Call = ActingCall;

    fn narrow(call: &ActingCall) -> &ActingCall {
        call
    }
}

/// See [`Access::Act`].
pub enum Acts {}

impl ToolAccess for Acts {
    const ACCESS: Access = Access::Act;
    type Call = ActingCall;

    fn narrow(call: &ActingCall) -> &ActingCall {
        call
    }
}
