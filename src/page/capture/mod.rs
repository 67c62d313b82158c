//! Pictures and PDFs of a tab.

pub mod camera;
mod far_frames;
mod labels;
mod masks;
pub mod pdf;
pub mod screenshot;
mod unrolled;

pub use camera::Format;
pub use pdf::{Paper, PaperFormat, print_to_pdf};
pub use screenshot::Area;
