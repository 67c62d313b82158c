//! Gives a session's caller the text of a stored file.

use uuid::Uuid;

use super::{core::Call, files};
use crate::{
    budget::Grant,
    contract::{Code, Error, Result, quote},
    extract::{Content, Wanted, content_of},
    redact::Redactor,
    session::transfers,
    store::{FileKind, StoredFile},
};

/// A file is in memory as bytes, as text, and as redacted text.
const COPIES: usize = 3;

pub struct FileText {
    pub name: String,
    pub text: String,
    /// Of a long document, the text may hold little more than what was wanted.
    pub is_whole: bool,
    pub note: Option<String>,
    /// Of the page that was wanted.
    pub screenshot_path: Option<String>,
    _room: Grant,
}

impl FileText {
    pub async fn read(call: &Call, id: Uuid, wanted: Wanted) -> Result<Self> {
        let (host, file) = (&call.session.host, transfers::find(&call.session, call.task(), id).await?);
        let room = host.workspace.memory(call.session.tenant(), COPIES * file.size).await?;
        let bytes = call.session.store().file_bytes(&file).await?;
        let StoredFile { name, content_type, size, .. } = file;
        // A download does not come through the browser's pipe, where all other text loses the internal token.
        let redactor = Redactor::of_all([&host.token_redactor, &call.redactor()]);
        let censor = move |text: &str| redactor.apply(text).into_owned();
        let content = tokio::task::spawn_blocking({
            let censor = censor.clone();
            move || match content_of(bytes, &content_type) {
                Content::Text { text, note } => Content::Text { text: censor(&text), note },
                other => other,
            }
        });
        match content.await.map_err(Error::internal)? {
            Content::Document(bytes) => {
                let patience = call.progress.navigation_deadline().for_answer().span;
                let read =
                    host.workspace.file_readers.read(call.session.tenant(), bytes, wanted, patience, censor).await?;
                let note = read.note();
                let screenshot_path = match read.picture {
                    Some(_) if read.was_censored => {
                        return Err(
                            Code::SecretNotAllowed.because("That page shows a secret, so only its text is given.")
                        );
                    }
                    Some(png) => Some(
                        FileKind::Screenshot.path(files::store(call, FileKind::Screenshot, "page.png", png).await?),
                    ),
                    None => None,
                };
                Ok(Self { name, text: read.text, is_whole: read.is_whole, note, screenshot_path, _room: room })
            }
            _ if matches!(wanted, Wanted::Page(_)) => Err(Error::invalid("page is only for a PDF.")),
            Content::Text { text, note } => {
                Ok(Self { name, text, is_whole: true, note, screenshot_path: None, _room: room })
            }
            Content::Other { media_type } => Err(Code::UnreadableFile.because(format!(
                "{} is {media_type}, of {size} bytes. Only text, PDFs and office documents can be read.",
                quote(&name)
            ))),
        }
    }
}
