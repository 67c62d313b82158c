//! Tells text, PDFs and other files apart by their bytes. A page chose the name, so that proves nothing.

/// How much of a file is looked at to tell text from data.
const SAMPLE_CHARS: usize = 8192;
const PDF_HEADER: &[u8] = b"%PDF-";
/// A PDF may have this much of something else before its header.
const MAX_PDF_PREAMBLE: usize = 1024;

#[derive(Debug, PartialEq)]
pub enum Content {
    /// With `is_lossy`, some bytes were not UTF-8 and have been replaced.
    Text {
        text: String,
        is_lossy: bool,
    },
    Pdf(Vec<u8>),
    Other {
        media_type: String,
    },
}

/// `named_type` is the media type that the file's name suggests.
pub fn content_of(bytes: Vec<u8>, named_type: &str) -> Content {
    let preamble = memchr::memmem::find(&bytes[..bytes.len().min(MAX_PDF_PREAMBLE)], PDF_HEADER);
    if preamble.is_some_and(|length| named_type == "application/pdf" || bytes[..length].trim_ascii().is_empty()) {
        return Content::Pdf(bytes);
    }
    let (text, _, is_lossy) = encoding_rs::UTF_8.decode(&bytes);
    if is_text(&text) {
        return Content::Text { text: text.into_owned(), is_lossy };
    }
    let is_misnamed = named_type.starts_with("text/") || named_type == "application/pdf";
    let by_name = if is_misnamed { "application/octet-stream" } else { named_type };
    Content::Other { media_type: infer::get(&bytes).map_or(by_name, |kind| kind.mime_type()).to_owned() }
}

/// One in nine of random bytes is a control character.
fn is_text(text: &str) -> bool {
    let sample = || text.chars().take(SAMPLE_CHARS);
    let controls = sample().filter(|it| matches!(it, '\u{1}'..='\u{8}' | '\u{e}'..='\u{19}' | '\u{1c}'..='\u{1f}'));
    !sample().any(|it| it == '\0') && controls.count() <= sample().count() / 25
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bytes_decide() {
        let text = |text: &str, is_lossy| Content::Text { text: text.into(), is_lossy };
        let other = |media_type: &str| Content::Other { media_type: media_type.into() };
        for (bytes, named_type, content) in [
            (b"\xef\xbb\xbfa;b".as_slice(), "application/octet-stream", text("a;b", false)),
            (b"\xff\xfea\0\xe9\0", "text/csv", text("aé", false)),
            (b"caf\xe9", "text/plain", text("caf\u{fffd}", true)),
            (b"BMW,MZ\n", "text/csv", text("BMW,MZ\n", false)),
            (b"", "text/plain", text("", false)),
            (b"It starts with %PDF-1.4", "text/plain", text("It starts with %PDF-1.4", false)),
            (b"<h1>Sign in</h1>", "application/pdf", text("<h1>Sign in</h1>", false)),
            (b"\n%PDF-1.4", "text/plain", Content::Pdf(b"\n%PDF-1.4".into())),
            (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "application/pdf", other("image/png")),
            (b"\x01\x02\x03\x04", "text/plain", other("application/octet-stream")),
        ] {
            assert_eq!(content_of(bytes.into(), named_type), content);
        }
    }
}
