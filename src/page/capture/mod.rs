//! Pictures and PDFs of a tab.

mod camera;
mod far_frames;
mod labels;
mod pdf;
mod screenshot;

pub use camera::{Camera, Format};
pub use pdf::{Paper, PaperFormat, Printer};
pub use screenshot::{Area, Screenshotter};
