//! Removes a secret from what the browser sends, so that no layer above can return or store it.
//!
//! By then the secret may have been escaped for JSON, Markdown, a URL or a file name, and cut at an ellipsis.

use std::borrow::Cow;

use aho_corasick::{AhoCorasick, BuildError, MatchKind};

const REDACTED: &str = "[redacted]";
const ELLIPSES: [&str; 2] = ["…", r"\u2026"];
/// Less of the secret than this, beside a cut, is indistinguishable from ordinary text.
const SHORTEST_PART: usize = 4;
/// Each layer of escaping doubles them.
const MAX_BACKSLASHES: usize = 16;

#[derive(Clone, Default)]
pub struct Redactor {
    /// Without its backslashes, which cannot be told from those that escaping adds.
    secret: Vec<u8>,
    /// Whatever the secret or a part of it can start with.
    beginnings: Option<AhoCorasick>,
}

impl Redactor {
    /// `secret` is printable ASCII.
    pub fn new(secret: &str) -> Result<Self, BuildError> {
        let secret: Vec<u8> = secret.bytes().filter(|byte| *byte != b'\\').collect();
        let Some(&first) = secret.first() else { return Ok(Self::default()) };
        let mut beginnings = vec![vec![first]];
        if !first.is_ascii_alphanumeric() {
            beginnings.extend([b"%".into(), b"_".into()]);
        }
        beginnings.extend(ELLIPSES.map(Vec::from));
        let beginnings = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(beginnings)?;
        Ok(Self { secret, beginnings: Some(beginnings) })
    }

    pub fn apply<'a>(&self, json: &'a str) -> Cow<'a, str> {
        let (mut redacted, mut copied) = (String::new(), 0);
        for found in self.beginnings.iter().flat_map(|beginnings| beginnings.find_iter(json)) {
            let length = (found.start() >= copied).then(|| self.length_at(&json.as_bytes()[found.start()..])).flatten();
            if let Some(length) = length {
                redacted.push_str(without_open_escape(&json[copied..found.start()]));
                redacted.push_str(REDACTED);
                copied = found.start() + length;
            }
        }
        if copied == 0 { Cow::Borrowed(json) } else { Cow::Owned(redacted + &json[copied..]) }
    }

    /// How much of the text's start is the secret, its head before a cut, or its tail after one.
    fn length_at(&self, text: &[u8]) -> Option<usize> {
        if let Some(cut) = ellipsis_at(text) {
            let mut tails = (1..=self.secret.len().saturating_sub(SHORTEST_PART)).map(|from| &self.secret[from..]);
            return tails.find_map(|tail| match common_start(&text[cut..], tail) {
                (length, matched) if matched == tail.len() => Some(cut + length),
                _ => None,
            });
        }
        match common_start(text, &self.secret) {
            (length, matched) if matched == self.secret.len() => Some(length),
            (length, SHORTEST_PART..) => {
                let mut ends = (length..=length + backslashes_at(&text[length..])).rev();
                // The ellipsis stays, since the secret's tail may follow it.
                ends.find(|&end| ellipsis_at(&text[end..]).is_some())
            }
            _ => None,
        }
    }
}

fn ellipsis_at(text: &[u8]) -> Option<usize> {
    ELLIPSES.iter().find(|ellipsis| text.starts_with(ellipsis.as_bytes())).map(|ellipsis| ellipsis.len())
}

/// The length of the text that spells the start of `secret`, and the length of that start.
fn common_start(text: &[u8], secret: &[u8]) -> (usize, usize) {
    let mut length = 0;
    for (matched, &byte) in secret.iter().enumerate() {
        let at = length + backslashes_at(&text[length..]);
        let is_cut = ellipsis_at(&text[at.saturating_sub(1).max(length)..]).is_some();
        let is_punctuation = !byte.is_ascii_alphanumeric();
        length = match text[at..] {
            _ if is_cut => return (length, matched),
            ref rest if is_punctuation && is_percent_encoded(rest, byte) => at + 3,
            [found, ..] if found == byte => at + 1,
            [b'+', ..] if byte == b' ' => at + 1,
            // The browser writes `_` for what a file's name cannot hold, a backslash included.
            [b'_', ..] if is_punctuation => at + 1,
            [b'_', next, ..] if next == byte && matched > 0 => at + 2,
            _ => return (length, matched),
        };
    }
    (length, secret.len())
}

fn backslashes_at(text: &[u8]) -> usize {
    let mut length = 0;
    while length < MAX_BACKSLASHES {
        match &text[length..] {
            [b'\\', ..] => length += 1,
            rest if is_percent_encoded(rest, b'\\') => length += 3,
            _ => break,
        }
    }
    length
}

fn is_percent_encoded(text: &[u8], byte: u8) -> bool {
    let mut decoded = [0];
    matches!(text, [b'%', high, low, ..] if hex::decode_to_slice([*high, *low], &mut decoded).is_ok())
        && decoded == [byte]
}

/// A match can start inside an escape, whose first half must go too for the rest to be JSON.
fn without_open_escape(json: &str) -> &str {
    let before_digits = json.trim_end_matches(|it: char| it.is_ascii_hexdigit());
    let unfinished = before_digits.strip_suffix('u').filter(|_| json.len() - before_digits.len() < 4).unwrap_or(json);
    let is_open = (unfinished.len() - unfinished.trim_end_matches('\\').len()) % 2 == 1;
    if is_open { &unfinished[..unfinished.len() - 1] } else { json }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn redacted(secret: &str, json: &str) -> String {
        Redactor::new(secret).unwrap().apply(json).into_owned()
    }

    #[test]
    fn the_secret_goes_whole_escaped_or_cut() {
        for (secret, json, expected) in [
            ("s3cret+value", "a s3cret+value b", "a [redacted] b"),
            ("s3cret+value/", "?t=s3cret%2bvalue/&", "?t=[redacted]&"),
            ("s3cret+value", r"xxs3cret+v\u2026", r"xx[redacted]\u2026"),
            ("s3cret+value", "x…t+value s3c… s3cret value", "x[redacted] s3c… s3cret value"),
            ("s3cret+value", r"s3cret\u2026value", "[redacted][redacted]"),
            ("*a|b c", r"\\*a\\|b+c %2Aa%7Cb%20c", r"\\[redacted] [redacted]"),
            (r#""a\b""#, r#""\"a\\b\"" %22a%5Cb%22"#, r#""[redacted]" [redacted]"#),
            (r"a/b\c|d", "a_b_c_d.txt", "[redacted].txt"),
            ("0-secret", r"\u2026secret", "[redacted]"),
            ("nice-one", r"\nice-one", "[redacted]"),
            ("00e9-secret", r"a\u00e9-secret", "a[redacted]"),
        ] {
            assert_eq!(redacted(secret, json), expected, "{secret}");
        }
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn json_stays_json_and_loses_the_secret(secret in "[!-~]{12,20}", around in r#"[\\"%un0é…\n]{0,6}"#) {
            let quoted = serde_json::json!(secret).to_string();
            let json = serde_json::json!([format!("{around}{secret}{around}"), quoted]).to_string();
            let texts: [String; 2] = serde_json::from_str(&redacted(&secret, &json)).unwrap();
            prop_assert!(texts.iter().all(|text| text.contains(REDACTED) && !text.contains(&secret[2..10])));
        }
    }
}
