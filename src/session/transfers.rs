//! Moves files between a session's browser and the database.

use bytes::Bytes;
use futures_util::{Stream, TryStreamExt};
use tokio_util::io::ReaderStream;
use uuid::Uuid;

use super::core::Session;
use crate::{
    auth::TaskToken,
    context::{Context, FinishedDownload},
    contract::{Code, Error, Event, Result, clip, quote},
    page::TabObserver,
    store::{FileKind, NewFile, PIECE_BYTES, StoredFile},
};

/// Returns its size.
pub async fn insert(
    session: &Session,
    id: Uuid,
    kind: FileKind,
    name: &str,
    is_download: bool,
    content: impl Stream<Item = Result<Bytes>>,
) -> Result<usize> {
    let name = clip(name, 255);
    let file = NewFile { download_of: is_download.then(|| session.id()), ..new_file(session, id, kind, &name) };
    Ok(session.store().insert_file(file, content).await?.1)
}

pub fn new_file<'a>(session: &Session, id: Uuid, kind: FileKind, name: &'a str) -> NewFile<'a> {
    let (session_id, task_token_id) = (Some(session.id()), session.task_token_id());
    NewFile { id, kind, name, internal: session.is_internal(), session_id, task_token_id, download_of: None }
}

/// What came from the local service is there only for a session that may reach it. A `task` that asks gets only
/// its own files. So does a task's session whoever asks, since a DevTools client comes without a token.
pub async fn find(session: &Session, task: Option<&TaskToken>, id: Uuid) -> Result<StoredFile> {
    let file = session.store().file(id).await?;
    let is_seen = |file: &StoredFile| match task {
        Some(task) => task.sees(file.session_id, file.task_token_id),
        None => session.task_token_id().is_none_or(|token| file.task_token_id == Some(token)),
    };
    file.filter(|file| is_seen(file) && (session.is_internal() || !file.internal))
        .ok_or_else(|| Code::NotFound.because(format!("There is no file {id}. Send it to POST /v1/files first.")))
}

/// For a tool that takes only paths of its own machine. An earlier file of that name is more likely to be another one.
pub async fn find_sent(session: &Session, name: &str) -> Result<Uuid> {
    let (name_shown, found) = (quote(name), session.store().sent_during(session.id(), name).await?);
    match found.as_slice() {
        [id] => Ok(*id),
        [] => Err(Code::NotFound.because(format!(
            "The browser is on another machine, and takes no paths. Send {name_shown} to POST /v1/files once the session is open"
        ))),
        _ => Err(Error::invalid(format!("Several files were sent as {name_shown}. Delete the others, or give its file_path"))),
    }
}

/// Copies stored files to where the browser can read them, under their own names.
pub async fn stage(session: &Session, task: Option<&TaskToken>, ids: &[Uuid]) -> Result<Vec<String>> {
    let mut paths = Vec::new();
    for id in ids {
        let (copies, file) = (&session.host.workspace.upload_copies, find(session, task, *id).await?);
        let copy = copies.copy_of(session.tenant(), &session.store(), &file).await?;
        paths.push(copy.path.to_string_lossy().into_owned());
        session.state().keep_upload(copy);
    }
    Ok(paths)
}

/// Moves finished downloads into the database, and reports them once they are there.
pub async fn store_downloads(session: &Session, context: &Context) {
    let _turn = session.storing_downloads.lock().await;
    for download in context.downloads.finished() {
        let event = match store_download(session, &download).await {
            Ok(event) => event,
            // The file stays where it is, and the next call stores it.
            Err(error) if error.code == Code::DatabaseUnavailable => return,
            Err(error) => Event::DownloadFailed { name: download.name.clone(), detail: error.detail },
        };
        session.journal.report(event);
        context.downloads.remove(download).await;
    }
}

async fn store_download(session: &Session, FinishedDownload { guid, name, path }: &FinishedDownload) -> Result<Event> {
    let file_id = guid.parse().map_err(Error::internal)?;
    // An earlier try may have been committed just before Postgres went away.
    let size = match session.store().file(file_id).await? {
        Some(stored) => stored.size,
        None => {
            let source = session.host.workspace.open_download(path).await.map_err(Error::internal)?;
            let content = ReaderStream::with_capacity(source, PIECE_BYTES).map_err(Error::internal);
            insert(session, file_id, FileKind::File, &session.redactor().apply(name), true, content).await?
        }
    };
    Ok(Event::Download { file_id, file_path: FileKind::File.path(file_id), name: name.clone(), size })
}
