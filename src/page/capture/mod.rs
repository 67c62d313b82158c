//! Pictures and PDFs of a tab.

mod camera;
mod far_frames;
mod labels;
mod masks;
mod pdf;
mod screenshot;
mod unrolled;

pub use camera::{Camera, Format};
pub use pdf::{Paper, PaperFormat, Printer, print_to_pdf};
pub use screenshot::{Area, Screenshotter};
