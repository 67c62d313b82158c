//! Keeps the URL and the title in a session's row true between its steps.

use super::write::{Circumstances, recordable_url, redactor};
use crate::{context::Context, contract::Result, session::core::Session};

/// Writes where the active tab is, unless the row has that.
pub async fn write_place(session: &Session, context: &Context) -> Result<()> {
    context.tabs.refresh_active_title().await;
    // A browser that quits closes its tabs first.
    let Some(place) = Circumstances::of(context, None).place.filter(|_| !context.has_crashed()) else { return Ok(()) };
    // Noted before the write, where a step notes it after: so a step that puts an older place back is seen to have.
    if session.state().recorded_place.replace(place.clone()).as_ref() == Some(&place) {
        return Ok(());
    }
    let (redactor, (url, title)) = (redactor(session), place);
    let (url, title) = (recordable_url(&redactor, &url), redactor.apply(&title));
    let written = session.store().record_place(session.id(), session.host.node_id, &url, &title).await;
    written.inspect_err(|_| session.state().recorded_place = None)
}
