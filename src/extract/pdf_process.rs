//! The child process that parses one PDF: the file on standard input, a line of JSON for each page on standard output.

use std::{
    io::{self, Read, Write},
    time::Duration,
};

use hayro_interpret::{
    Context, InterpreterCache, InterpreterSettings,
    hayro_syntax::{DecryptionError, LoadPdfError, Pdf},
    interpret_page,
    kurbo::{Affine, Rect},
};
use nix::sys::resource::{Resource, setrlimit};
use serde::{Deserialize, Serialize};

use super::pdf_lines::PageLines;

/// The hidden command of this binary that runs [`write_pdf_pages`].
pub const PDF_COMMAND: &str = "pdf-text";
pub const MAX_MEMORY_MB: u64 = 384;
pub const MAX_TIME: Duration = Duration::from_secs(30);

#[derive(Serialize, Deserialize)]
pub enum Report {
    Page(String),
    NeedsPassword,
    Damaged,
}

pub fn write_pdf_pages() -> io::Result<()> {
    limit_self()?;
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    let pdf = match Pdf::new(bytes) {
        Ok(pdf) if !pdf.pages().is_empty() => pdf,
        Err(LoadPdfError::Decryption(DecryptionError::PasswordProtected)) => return report(&Report::NeedsPassword),
        _ => return report(&Report::Damaged),
    };
    let cache = InterpreterCache::new();
    for page in pdf.pages().iter() {
        let area = page.media_box();
        let area = Rect::new(area.x0, area.y0, area.x1, area.y1);
        let mut context = Context::new(Affine::IDENTITY, area, &cache, pdf.xref(), InterpreterSettings::default());
        let mut lines = PageLines::default();
        interpret_page(page, &mut context, &mut lines);
        report(&Report::Page(lines.finish()))?;
    }
    Ok(())
}

/// The limit on processor time ends this process even if the service is no longer there to do it.
fn limit_self() -> io::Result<()> {
    for (resource, most) in [
        (Resource::RLIMIT_DATA, MAX_MEMORY_MB << 20),
        (Resource::RLIMIT_CPU, MAX_TIME.as_secs()),
        (Resource::RLIMIT_CORE, 0),
        (Resource::RLIMIT_NOFILE, 0),
    ] {
        setrlimit(resource, most, most)?;
    }
    Ok(())
}

fn report(report: &Report) -> io::Result<()> {
    writeln!(io::stdout(), "{}", serde_json::to_string(report)?)
}
