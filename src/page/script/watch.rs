//! Calls that bring the session's clipboard to a document, and that fetch a file from it.

use super::call::calls;

/// What a clipboard holds: each media type with its text.
pub type Contents = Vec<(String, String)>;

calls! {
    /// Answers the page's calls of `navigator.clipboard.read` and `readText`.
    DocumentCall "answerReads" AnswerReads { contents: Contents } -> ();
    /// The child frame that has the focus.
    DocumentCall "focusedFrame" FocusedFrame {} -> Option<String>;
    /// Pastes after the next key, unless the page cancels that key.
    DocumentCall "expectPaste" ExpectPaste { contents: Contents } -> ();
    DocumentCall "finishPaste" FinishPaste {} -> ();
    /// Makes a download of a file that one of the document's frames could not show.
    DocumentCall "saveEmbedded" SaveEmbedded { url: String } -> ();
}
