//! What changed between two snapshots.

use std::{sync::Arc, time::Duration};

use similar::{ChangeTag, TextDiff};

use super::page_text::SnapshotScope;

pub const NO_CHANGE: &str = "(no change)";

/// A snapshot that a later one can be compared with.
#[derive(Clone)]
pub struct Baseline {
    pub id: String,
    /// Snapshots are compared only when this is the same.
    pub subject: (String, String, SnapshotScope),
    /// Without boxes, also when the caller was shown them.
    pub text: Arc<str>,
    pub with_boxes: Option<Arc<str>>,
}

/// The lines that went, marked `-`, and those that came, marked `+`.
pub fn changes(before: &str, after: &str) -> String {
    let (before, after): (Vec<_>, Vec<_>) = (before.lines().collect(), after.lines().collect());
    let diff = TextDiff::configure().timeout(Duration::from_millis(200)).diff_slices(&before, &after);
    let changed = diff.iter_all_changes().filter(|change| change.tag() != ChangeTag::Equal);
    let lines: Vec<_> = changed.map(|change| format!("{} {}", change.tag(), change.value().trim_start())).collect();
    if lines.is_empty() { NO_CHANGE.into() } else { lines.join("\n") }
}

#[cfg(test)]
mod tests {
    use super::changes;

    #[test]
    fn only_changed_lines_are_listed() {
        assert_eq!(changes("a\n b\nc", "a\n B\nc\nd"), "- b\n+ B\n+ d");
        assert_eq!(changes("a", "a"), "(no change)");
    }
}
