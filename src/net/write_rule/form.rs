//! The fields of a request whose body is a form.

use memchr::memmem;
use url::form_urlencoded;

use super::request::Outgoing;

/// Each with its name. None for any other body.
pub(super) fn fields_of(request: &Outgoing<'_>) -> Option<Vec<(String, String)>> {
    let body = request.body.unwrap_or_default();
    match &*request.media_type() {
        "application/x-www-form-urlencoded" => Some(form_urlencoded::parse(body).into_owned().collect()),
        "multipart/form-data" => parts_of(body, request.content_type()),
        _ => None,
    }
}

pub(super) fn text_of(bytes: &[u8]) -> String {
    str::from_utf8(bytes).map_or_else(|_| format!("({} bytes that are not text)", bytes.len()), str::to_owned)
}

/// None unless the body is exactly what a browser makes of a form, since a server may read any other differently.
fn parts_of(body: &[u8], content_type: &str) -> Option<Vec<(String, String)>> {
    let boundary = content_type.split_once("boundary=")?.1;
    let mut rest = body.strip_prefix(format!("--{boundary}").as_bytes())?;
    let (delimiter, mut fields) = (format!("\r\n--{boundary}"), Vec::new());
    while rest != b"--\r\n" {
        let (part, after) = rest.split_at(memmem::find(rest, delimiter.as_bytes())?);
        let (head, content) = part.split_at(memmem::find(part, b"\r\n\r\n")?);
        let head = str::from_utf8(head).ok()?.strip_prefix("\r\nContent-Disposition: form-data; name=\"")?;
        let ((name, more), content) = (head.split_once('"')?, content.get(4..)?);
        let value = if more.is_empty() { text_of(content) } else { describe_file(more, content)? };
        fields.push((name.to_owned(), value));
        rest = after.get(delimiter.len()..)?;
    }
    Some(fields)
}

/// `head` is what follows the field's name.
fn describe_file(head: &str, content: &[u8]) -> Option<String> {
    let (file, more) = head.strip_prefix("; filename=\"")?.split_once('"')?;
    more.strip_prefix("\r\nContent-Type: ").filter(|kind| !kind.contains(['\r', '\n']))?;
    Some(match (file, content) {
        ("", []) => "(no file)".into(),
        // The browser reads a file from the disk only as it sends it.
        (_, []) => format!("(the file {file})"),
        _ => format!("(the file {file}) {}", text_of(content)),
    })
}
