//! Calls that put a secret into a field, and keep it out of sight there.

use serde::Serialize;

use super::call::calls;

calls! {
    /// It never changes for a document.
    DocumentCall "origin" ReadOrigin {} -> String;
    DocumentCall "learnSecrets" LearnSecrets { values: Vec<KnownValue> } -> ();
    /// Masks the fields and the text that hold one of those.
    DocumentCall "maskSecrets" MaskSecrets {} -> ();
    /// Why the field cannot take the text whole, if so.
    ElementCall "checkRoom" CheckRoom<'a> { text: &'a str } -> Option<String>;
    /// After `BeginTyping` on the same field. Answers false if the page took the focus away before any of it went in.
    ElementCall "insertSecret" InsertSecret<'a> { text: &'a str } -> bool, IS_GESTURE;
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct KnownValue {
    pub text: String,
    /// It counts only as a whole word or number.
    pub is_plain: bool,
    /// Otherwise it is a password that a person typed, and they must be able to go on typing in its field.
    pub is_stored: bool,
}
