//! A snapshot that a later one can be compared with.

use std::sync::Arc;

use super::page_text::SnapshotScope;

#[derive(Clone)]
pub struct Baseline {
    pub id: String,
    /// The document, the URL and the scope. There is a diff only while this is the same.
    pub subject: (String, String, SnapshotScope),
    /// Without boxes, also when the caller was shown them.
    pub text: Arc<str>,
    pub with_boxes: Option<Arc<str>>,
    /// For each line, whether no reply has had room for it. It is empty if all were shown.
    pub(super) unread: Arc<[bool]>,
}
