//! A session as a tool that may change it has it.

use std::ops::Deref;

use super::core::Call;
use crate::{
    context::Tabs,
    page::{Driver, Progress, Tab},
    session::record::CommandOutcome,
};

/// A [`Call`] that may also send input, navigate, and open and close tabs.
pub struct ActingCall(pub(super) Call);

impl Deref for ActingCall {
    type Target = Call;

    fn deref(&self) -> &Call {
        &self.0
    }
}

impl ActingCall {
    pub fn progress(&self) -> &Progress {
        &self.0.progress
    }

    pub fn drive<'a>(&'a self, tab: &'a Tab) -> Driver<'a> {
        self.0.drive(tab)
    }

    pub fn tabs(&self) -> &Tabs {
        self.0.tabs()
    }

    /// They go into the call's step, and into any error that the call ends in from here on.
    pub fn keep_command_outcomes(&self, outcomes: Vec<CommandOutcome>) {
        self.0.draft.lock().commands = outcomes;
    }
}
