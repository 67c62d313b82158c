//! A write's body as the person who approves it reads it.

use super::{
    form::{fields_of, text_of},
    request::Outgoing,
};

/// A form is one `name: value` line for each field, and any other text is as it will be sent. Nothing is cut. `redact`
/// gets each value apart, so that it can hide no other field.
pub fn readable_body(request: &Outgoing<'_>, redact: impl Fn(&str) -> String) -> String {
    let content = match fields_of(request) {
        Some(fields) => fields.iter().map(|(name, value)| line(name, &redact(value))).collect(),
        None => vec![redact(&text_of(request.body.unwrap_or_default()))],
    };
    let headers = request.method_headers().map(|(name, method)| line(name, method));
    headers.chain(content).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

/// A value's further lines are indented, so that none can pass for a field.
fn line(name: &str, value: &str) -> String {
    format!("{name}: {value}").replace("\r\n", "\n").replace(['\r', '\n'], "\n    ")
}
