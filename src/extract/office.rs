//! An office document as Markdown, with a word on what that leaves out.

use std::io::{Cursor, Read};

use anydoc::{ConvertError, Format};
use regex::bytes::Regex;
use zip::ZipArchive;

use super::report::{Refusal, Report};

/// A text is cut this far past what is wanted, so that a secret at the cut is not among what is shown.
const MARGIN_CHARS: usize = 100_000;
const MAX_PART_BYTES: u64 = 64 << 20;
/// What the library passes over in silence: how the name of a part of the archive begins, and what shows it there.
const LEFT_OUT: [(&str, &str, &str); 6] = [
    ("xl/workbook.xml", r#"state="(hidden|veryHidden)""#, "hidden sheets"),
    ("xl/worksheets/", r#"<(row|col) [^>]*hidden="(1|true)""#, "hidden rows or columns"),
    (
        "xl/worksheets/",
        r#"<c r="\w+"( s="\d+")?><f>[^<]*</f>(<v ?/>|<v></v>)?</c>"#,
        "formulas that were saved without a result",
    ),
    ("xl/comments", "<comment ", "comments"),
    ("word/comments.xml", "<w:t[ >]", "comments"),
    ("word/(header|footer)", "<w:t[ >]", "page headers or footers"),
];

pub fn read(bytes: &[u8], format: Format, wanted_chars: usize) -> Result<Report, Refusal> {
    let text = anydoc::to_markdown_bytes(bytes, format).map_err(|error| match error {
        ConvertError::Encrypted => Refusal::NeedsPassword,
        ConvertError::ResourceLimit { .. } => Refusal::TooLarge,
        _ => Refusal::Damaged,
    })?;
    let text = text.trim_end().chars().take(wanted_chars.saturating_add(MARGIN_CHARS)).collect();
    Ok(Report::Whole { text, left_out: left_out(bytes).unwrap_or_default() })
}

fn left_out(bytes: &[u8]) -> Option<Vec<String>> {
    let (mut archive, mut found) = (ZipArchive::new(Cursor::new(bytes)).ok()?, Vec::new());
    let part_count = archive.len();
    for (place, sign, what) in LEFT_OUT {
        let (place, sign) = (Regex::new(&format!("^{place}")).ok()?, Regex::new(sign).ok()?);
        let has_sign = |index| {
            let mut xml = Vec::new();
            let part = archive.by_index(index).ok().filter(|part| place.is_match(part.name_raw()));
            part.is_some_and(|part| part.take(MAX_PART_BYTES).read_to_end(&mut xml).is_ok()) && sign.is_match(&xml)
        };
        if (0..part_count).any(has_sign) {
            found.push(what.to_owned());
        }
    }
    Some(found)
}
