//! The plain types that callers see and that several layers produce. Nothing here does any work.

mod error;
mod ids;
mod page;
mod reading;

pub use error::{Code, Effect, Error, Extensions, Result};
pub use ids::{ElementId, SessionId, TabId};
pub use page::{
    Candidate, CloseReason, Dialog, DialogKind, Event, FreshPage, NavigationSource, PageState, Receipt, TabSummary,
};
pub use reading::{Action, Bounds, Form, FormField, Link, Region};

/// At most `max` characters of `text`, ending in an ellipsis when cut.
pub fn clip(text: &str, max: usize) -> String {
    match text.char_indices().nth(max) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// A caller's or page's text, made short and unambiguous for use inside a message.
pub fn quote(text: &str) -> String {
    serde_json::Value::from(clip(text, 120)).to_string()
}
