//! Asks for a person, and waits for one without holding the session's turn, so that its pages can rest.

use std::time::Duration;

use tokio::time::timeout;

use super::{call::Requester, core::Session};
use crate::contract::{Error, Result};

#[derive(Clone, Copy)]
pub struct Help<'a> {
    pub session: &'a Session,
    pub requester: &'a Requester,
}

impl Help<'_> {
    /// Returns when a person has handed back, or after `patience`.
    pub async fn ask(self, message: &str, patience: Duration) -> Result<()> {
        let Self { session, requester } = self;
        session.check_present()?;
        let (store, mut hand_backs) = (session.store(), session.people.hand_backs.subscribe());
        store.ask_for_help(session.id(), &session.redactor().apply(message)).await?;
        if !patience.is_zero() && store.help_request(session.id()).await?.is_help_wanted {
            let waiting = session.ended.run_until_cancelled(timeout(patience, hand_backs.changed()));
            let waited = requester.timing.phase("wait", requester.cancellation.run_until_cancelled(waiting)).await;
            session.restart_idle_time();
            waited.ok_or_else(Error::cancelled)?;
        }
        Ok(())
    }
}
