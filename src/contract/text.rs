//! Other people's text, made fit for a message.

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
