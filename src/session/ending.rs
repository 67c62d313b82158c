//! The ways in which a session leaves its node.

use std::time::Duration;

use chrono::Utc;

use super::{between_calls, core::Session, leaving, profile, saving};
use crate::{
    context::read_back,
    contract::{CloseReason, Code, Event, Result, StepActor},
};

const PICTURE_PATIENCE: Duration = Duration::from_secs(1);

/// For what the service ends unasked.
pub async fn close(session: &Session, reason: CloseReason) -> Result<()> {
    close_as(session, StepActor::System, reason).await
}

/// Does not wait for a call that is under way, so it works whatever a page is doing.
pub async fn close_as(session: &Session, actor: StepActor, reason: CloseReason) -> Result<()> {
    // The last step's picture may be on its way.
    drop(tokio::time::timeout(PICTURE_PATIENCE, session.pictures.write()).await);
    let running = session.state().running_context().filter(|_| reason != CloseReason::OpenFailed);
    if let Some(context) = &running {
        leaving::leave(session, &context.tabs, &context.tabs.list().open).await;
    }
    if session.terms.options.profile.is_some() && reason != CloseReason::OpenFailed {
        if let Some(context) = &running {
            read_back::all_origins(context).await;
        }
        // A browser that does not answer costs the latest changes, but the close goes on.
        if let Err(error) = saving::save(session).await
            && error.code == Code::DatabaseUnavailable
        {
            return Err(error);
        }
    }
    between_calls::store_traffic(session).await;
    session.store().close_session(session.id(), reason, actor).await?;
    tracing::info!(tenant = session.tenant(), session = %session.id(), ?reason, "session closed");
    session.end(Some(reason));
    Ok(())
}

/// What the caller who closed it still has to be told.
pub async fn last_events(session: &Session) -> Vec<Event> {
    let losses = profile::losses(&session.latest.lock().await.checkpoint);
    let failures = leaving::untold_events(session)
        .into_iter()
        .filter(|it| matches!(it, Event::WriteFailed { .. } | Event::Approval { .. }));
    session.redactor().apply_to(failures.chain(losses).collect()).await.unwrap_or_default()
}

/// Until it expires, unless a call comes first.
pub fn time_left(session: &Session) -> Duration {
    let idle_left = session.terms.idle_timeout.saturating_sub(session.state().idle_since.elapsed());
    idle_left.min((session.terms.ends_at - Utc::now()).to_std().unwrap_or_default())
}

pub async fn close_if_expired(session: &Session) -> Result<()> {
    if session.terms.ends_at <= Utc::now() {
        return close(session, CloseReason::LifetimeExceeded).await;
    }
    // The turn is kept until the session has closed, so that no call begins in between.
    let Some(_turn) = session.queue.take_if_free() else { return Ok(()) };
    let is_idle = session.state().idle_since.elapsed() >= session.terms.idle_timeout && !session.is_attended();
    if is_idle { close(session, CloseReason::IdleTimeout).await } else { Ok(()) }
}

/// Nobody knows the session's id, so it goes even if its row cannot be closed now. The row then expires.
pub async fn discard_unopened(session: &Session) {
    let _ = close(session, CloseReason::OpenFailed).await;
    session.end(Some(CloseReason::OpenFailed));
}

/// Leaves the session freshly saved for whichever node gets its next call, unless a call or a script is under way.
pub async fn hand_over_if_idle(session: &Session) -> Result<()> {
    let Some(_turn) = session.queue.take_if_free().filter(|_| !session.devtools_clients.is_used()) else {
        return Ok(());
    };
    saving::save(session).await?;
    session.end(None);
    session.store().release_session(session.id(), session.host.node_id).await
}
