use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::{
    read::{DEFAULT_MAX_CHARS, slice},
    registry::{ModelText, Reads, Takes, Tool, Transcript},
};
use crate::{
    contract::{Error, Result, quote},
    session::{Call, FileText},
};

const LOSSY: &str = "The file is not valid UTF-8. The bytes that could not be read show as \u{fffd}.";

/// Read a downloaded or stored text file or PDF.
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
}

impl ModelText for FileContent {
    fn write(&self, text: &mut Transcript) {
        text.quoted("name", &self.name).line("note", &self.note).line("next_offset", self.next_offset);
        text.body(&self.content);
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
        let file = FileText::read(call, self.id()?, offset.saturating_add(max_chars));
        let mut file = call.timed("read", file).await?;
        let (name, text, is_lossy) = (std::mem::take(&mut file.name), std::mem::take(&mut file.text), file.is_lossy);
        let page = tokio::task::spawn_blocking(move || slice(&text, offset, max_chars));
        let (content, next_offset) = page.await.map_err(Error::internal)?;
        Ok(FileContent { name, content, next_offset, note: is_lossy.then(|| LOSSY.into()) })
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
