//! Real mouse and key input, and what is made of it: clicks, typing, choices, drags and uploads.

mod aim;
pub mod browser_keys;
pub mod caret;
mod cell;
pub mod checkbox;
pub mod click;
mod dates;
pub mod drag;
pub mod entries;
pub mod evaluate;
pub mod fill;
pub mod keyboard;
mod keys;
pub mod link;
pub mod mouse;
mod native_select;
mod paste;
pub mod picker;
pub mod pointer;
mod press;
pub mod scroll;
mod secret_entry;
pub mod select;
mod slider;
pub mod spot;
mod text_entry;
pub mod typing;
pub mod upload;
mod verdict;
mod widget;

pub use drag::DropPoint;
pub use keys::{Chord, Modifier};
pub use mouse::{Button, Press};
pub use spot::Spot;
pub use verdict::Kept;
