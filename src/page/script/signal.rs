//! What the script says without being asked.

use serde::Deserialize;

use super::watch::Contents;

/// Unlike the answer to a call, a signal arrives even if its document is about to go. Only the isolated world can send
/// one, and it bounds their size and rate.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Signal {
    /// The press that was aimed reached its element.
    PressArrived {
        needs_click: bool,
    },
    /// So did the click that its release made.
    ClickArrived,
    /// A message has gone. It came at this many milliseconds since 1970.
    Notice {
        text: String,
        came_at: i64,
    },
    /// The next write or exception is part of work that began then, in a document that was loaded then. Both are in
    /// milliseconds since 1970.
    Cause {
        began: i64,
        loaded: i64,
    },
    SubmitBlocked {
        field: String,
        message: String,
    },
    /// `text` is the part of the contents that the caller may be shown.
    Copied {
        text: String,
        contents: Contents,
    },
    PasswordTyped(PasswordEdit),
    /// The page waits for `AnswerReads`.
    ClipboardWanted,
    /// A copy of a document that asked to be printed, unless it was too large.
    Print {
        origin: String,
        title: String,
        html: Option<String>,
    },
    /// The script has started a download, of which the browser says nothing until it begins.
    DownloadAsked,
    /// A document of `origin` shows a PDF, for which the browser has no viewer.
    EmbeddedFile {
        origin: String,
        url: String,
    },
}

/// What a field for a password or a code holds after an edit.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PasswordEdit {
    pub text: String,
    pub origin: String,
    /// The edit before was to the same field, which has not been left or sent since.
    pub continues: bool,
}
