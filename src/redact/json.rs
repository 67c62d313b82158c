//! The strings of a JSON text, found without making it a tree.

use std::ops::Range;

/// Fields that hold our own ids, words and pictures. A value that they spell by chance must not break them.
const OWN_FIELDS: [&str; 30] = [
    "action",
    "answer",
    "at",
    "cause",
    "control",
    "data",
    "dialog_type",
    "document_id",
    "effect",
    "error",
    "extent",
    "file_id",
    "file_path",
    "frameId",
    "frames",
    "given",
    "image",
    "level",
    "next_tab",
    "record",
    "role",
    "screenshot_path",
    "secret",
    "session_id",
    "snapshot_id",
    "status",
    "tab",
    "tab_id",
    "timestamp",
    "type",
];

/// Where the strings are that could hold a page's text, each with its quotes.
pub fn page_strings(json: &str) -> impl Iterator<Item = Range<usize>> {
    let mut field = "";
    strings(json).filter(move |string| {
        let is_name = json[string.end..].starts_with(':');
        if is_name {
            field = &json[string.start + 1..string.end - 1];
        }
        !is_name && !OWN_FIELDS.contains(&field)
    })
}

/// Where all strings are, each with its quotes.
pub fn strings(json: &str) -> impl Iterator<Item = Range<usize>> {
    std::iter::successors(next_string(json.as_bytes(), 0), |last| next_string(json.as_bytes(), last.end))
}

fn next_string(json: &[u8], from: usize) -> Option<Range<usize>> {
    let start = from + memchr::memchr(b'"', json.get(from..)?)?;
    let mut at = start + 1;
    loop {
        at += memchr::memchr2(b'"', b'\\', json.get(at..)?)?;
        if json[at] == b'"' {
            return Some(start..at + 1);
        }
        at += 2;
    }
}

/// A match can start inside an escape, whose first half must go too for the rest to be JSON.
pub fn without_open_escape(json: &str) -> &str {
    let before_digits = json.trim_end_matches(|it: char| it.is_ascii_hexdigit());
    let unfinished = before_digits.strip_suffix('u').filter(|_| json.len() - before_digits.len() < 4).unwrap_or(json);
    let is_open = (unfinished.len() - unfinished.trim_end_matches('\\').len()) % 2 == 1;
    if is_open { &unfinished[..unfinished.len() - 1] } else { json }
}
