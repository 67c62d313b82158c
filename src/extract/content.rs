//! Tells text, documents and other files apart by their bytes. A page chose the name, so that proves nothing.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

/// How much of a file is looked at to tell text from data.
const SAMPLE_CHARS: usize = 8192;
/// How much is looked at to tell its encoding, from the first byte that is not ASCII.
const ENCODING_SAMPLE_BYTES: usize = 256 << 10;
const PDF_HEADER: &[u8] = b"%PDF-";
/// A PDF may have this much of something else before its header.
const MAX_PDF_PREAMBLE: usize = 1024;
/// Of a zip archive, of the container of earlier Office files, and of RTF.
const OFFICE_HEADERS: [&[u8]; 3] = [b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf"];

#[derive(Debug, PartialEq)]
pub enum Content {
    /// `note` says how sure its letters are.
    Text {
        text: String,
        note: Option<String>,
    },
    Document(Vec<u8>),
    Other {
        media_type: String,
    },
}

/// `named_type` is the media type that the file's name suggests.
pub fn content_of(bytes: Vec<u8>, named_type: &str) -> Content {
    let preamble = memchr::memmem::find(&bytes[..bytes.len().min(MAX_PDF_PREAMBLE)], PDF_HEADER);
    let is_pdf =
        preamble.is_some_and(|length| named_type == "application/pdf" || bytes[..length].trim_ascii().is_empty());
    if is_pdf || OFFICE_HEADERS.iter().any(|header| bytes.starts_with(header)) {
        return Content::Document(bytes);
    }
    let sample = &bytes[..bytes.len().min(Encoding::ascii_valid_up_to(&bytes) + ENCODING_SAMPLE_BYTES)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
    detector.feed(sample, sample.len() == bytes.len());
    let (text, encoding, is_lossy) = detector.guess(None, Utf8Detection::Allow).decode(&bytes);
    if is_text(&text) {
        let is_sure = encoding == UTF_8 || Encoding::for_bom(&bytes).is_some();
        let note = match (is_lossy, is_sure) {
            (true, _) => Some(format!("Bytes that are not valid {} show as \u{fffd}.", encoding.name())),
            (false, false) => Some(format!("The file is not UTF-8, and was read as {}.", encoding.name())),
            (false, true) => None,
        };
        return Content::Text { text: text.into_owned(), note };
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
    fn a_csv_as_excel_saves_it_has_its_letters() {
        for (encoding, written) in [
            (encoding_rs::WINDOWS_1252, "Name;Ort\r\nJürgen;Köln;12,50 €\r\n"),
            (encoding_rs::SHIFT_JIS, "名前,住所\r\n山田太郎,東京都\r\n"),
            (encoding_rs::WINDOWS_1251, "Имя;Город\r\nИван Петров;Москва\r\n"),
        ] {
            let Content::Text { text, note } = content_of(encoding.encode(written).0.into(), "text/csv") else {
                panic!()
            };
            assert!(text == written && note.unwrap().contains(encoding.name()), "{text}");
        }
    }

    #[test]
    fn the_bytes_decide() {
        let text = |text: &str| Content::Text { text: text.into(), note: None };
        let other = |media_type: &str| Content::Other { media_type: media_type.into() };
        for (bytes, named_type, content) in [
            (b"\xef\xbb\xbfa;b".as_slice(), "application/octet-stream", text("a;b")),
            (b"\xff\xfea\0\xe9\0", "text/csv", text("aé")),
            (b"BMW,MZ\n", "text/csv", text("BMW,MZ\n")),
            (b"", "text/plain", text("")),
            (b"It starts with %PDF-1.4", "text/plain", text("It starts with %PDF-1.4")),
            (b"<h1>Sign in</h1>", "application/pdf", text("<h1>Sign in</h1>")),
            (b"\n%PDF-1.4", "text/plain", Content::Document(b"\n%PDF-1.4".into())),
            (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "application/pdf", other("image/png")),
            (b"\x01\x02\x03\x04", "text/plain", other("application/octet-stream")),
        ] {
            assert_eq!(content_of(bytes.into(), named_type), content);
        }
    }
}
