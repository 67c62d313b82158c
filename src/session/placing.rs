//! Puts a blank context under a session's rules.

use super::{core::Session, gate, host::Placement, terms::Terms};
use crate::contract::Result;

pub async fn new_placement(session: &Session) -> Result<Placement> {
    let (Terms { policy, options, concealed, .. }, host) = (&session.terms, &session.host);
    let alone = options.needs_own_process() || session.state().crashes.is_suspect();
    let placement = host.contexts.take(session.tenant(), options.browser_id.as_deref(), alone).await?;
    let context = &placement.context;
    context.downloads.count_against(host.workspace.downloads.of(session.tenant()));
    context.conceal(concealed.clone());
    // Until it is claimed, the context reaches no network.
    if policy.writes.is_gated() {
        gate::install(session, context).await?;
    }
    context.claim(policy.clone(), &options.emulation, options.request_rules(), session.journal.clone()).await?;
    Ok(placement)
}
