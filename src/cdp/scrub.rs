//! Repairs made to the browser's JSON before anything reads it.

use std::borrow::Cow;

use aho_corasick::{AhoCorasick, MatchKind};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

const REDACTED: &str = "[redacted]";
/// Less of the secret than this, beside a cut, is indistinguishable from ordinary text.
const SHORTEST_PART: usize = 4;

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

/// Removes a secret from what the browser sends, so that no layer above can return or store it.
#[derive(Clone, Default)]
pub struct Redactor(Option<AhoCorasick>);

impl Redactor {
    /// `secret` is visible ASCII. Text cut in the page ends in an ellipsis, so parts beside one go as well.
    pub fn new(secret: &str) -> Result<Self, aho_corasick::BuildError> {
        const URL_RESERVED: &percent_encoding::AsciiSet =
            &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
        let mut patterns = vec![secret.to_owned(), utf8_percent_encode(secret, URL_RESERVED).to_string()];
        for length in SHORTEST_PART..secret.len() {
            for ellipsis in ["…", r"\u2026"] {
                patterns.push(format!("{}{ellipsis}", &secret[..length]));
                patterns.push(format!("{ellipsis}{}", &secret[secret.len() - length..]));
            }
        }
        Ok(Self(Some(AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(patterns)?)))
    }

    pub fn apply<'a>(&self, json: &'a str) -> Cow<'a, str> {
        let Some(patterns) = self.0.as_ref().filter(|patterns| patterns.is_match(json)) else {
            return Cow::Borrowed(json);
        };
        let mut redacted = String::with_capacity(json.len());
        patterns.replace_all_with(json, &mut redacted, |_, _, out| {
            out.push_str(REDACTED);
            true
        });
        Cow::Owned(redacted)
    }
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

    #[test]
    fn the_secret_goes_whole_encoded_or_cut() {
        let redactor = Redactor::new("s3cret+value").unwrap();
        assert_eq!(redactor.apply("a s3cret+value b"), "a [redacted] b");
        assert_eq!(redactor.apply("?t=s3cret%2Bvalue"), "?t=[redacted]");
        assert_eq!(redactor.apply(r"xxs3cret+v\u2026"), "xx[redacted]");
        assert_eq!(redactor.apply("s3cret value"), "s3cret value");
    }
}
