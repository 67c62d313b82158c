//! Prints a tab.

use base64::prelude::*;
use serde::Deserialize;
use utoipa::ToSchema;

use super::{
    masks::mask_secrets,
    unrolled::{Medium, Unrolled},
};
use crate::{
    cdp::{
        CdpError, Channel,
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

impl Default for Paper {
    fn default() -> Self {
        let (format, page_ranges) = (PaperFormat::A4, String::new());
        Self { format, landscape: false, print_background: true, scale: 1.0, margin_mm: 10.0, page_ranges }
    }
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

/// The PDF, and sentences on what it leaves out.
pub async fn print(
    driver: Driver<'_>,
    paper: Paper,
    max_bytes: usize,
    deadline: Deadline,
) -> Result<(Vec<u8>, Vec<String>)> {
    let tab = driver.tab;
    let page = Unrolled::begin(driver, Medium::Paper, deadline).await?;
    mask_secrets(tab, deadline).await;
    match tab.race(deadline.for_answer(), print_to_pdf(&tab.channel, paper, max_bytes)).await? {
        Ok(Some(bytes)) => Ok((bytes, page.omissions())),
        Ok(None) => {
            Err(Code::TooLarge.because("The PDF is larger than a file may be. Print part of it with page_ranges."))
        }
        Err(CdpError::Refused(reason)) if reason.contains("range") => {
            Err(Error::invalid(format!("page_ranges: {reason}.")))
        }
        Err(cause) => Err(tab.explain(cause)),
    }
}

/// None if the PDF is too large. It has no deadline of its own.
pub async fn print_to_pdf(channel: &Channel, paper: Paper, max_bytes: usize) -> Result<Option<Vec<u8>>, CdpError> {
    let (paper_width, paper_height) = match paper.format {
        PaperFormat::A3 => (11.69, 16.54),
        PaperFormat::A4 => (8.27, 11.69),
        PaperFormat::A5 => (5.83, 8.27),
        PaperFormat::Letter => (8.5, 11.0),
        PaperFormat::Legal => (8.5, 14.0),
        PaperFormat::Tabloid => (11.0, 17.0),
    };
    let margin = paper.margin_mm / 25.4;
    let printed = channel.call(PrintToPdf {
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
    let stream = Stream { channel, handle: printed.await?.stream };
    let mut bytes = Vec::new();
    while bytes.len() <= max_bytes {
        let chunk = channel.call(ReadStream { handle: stream.handle.clone(), size: CHUNK_BYTES }).await?;
        BASE64_STANDARD.decode_vec(&chunk.data, &mut bytes).map_err(|cause| CdpError::Unreadable(cause.to_string()))?;
        if chunk.eof && bytes.len() <= max_bytes {
            return Ok(Some(bytes));
        }
    }
    Ok(None)
}

/// Closed on drop.
struct Stream<'a> {
    channel: &'a Channel,
    handle: String,
}

impl Drop for Stream<'_> {
    fn drop(&mut self) {
        self.channel.send(CloseStream { handle: std::mem::take(&mut self.handle) });
    }
}
