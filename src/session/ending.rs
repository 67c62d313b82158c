//! The ways in which a session leaves its node.

use std::time::Duration;

use chrono::Utc;

use super::{core::Session, profile::profile_not_saved, saver::Saver};
use crate::{
    context::StorageCheck,
    contract::{CloseReason, Code, Event, Result, StepActor},
};

const PICTURE_PATIENCE: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub struct Ending<'a>(pub &'a Session);

impl Ending<'_> {
    /// For what the service ends unasked.
    pub async fn close(self, reason: CloseReason) -> Result<()> {
        self.close_as(StepActor::System, reason).await
    }

    /// Does not wait for a call that is under way, so it works whatever a page is doing.
    pub async fn close_as(self, actor: StepActor, reason: CloseReason) -> Result<()> {
        let session = self.0;
        // The last step's picture may be on its way.
        drop(tokio::time::timeout(PICTURE_PATIENCE, session.pictures.write()).await);
        if session.terms.options.profile.is_some() && reason != CloseReason::OpenFailed {
            let running = session.state().running_context();
            if let Some(context) = running {
                StorageCheck(&context).all_origins().await;
            }
            // A browser that does not answer costs the latest changes, but the close goes on.
            if let Err(error) = Saver(session).save().await
                && error.code == Code::DatabaseUnavailable
            {
                return Err(error);
            }
        }
        session.store().close_session(session.id(), reason, actor).await?;
        tracing::info!(tenant = session.tenant(), session = %session.id(), ?reason, "session closed");
        session.end(Some(reason));
        Ok(())
    }

    /// What the caller who closed it still has to be told.
    pub async fn last_events(self) -> Vec<Event> {
        let is_short = self.0.terms.options.profile.is_some() && self.0.latest.lock().await.checkpoint.is_profile_short;
        Vec::from_iter(is_short.then(profile_not_saved))
    }

    /// Until it expires, unless a call comes first.
    pub fn time_left(self) -> Duration {
        let idle_left = self.0.terms.idle_timeout.saturating_sub(self.0.state().idle_since.elapsed());
        idle_left.min((self.0.terms.ends_at - Utc::now()).to_std().unwrap_or_default())
    }

    pub async fn close_if_expired(self) -> Result<()> {
        let session = self.0;
        if session.terms.ends_at <= Utc::now() {
            return self.close(CloseReason::LifetimeExceeded).await;
        }
        // The turn is kept until the session has closed, so that no call begins in between.
        let Some(_turn) = session.queue.take_if_free() else { return Ok(()) };
        let is_idle = session.state().idle_since.elapsed() >= session.terms.idle_timeout && !session.is_attended();
        if is_idle { self.close(CloseReason::IdleTimeout).await } else { Ok(()) }
    }

    /// Nobody knows the session's id, so it goes even if its row cannot be closed now. The row then expires.
    pub async fn discard_unopened(self) {
        let _ = self.close(CloseReason::OpenFailed).await;
        self.0.end(Some(CloseReason::OpenFailed));
    }

    /// Leaves the session freshly saved for whichever node gets its next call, unless a call or a script is under way.
    pub async fn hand_over_if_idle(self) -> Result<()> {
        let session = self.0;
        let Some(_turn) = session.queue.take_if_free().filter(|_| !session.devtools_clients.is_used()) else {
            return Ok(());
        };
        Saver(session).save().await?;
        session.end(None);
        session.store().release_session(session.id(), session.host.node_id).await
    }
}
