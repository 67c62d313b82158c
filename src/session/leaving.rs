//! Lets a session's pages save their work before they go.

use std::sync::Arc;

use futures_util::future::join_all;

use super::{core::Session, state::Actor, writes};
use crate::{
    context::Tabs,
    contract::Event,
    page::{Mark, Tab, leaving},
};

/// What they send counts as an action's writes, so a failure of it becomes an event.
pub async fn leave(session: &Session, tabs: &Tabs, left: &[Arc<Tab>]) {
    session.journal.logs.lock().begin_action(Mark::now());
    join_all(left.iter().map(|tab| leaving::leave(tab))).await;
    session.journal.logs.lock().end_action();
    writes::report_late_failures(session, tabs).await;
    let _ = writes::store_needed(session).await;
}

/// The events that no reply has carried to the agent yet.
pub fn untold_events(session: &Session) -> Vec<Event> {
    let told = session.state().view(Actor::Agent).events();
    session.journal.events.lock().since(told).0
}
