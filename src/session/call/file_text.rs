//! Gives a session's caller the text of a stored file.

use uuid::Uuid;

use super::core::Call;
use crate::{
    budget::Grant,
    contract::{Code, Error, Result, quote},
    extract::{Content, content_of},
    redact::Redactor,
    session::transfers,
    store::StoredFile,
};

/// A file is in memory as bytes, as text, and as redacted text.
const COPIES: usize = 3;

pub struct FileText {
    pub name: String,
    pub text: String,
    /// Some bytes were not UTF-8.
    pub is_lossy: bool,
    _room: Grant,
}

impl FileText {
    /// Of a long PDF, it may hold little more than `wanted_chars`.
    pub async fn read(call: &Call, id: Uuid, wanted_chars: usize) -> Result<Self> {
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
                Content::Text { text, is_lossy } => Content::Text { text: censor(&text), is_lossy },
                other => other,
            }
        });
        match content.await.map_err(Error::internal)? {
            Content::Text { text, is_lossy } => Ok(Self { name, text, is_lossy, _room: room }),
            Content::Pdf(pdf) => {
                let patience = call.progress.navigation_deadline().for_answer().span;
                let text =
                    host.workspace.pdf_readers.read(call.session.tenant(), pdf, wanted_chars, patience, censor).await?;
                Ok(Self { name, text, is_lossy: false, _room: room })
            }
            Content::Other { media_type } => Err(Code::UnreadableFile.because(format!(
                "{} is {media_type}, of {size} bytes. Only text files and PDFs can be read.",
                quote(&name)
            ))),
        }
    }
}
