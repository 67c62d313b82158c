//! The files that a call makes, and those that it gives to a page.

use futures_util::stream;
use tokio::time::timeout_at;
use uuid::Uuid;

use super::core::Call;
use crate::{
    budget::Grant,
    context::{Printout, requested_files},
    contract::{Code, Event, Result},
    page::TabObserver,
    session::transfers,
    store::{FileKind, MAX_FILE_BYTES},
};

/// Waits for room in memory for a picture or a PDF that is about to be made. Keep it until that is stored.
pub async fn make_room(call: &Call, is_viewport: bool) -> Result<Grant> {
    let session = &call.session;
    let bytes = if is_viewport { session.terms.viewport_bytes() } else { MAX_FILE_BYTES };
    session.host.workspace.memory(session.tenant(), bytes).await
}

/// Returns once the file is committed.
pub async fn store(call: &Call, kind: FileKind, name: &str, bytes: Vec<u8>) -> Result<Uuid> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(Code::TooLarge.because("The result is larger than 50 MB. Ask for less of the page."));
    }
    let (id, content) = (Uuid::new_v4(), stream::iter([Ok(bytes.into())]));
    call.timed("db", transfers::insert(&call.session, id, kind, name, false, content)).await?;
    if kind == FileKind::Screenshot {
        call.draft.lock().screenshot_id = Some(id);
    }
    Ok(id)
}

pub async fn stage(call: &Call, ids: &[Uuid]) -> Result<Vec<String>> {
    transfers::stage(&call.session, call.task(), ids).await
}

/// Copies a file of a person's to where the browser can read it. It does not stay in the database.
pub async fn stage_once(call: &Call, name: &str, bytes: Vec<u8>) -> Result<Vec<String>> {
    let id = store(call, FileKind::File, name, bytes).await?;
    let staged = stage(call, &[id]).await;
    call.session.store().delete_file(id, true).await.and(staged)
}

/// Makes and stores what pages have printed. The PDFs that they embed become downloads.
pub(in crate::session) async fn store_requested(call: &Call) {
    if !requested_files::are_waiting(&call.context) {
        return;
    }
    let deadline = call.progress.navigation_deadline().for_answer();
    // Without room they are left to the next call.
    let Ok(Ok(_room)) = timeout_at(deadline.at, make_room(call, false)).await else { return };
    while let Some(Printout { name, bytes }) = requested_files::next_printout(&call.context, deadline).await {
        call.session.journal.report(match store(call, FileKind::File, &name, bytes).await {
            Ok(file_id) => Event::Print { file_id },
            Err(error) => Event::DownloadFailed { name, detail: error.detail },
        });
    }
}

pub(in crate::session) async fn store_downloads(call: &Call) {
    let Call { session, context, .. } = call;
    if !context.downloads.finished().is_empty() {
        call.timed("db", transfers::store_downloads(session, context)).await;
    }
}
