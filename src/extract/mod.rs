//! The text of a stored file. A PDF is parsed in a child process, so that a hostile one can exhaust only that.

mod content;
mod pdf_lines;
mod pdf_process;
mod pdf_readers;

pub use content::{Content, content_of};
pub use pdf_process::{PDF_COMMAND, write_pdf_pages};
pub use pdf_readers::PdfReaders;
