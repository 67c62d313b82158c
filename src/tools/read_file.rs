use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::{
    read::{DEFAULT_MAX_CHARS, slice},
    registry::{ModelText, Reads, Takes, Tool, Transcript},
};
use crate::{
    contract::{Error, Result, quote},
    extract::Wanted,
    session::{Call, FileText},
};

/// Read a stored file: text, PDF or Office.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ReadFile {
    #[schema(max_length = 200)]
    file_id: String,
    /// A next_offset.
    offset: Option<usize>,
    /// Default 20000.
    #[schema(minimum = 1, maximum = 2_000_000)]
    max_chars: Option<usize>,
    /// Only this page of a PDF, with its picture.
    #[schema(minimum = 1)]
    page: Option<usize>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct FileContent {
    name: String,
    /// In a PDF's text, each page after the first begins with a line such as `[page 2]`.
    content: String,
    /// The `offset` at which the text goes on.
    next_offset: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
    /// With `page`: the URL path of a PNG of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    screenshot_path: Option<String>,
}

impl ModelText for FileContent {
    fn write(&self, text: &mut Transcript) {
        text.quoted("name", &self.name).line("note", &self.note).line("next_offset", self.next_offset);
        text.screenshot(self.screenshot_path.as_deref()).body(&self.content);
    }
}

impl Tool for ReadFile {
    const NAME: &str = "read_file";
    const TAKES: Takes = Takes::Timeout;
    const EXAMPLE: &str = r#"{"file_id": "0b0e8f6c-7d0a-4a53-9f6e-2c1d5b7a9e34"}"#;
    type Access = Reads;
    type Output = FileContent;

    async fn run(&self, call: &Call) -> Result<FileContent> {
        let (offset, max_chars) = (self.offset.unwrap_or(0), self.max_chars.unwrap_or(DEFAULT_MAX_CHARS));
        let wanted = self.page.map_or(Wanted::Chars(offset.saturating_add(max_chars)), Wanted::Page);
        let mut file = call.timed("read", FileText::read(call, self.id()?, wanted)).await?;
        let text = std::mem::take(&mut file.text);
        let part = tokio::task::spawn_blocking(move || slice(&text, offset, max_chars));
        let (content, next_offset) = part.await.map_err(Error::internal)?;
        Ok(FileContent {
            name: file.name,
            content,
            next_offset,
            note: file.note,
            screenshot_path: file.screenshot_path,
        })
    }
}

impl ReadFile {
    /// A `file_path` ends in the id, and does as well.
    fn id(&self) -> Result<Uuid> {
        self.file_id.trim().rsplit('/').next().unwrap_or_default().parse().map_err(|_| {
            let given = quote(&self.file_id);
            Error::invalid(format!("file_id must be the id that a download, pdf or upload gave, not {given}."))
        })
    }
}
