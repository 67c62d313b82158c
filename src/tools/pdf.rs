use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::registry::{ModelText, Reads, Takes, Tool, Transcript};
use crate::{
    contract::Result,
    page::{Paper, PaperFormat},
    session::{Call, files, handover},
    store::{FileKind, MAX_FILE_BYTES},
};

/// Print the page to a stored PDF file.
#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Pdf {
    /// Default a4.
    format: Option<PaperFormat>,
    landscape: Option<bool>,
    /// Default true.
    print_background: Option<bool>,
    #[schema(minimum = 0.1, maximum = 2)]
    scale: Option<f64>,
    /// Default 10.
    #[schema(minimum = 0, maximum = 50)]
    margin_mm: Option<f64>,
    /// Such as 1-3,5.
    #[schema(max_length = 200)]
    page_ranges: Option<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Printed {
    file_id: Uuid,
    /// The URL path that serves it.
    pub file_path: String,
    size: usize,
    /// What the PDF leaves out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

impl ModelText for Printed {
    fn write(&self, text: &mut Transcript) {
        text.line("file_id", self.file_id).file(Some(&self.file_path)).line("size", self.size).line("note", &self.note);
    }
}

impl Tool for Pdf {
    const NAME: &str = "pdf";
    const TAKES: Takes = Takes::Tab;
    const EXAMPLE: &str = r#"{"format": "letter", "landscape": true}"#;
    type Access = Reads;
    type Output = Printed;

    async fn run(&self, call: &Call) -> Result<Printed> {
        let permit = handover::permit_scrolling(call).await?;
        let usual = Paper::default();
        let paper = Paper {
            format: self.format.unwrap_or(usual.format),
            landscape: self.landscape.unwrap_or(usual.landscape),
            print_background: self.print_background.unwrap_or(usual.print_background),
            scale: self.scale.unwrap_or(usual.scale),
            margin_mm: self.margin_mm.unwrap_or(usual.margin_mm),
            page_ranges: self.page_ranges.clone().unwrap_or_default(),
        };
        let tab = call.ready_tab().await?;
        let _room = files::make_room(call, false).await?;
        let (bytes, omissions) = call.timed("print", permit.reader(&tab).pdf(paper, MAX_FILE_BYTES)).await?;
        let size = bytes.len();
        let file_id = files::store(call, FileKind::File, "page.pdf", bytes).await?;
        let note = Some(omissions.join(" ")).filter(|note| !note.is_empty());
        Ok(Printed { file_id, file_path: FileKind::File.path(file_id), size, note })
    }
}
