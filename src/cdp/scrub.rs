//! Repairs made to the browser's JSON before anything reads it.

/// Replaces escaped surrogates that lack their other half, which pages can hold and Rust strings cannot.
pub fn mend_surrogates(json: &mut [u8]) {
    let mut at = 0;
    while let Some(skipped) = json.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += skipped;
        match (escaped_unit(json, at), escaped_unit(json, at + 6)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => at += 12,
            (Some(0xD800..=0xDFFF), _) => json[at..at + 6].copy_from_slice(br"\ufffd"),
            _ => at += 2,
        }
    }
}

fn escaped_unit(json: &[u8], at: usize) -> Option<u16> {
    let digits = json.get(at..at + 6)?.strip_prefix(br"\u")?;
    u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mended(json: &str) -> String {
        let mut bytes = json.as_bytes().to_vec();
        mend_surrogates(&mut bytes);
        serde_json::from_slice(&bytes).unwrap()
    }

    #[test]
    fn only_lone_surrogates_are_replaced() {
        assert_eq!(mended(r#""a\ud83d""#), "a\u{fffd}");
        assert_eq!(mended(r#""\ude80\ud83d\ud83d\ude80""#), "\u{fffd}\u{fffd}🚀");
        assert_eq!(mended(r#""\\ud83d \u00e9""#), "\\ud83d é");
    }
}
