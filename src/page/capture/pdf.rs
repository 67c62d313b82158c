//! Prints a tab.

use serde::Deserialize;
use utoipa::ToSchema;

use super::camera::Camera;
use crate::{
    cdp::{
        CdpError,
        commands::{CloseStream, PrintToPdf, ReadStream},
    },
    contract::{Code, Error, Result},
    page::{deadline::Deadline, tab::Driver},
};

const CHUNK_BYTES: u32 = 4 << 20;

pub struct Paper {
    pub format: PaperFormat,
    pub landscape: bool,
    pub print_background: bool,
    pub scale: f64,
    pub margin_mm: f64,
    pub page_ranges: String,
}

#[derive(Clone, Copy, Debug, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum PaperFormat {
    A3,
    A4,
    A5,
    Letter,
    Legal,
    Tabloid,
}

#[derive(Clone, Copy)]
pub struct Printer<'a>(pub Driver<'a>);

impl Printer<'_> {
    pub async fn print(self, paper: Paper, max_bytes: usize, deadline: Deadline) -> Result<Vec<u8>> {
        let tab = self.0.tab;
        let (paper_width, paper_height) = match paper.format {
            PaperFormat::A3 => (11.69, 16.54),
            PaperFormat::A4 => (8.27, 11.69),
            PaperFormat::A5 => (5.83, 8.27),
            PaperFormat::Letter => (8.5, 11.0),
            PaperFormat::Legal => (8.5, 14.0),
            PaperFormat::Tabloid => (11.0, 17.0),
        };
        let margin = paper.margin_mm / 25.4;
        let printed = tab.channel.call(PrintToPdf {
            landscape: paper.landscape,
            print_background: paper.print_background,
            scale: paper.scale,
            paper_width,
            paper_height,
            margin_top: margin,
            margin_bottom: margin,
            margin_left: margin,
            margin_right: margin,
            page_ranges: paper.page_ranges,
            transfer_mode: "ReturnAsStream",
        });
        let handle = match tab.race(deadline.for_answer(), printed).await? {
            Ok(printed) => printed.stream,
            Err(CdpError::Refused(reason)) if reason.contains("range") => {
                return Err(Error::invalid(format!("page_ranges: {reason}.")));
            }
            Err(cause) => return Err(tab.explain(cause)),
        };
        let read = self.read_stream(&handle, max_bytes, deadline).await;
        tab.channel.send(CloseStream { handle });
        read
    }

    async fn read_stream(self, handle: &str, max_bytes: usize, deadline: Deadline) -> Result<Vec<u8>> {
        let tab = self.0.tab;
        let mut bytes = Vec::new();
        while bytes.len() <= max_bytes {
            let chunk = tab.channel.call(ReadStream { handle: handle.into(), size: CHUNK_BYTES });
            let chunk = tab.finish(deadline, chunk).await?;
            bytes.extend(Camera(tab).decode(&chunk.data)?);
            if chunk.eof && bytes.len() <= max_bytes {
                return Ok(bytes);
            }
        }
        Err(Code::TooLarge.because("The PDF is larger than a file may be. Print part of it with page_ranges."))
    }
}
