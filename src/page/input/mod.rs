//! Real mouse and key input, and what is made of it: clicks, typing, choices, drags and uploads.

mod aim;
mod checkbox;
mod click;
mod dates;
mod drag;
mod editor;
mod evaluate;
mod fill;
mod keyboard;
mod keys;
mod link;
mod mouse;
mod native_select;
mod paste;
mod press;
mod scroll;
mod select;
mod slider;
mod text_entry;
mod typed;
mod upload;
mod widget;

pub use checkbox::Checkboxes;
pub use click::Clicker;
pub use drag::{Dragger, DropPoint};
pub use evaluate::Evaluator;
pub use fill::Fields;
pub use keyboard::Keyboard;
pub use keys::{Chord, Modifier};
pub use link::Links;
pub use mouse::{Button, Mouse, Press};
pub use scroll::Scroller;
pub use select::Selects;
pub use upload::Uploader;
