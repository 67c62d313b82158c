//! A set of values, and texts without them.

use std::{borrow::Cow, ops::Range, sync::Arc};

use base64::prelude::*;
use serde::{Serialize, de::DeserializeOwned};

use super::{
    escapes::{move_to_escaped, unescape},
    json::{page_strings, strings, without_open_escape},
    kind::Kind,
    value_pattern::ValuePattern,
};
use crate::contract::{Error, Result};

pub const REDACTED: &str = "[redacted]";
/// The Base64 of a shorter value would turn up in other data by chance.
const MIN_BYTES_FOR_BASE64: usize = 6;

#[derive(Clone, Default)]
pub struct Redactor(Arc<[Arc<ValuePattern>]>);

impl Redactor {
    /// For the internal token, which is looked for everywhere, whatever it looks like. Its Base64 is not, since the
    /// browser's messages carry whole files that way.
    pub fn of_token(token: Option<&str>) -> Self {
        Self::of_forms(token.into_iter().flat_map(with_unescaped).map(|form| (Kind::Distinctive, form)))
    }

    pub fn of_value(value: &str) -> Self {
        let written = with_unescaped(value).map(|form| (Kind::of(&form), form));
        Self::of_forms(written.chain(in_base64(value).map(|form| (Kind::Distinctive, form))))
    }

    fn of_forms(forms: impl Iterator<Item = (Kind, String)>) -> Self {
        let sought = forms.filter(|(kind, _)| *kind != Kind::Tiny);
        Self(sought.filter_map(|(kind, form)| ValuePattern::new(&form, kind)).map(Arc::new).collect())
    }

    pub fn of_all<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Self {
        Self(parts.into_iter().flat_map(|part| part.0.iter().cloned()).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The text keeps its number of lines.
    pub fn apply<'a>(&self, text: &'a str) -> Cow<'a, str> {
        replace(text, self.places_in(text), |before| before)
    }

    /// For JSON that is not decoded first. It stays JSON, since only the insides of its strings change.
    pub fn apply_to_message<'a>(&self, json: &'a str) -> Cow<'a, str> {
        if self.places_in(json).is_empty() {
            return Cow::Borrowed(json);
        }
        let places = strings(json).flat_map(|string| {
            let from = string.start + 1;
            self.places_in(&json[from..string.end - 1]).into_iter().map(move |it| from + it.start..from + it.end)
        });
        replace(json, places.collect(), without_open_escape)
    }

    fn places_in(&self, text: &str) -> Vec<Range<usize>> {
        if self.is_empty() {
            return Vec::new();
        }
        let find = |text: &str| self.0.iter().flat_map(|sought| sought.places_in(text)).collect::<Vec<_>>();
        let mut places = unescape(text).map(|plain| find(&plain)).unwrap_or_default();
        move_to_escaped(text, &mut places);
        // What looks like an escape may be the value's own letters, as in `CORP\tanaka`.
        places.extend(find(text));
        places
    }

    /// Changes only strings that could hold a page's text, so that no value can break the structure.
    pub async fn apply_to_json(&self, json: Vec<u8>) -> Result<Vec<u8>> {
        if self.is_empty() {
            return Ok(json);
        }
        let redactor = self.clone();
        let redact = move || redactor.rewrite_strings(&String::from_utf8_lossy(&json));
        tokio::task::spawn_blocking(redact).await.map_err(Error::internal)?
    }

    /// The same, for a value that goes out as JSON.
    pub async fn apply_to<T: Serialize + DeserializeOwned>(&self, value: T) -> Result<T> {
        if self.is_empty() {
            return Ok(value);
        }
        let json = self.apply_to_json(serde_json::to_vec(&value).map_err(Error::internal)?).await?;
        serde_json::from_slice(&json).map_err(|_| Error::internal("a redaction broke a reply"))
    }

    pub async fn apply_to_error(&self, error: Error) -> Error {
        let Error { code, detail, effect, more } = error;
        let detail = self.apply(&detail).into_owned();
        Error { code, detail, effect, more: self.apply_to(more).await.unwrap_or_default() }
    }

    fn rewrite_strings(&self, json: &str) -> Result<Vec<u8>> {
        let (mut rewritten, mut copied) = (Vec::new(), 0);
        for place in page_strings(json) {
            let text: String = serde_json::from_str(&json[place.clone()]).map_err(Error::internal)?;
            if let Cow::Owned(redacted) = self.apply(&text) {
                rewritten.extend_from_slice(&json.as_bytes()[copied..place.start]);
                serde_json::to_writer(&mut rewritten, &redacted).map_err(Error::internal)?;
                copied = place.end;
            }
        }
        rewritten.extend_from_slice(&json.as_bytes()[copied..]);
        Ok(rewritten)
    }
}

fn replace<'a>(text: &'a str, mut places: Vec<Range<usize>>, trim_before: fn(&str) -> &str) -> Cow<'a, str> {
    places.sort_by_key(|place| place.start);
    let (mut redacted, mut copied) = (String::new(), 0);
    for place in places {
        if place.start >= copied {
            redacted.push_str(trim_before(&text[copied..place.start]));
            redacted.push_str(REDACTED);
        }
        // An odd backslash at the end may escape what follows it.
        let odd = text[place.clone()].bytes().rev().take_while(|byte| *byte == b'\\').count() % 2;
        let end = (place.end - odd).max(copied);
        redacted.extend(text[place.start.max(copied)..end].matches('\n'));
        copied = end;
    }
    if copied == 0 { Cow::Borrowed(text) } else { Cow::Owned(redacted + &text[copied..]) }
}

/// Where a value holds what looks like an escape, that is undone along with the text's own.
fn with_unescaped(value: &str) -> impl Iterator<Item = String> {
    [value.to_owned()].into_iter().chain(unescape(value))
}

/// A value has three forms within longer Base64, by how many bytes come before it. Each is without the characters at
/// its ends that it shares with its neighbours.
fn in_base64(value: &str) -> impl Iterator<Item = String> {
    (0..3).filter(|_| value.len() >= MIN_BYTES_FOR_BASE64).map(|before: usize| {
        let encoded = BASE64_STANDARD_NO_PAD.encode([&[0; 2][..before], value.as_bytes()].concat());
        encoded[(before * 8).div_ceil(6)..(before + value.len()) * 8 / 6].to_owned()
    })
}
