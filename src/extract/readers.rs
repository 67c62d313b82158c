//! Runs the processes that read documents, a few at a time, and joins what they report.

use std::{io, path::PathBuf, process::Stdio, time::Duration};

use base64::prelude::*;
use futures_util::StreamExt;
use tokio::{
    io::AsyncWriteExt,
    process::{Child, Command},
    time::timeout,
};
use tokio_util::codec::{FramedRead, LinesCodec};

use super::{
    process::{MAX_MEMORY_MB, MAX_TIME, READER_COMMAND},
    report::{Refusal, Report, Wanted},
};
use crate::{
    budget::{Budget, BudgetLimits},
    contract::{Code, Error, Result},
    heavy,
};

const READERS: BudgetLimits = BudgetLimits { what: "document readers", tenant: 1, node: 3, reserve: 0, light: 1 };
const QUEUE_PATIENCE: Duration = Duration::from_secs(60);
const MAX_TEXT_BYTES: usize = 32 << 20;
const SEE_PICTURE: &str = "To see one as a picture, give its number as page.";

pub struct FileReaders(Budget);

#[derive(Default)]
pub struct DocumentText {
    pub text: String,
    /// The text ends where the document does.
    pub is_whole: bool,
    /// A PNG of the page that was wanted.
    pub picture: Option<Vec<u8>>,
    /// The censor has changed something.
    pub was_censored: bool,
    chars: usize,
    pages: usize,
    has_words: bool,
    has_unread_pages: bool,
    left_out: Vec<String>,
}

impl Default for FileReaders {
    fn default() -> Self {
        Self(Budget::new(READERS))
    }
}

impl FileReaders {
    /// All text goes through `censor`.
    pub async fn read(
        &self,
        tenant: &str,
        file: Vec<u8>,
        wanted: Wanted,
        patience: Duration,
        censor: impl Fn(&str) -> String,
    ) -> Result<DocumentText> {
        let _place = self.0.of(tenant).take_within(1, QUEUE_PATIENCE).await?;
        let (mut child, patience) = (start(wanted).map_err(Error::internal)?, patience.min(MAX_TIME));
        let mut document = DocumentText::default();
        let outcome = timeout(patience, document.take_from(&mut child, file, wanted, censor)).await;
        // Its place is free only once its memory is.
        let _ = child.kill().await;
        outcome.unwrap_or_else(|_| {
            let advice = if patience < MAX_TIME { " If it is only long, raise timeout_ms." } else { "" };
            Err(unreadable(format!("Reading the file took more than {} ms.{advice}", patience.as_millis())))
        })?;
        if document.pages > 0 && !document.has_words && document.picture.is_none() {
            let detail = "The PDF has no text layer: its pages are blank, or pictures as a scan's are.";
            return Err(unreadable(format!("{detail} {SEE_PICTURE}")));
        }
        Ok(document)
    }
}

fn start(wanted: Wanted) -> io::Result<Child> {
    // The link still leads to this binary after an upgrade has replaced its file.
    let program = if cfg!(target_os = "linux") { PathBuf::from("/proc/self/exe") } else { std::env::current_exe()? };
    let mut command = Command::new(program);
    command.arg0("tabyard").arg(READER_COMMAND).arg(serde_json::to_string(&wanted)?).kill_on_drop(true);
    // The PDF library would take a thread, with its memory, for each core of the machine.
    command.env_clear().env("RAYON_NUM_THREADS", "1");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()
}

fn unreadable(detail: impl Into<String>) -> Error {
    Code::UnreadableFile.because(detail)
}

fn broken() -> Error {
    unreadable(format!("The file is damaged, or reading it needs more than {MAX_MEMORY_MB} MB of memory."))
}

fn explain(refusal: Refusal) -> Error {
    match refusal {
        Refusal::NeedsPassword => unreadable("The file is encrypted, and needs a password."),
        Refusal::Damaged => unreadable("The file is damaged, or was cut short."),
        Refusal::TooLarge => unreadable("The file unpacks to more than can be read."),
        Refusal::NoDocument => unreadable("The file is an archive or the like, or an office document that is damaged."),
        Refusal::NoSuchPage { count: 0 } => Error::invalid("page is only for a PDF."),
        Refusal::NoSuchPage { count } => Error::invalid(format!("page must be 1 to {count} for this PDF.")),
    }
}

impl DocumentText {
    /// What its caller should know of it.
    pub fn note(&self) -> Option<String> {
        if !self.left_out.is_empty() {
            return Some(format!("The file also has these, which are left out: {}.", self.left_out.join("; ")));
        }
        let is_due = self.has_unread_pages && self.picture.is_none();
        is_due.then(|| format!("Pages that are marked as scans, or as without text, may show more. {SEE_PICTURE}"))
    }

    async fn take_from(
        &mut self,
        child: &mut Child,
        file: Vec<u8>,
        wanted: Wanted,
        censor: impl Fn(&str) -> String,
    ) -> Result<()> {
        let (mut input, output) = child.stdin.take().zip(child.stdout.take()).ok_or_else(broken)?;
        input.write_all(&file).await.map_err(|_| broken())?;
        drop((input, file));
        let too_long = || Code::TooLarge.because("Only the first 32 MB of a document's text can be read.");
        let mut lines = FramedRead::new(output, LinesCodec::new_with_max_length(MAX_TEXT_BYTES));
        while let Some(line) = lines.next().await {
            let line = line.map_err(|_| too_long())?;
            heavy::work_on(line.len(), || self.take(serde_json::from_str(&line).map_err(|_| broken())?, &censor))?;
            if self.has_words && matches!(wanted, Wanted::Chars(count) if self.chars > count) {
                return Ok(());
            }
            if self.text.len() > MAX_TEXT_BYTES {
                return Err(too_long());
            }
        }
        self.is_whole = child.wait().await.is_ok_and(|status| status.success());
        if self.is_whole { Ok(()) } else { Err(broken()) }
    }

    fn take(&mut self, report: Report, censor: impl Fn(&str) -> String) -> Result<()> {
        let (mark, text) = match report {
            Report::Refused(refusal) => return Err(explain(refusal)),
            Report::Picture(png) => {
                self.picture = Some(BASE64_STANDARD.decode(png).map_err(|_| broken())?);
                return Ok(());
            }
            Report::Whole { text, left_out } => {
                self.left_out = left_out;
                (None, text)
            }
            Report::Page { number, text, is_scan } => {
                self.pages += 1;
                self.has_unread_pages |= is_scan || !has_words(&text);
                match (has_words(&text), is_scan) {
                    (false, _) => (Some(format!("[page {number} has no text]")), String::new()),
                    (true, true) => {
                        (Some(format!("[page {number} is a scan or a picture, with this text on it]\n")), text)
                    }
                    (true, false) => ((number > 1).then(|| format!("[page {number}]\n")), text),
                }
            }
        };
        let (gap, shown) = (if self.pages > 1 { "\n\n" } else { "" }, censor(&text));
        self.was_censored |= shown != text;
        self.has_words |= has_words(&text);
        for part in [gap, &mark.unwrap_or_default(), &shown] {
            self.chars += part.chars().count();
            self.text.push_str(part);
        }
        Ok(())
    }
}

fn has_words(text: &str) -> bool {
    text.chars().any(|letter| !letter.is_whitespace() && letter != char::REPLACEMENT_CHARACTER)
}
