//! What a fetch gives.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::tools::registry::{ModelText, Transcribe, Transcript};

pub const TRANSCRIBE: Transcribe = Transcript::of_reply::<Fetched>;

#[derive(Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct Fetched {
    /// Of the closed session, whose timeline has the fetch.
    pub session_id: Uuid,
    /// After any redirect.
    pub url: String,
    /// A file's is its name.
    pub title: String,
    pub http_status: Option<u16>,
    /// Whether the page had finished loading and working.
    pub settled: bool,
    /// With `markdown`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content: Option<String>,
    /// The `offset` at which the content goes on.
    pub next_offset: Option<usize>,
    /// The main document, as it was when it was read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub html: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub links: Option<Vec<FetchedLink>>,
    /// The URL path of a PNG of the whole page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub screenshot_path: Option<String>,
    /// The URL path of the page as a PDF, or of the file that the address gave.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file_path: Option<String>,
    /// What is missing, or is not as it was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct FetchedLink {
    pub text: String,
    /// Absolute.
    pub url: String,
}

impl Fetched {
    pub fn add_note(&mut self, note: Option<impl AsRef<str>>) {
        if let Some(note) = note {
            self.note = Some(format!("{} {}", self.note.take().unwrap_or_default(), note.as_ref()).trim().to_owned());
        }
    }
}

impl ModelText for Fetched {
    fn write(&self, text: &mut Transcript) {
        text.line("url", &self.url).quoted("title", &self.title).http_status(self.http_status);
        text.line("settled", (!self.settled).then_some(false))
            .line("note", &self.note)
            .line("next_offset", self.next_offset);
        text.screenshot(self.screenshot_path.as_deref()).file(self.file_path.as_deref()).line("links", &self.links);
        text.body(self.content.as_deref().unwrap_or_default()).body(self.html.as_deref().unwrap_or_default());
    }
}
