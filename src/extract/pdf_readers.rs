//! Runs the processes that parse PDFs, a few at a time, and joins the pages that they report.

use std::{io, path::PathBuf, process::Stdio, time::Duration};

use futures_util::StreamExt;
use tokio::{
    io::AsyncWriteExt,
    process::{Child, Command},
    time::timeout,
};
use tokio_util::codec::{FramedRead, LinesCodec};

use super::pdf_process::{MAX_MEMORY_MB, MAX_TIME, PDF_COMMAND, Report};
use crate::{
    budget::{Budget, BudgetLimits},
    contract::{Code, Error, Result},
    heavy,
};

const READERS: BudgetLimits = BudgetLimits { what: "PDF readers", tenant: 1, node: 3, reserve: 0, light: 1 };
const QUEUE_PATIENCE: Duration = Duration::from_secs(60);
const MAX_PAGE_BYTES: usize = 8 << 20;
const MAX_TEXT_BYTES: usize = 50 << 20;

pub struct PdfReaders(Budget);

impl Default for PdfReaders {
    fn default() -> Self {
        Self(Budget::new(READERS))
    }
}

impl PdfReaders {
    /// The text up to the first page that takes it past `wanted_chars`. Each page goes through `censor`.
    pub async fn read(
        &self,
        tenant: &str,
        pdf: Vec<u8>,
        wanted_chars: usize,
        patience: Duration,
        censor: impl Fn(&str) -> String,
    ) -> Result<String> {
        let _place = self.0.of(tenant).take_within(1, QUEUE_PATIENCE).await?;
        let (mut child, patience) = (start().map_err(Error::internal)?, patience.min(MAX_TIME));
        let mut pages = Pages::default();
        let outcome = timeout(patience, pages.take_from(&mut child, pdf, wanted_chars, censor)).await;
        // Its place is free only once its memory is.
        let _ = child.kill().await;
        outcome.unwrap_or_else(|_| {
            let (page, limit) = (pages.count + 1, patience.as_millis());
            let advice = if patience < MAX_TIME { " If it is only long, raise timeout_ms." } else { "" };
            Err(unreadable(format!(
                "Reading the PDF took more than {limit} ms, and was stopped at page {page}.{advice}"
            )))
        })?;
        if !pages.has_words {
            return Err(unreadable("The PDF has no text layer: its pages are blank, or pictures as a scan's are."));
        }
        Ok(pages.text)
    }
}

fn start() -> io::Result<Child> {
    // The link still leads to this binary after an upgrade has replaced its file.
    let program = if cfg!(target_os = "linux") { PathBuf::from("/proc/self/exe") } else { std::env::current_exe()? };
    let mut command = Command::new(program);
    command.arg0("tabyard").arg(PDF_COMMAND).env_clear().kill_on_drop(true);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()
}

fn unreadable(detail: impl Into<String>) -> Error {
    Code::UnreadableFile.because(detail)
}

#[derive(Default)]
struct Pages {
    text: String,
    chars: usize,
    count: usize,
    has_words: bool,
}

impl Pages {
    async fn take_from(
        &mut self,
        child: &mut Child,
        pdf: Vec<u8>,
        wanted_chars: usize,
        censor: impl Fn(&str) -> String,
    ) -> Result<()> {
        let (mut input, output) = child.stdin.take().zip(child.stdout.take()).ok_or_else(|| self.broken())?;
        input.write_all(&pdf).await.map_err(|_| self.broken())?;
        drop((input, pdf));
        let mut lines = FramedRead::new(output, LinesCodec::new_with_max_length(MAX_PAGE_BYTES));
        while let Some(line) = lines.next().await {
            match line.ok().and_then(|line| serde_json::from_str(&line).ok()).ok_or_else(|| self.broken())? {
                Report::Page(text) => self.add(&heavy::work_on(text.len(), || censor(&text))),
                Report::NeedsPassword => return Err(unreadable("The PDF is encrypted, and needs a password.")),
                Report::Damaged => return Err(unreadable("The PDF is damaged: no page could be found in it.")),
            }
            if self.has_words && self.chars > wanted_chars {
                return Ok(());
            }
            if self.text.len() > MAX_TEXT_BYTES {
                return Err(Code::TooLarge.because("Only the first 50 MB of a PDF's text can be read."));
            }
        }
        if child.wait().await.is_ok_and(|status| status.success()) { Ok(()) } else { Err(self.broken()) }
    }

    fn add(&mut self, text: &str) {
        self.count += 1;
        let has_words = text.chars().any(|letter| !letter.is_whitespace() && letter != char::REPLACEMENT_CHARACTER);
        self.has_words |= has_words;
        let gap = if self.count > 1 { "\n\n" } else { "" };
        let page = match self.count {
            number if !has_words => format!("{gap}[page {number} has no text]"),
            1 => text.to_owned(),
            number => format!("{gap}[page {number}]\n{text}"),
        };
        self.chars += page.chars().count();
        self.text.push_str(&page);
    }

    fn broken(&self) -> Error {
        let page = self.count + 1;
        unreadable(format!("The PDF is damaged at page {page}, or needs more than {MAX_MEMORY_MB} MB of memory there."))
    }
}
