//! The text of a stored file. A document is parsed in a child process, so that a hostile one can exhaust only that.

mod content;
mod office;
mod pdf;
mod process;
mod readers;
mod report;

pub use content::{Content, content_of};
pub use process::{READER_COMMAND, read_document};
pub use readers::FileReaders;
pub use report::Wanted;
