//! A set of values, and texts without them.

use std::{borrow::Cow, sync::Arc};

use serde::{Serialize, de::DeserializeOwned};

use super::{
    json::{page_strings, without_open_escape},
    value_pattern::{Kind, REDACTED, ValuePattern},
};
use crate::contract::{Error, Result};

#[derive(Clone, Default)]
pub struct Redactor(Arc<[ValuePattern]>);

impl Redactor {
    /// For the internal token, which is looked for everywhere, whatever it looks like.
    pub fn of_token(token: Option<&str>) -> Result<Self, regex::Error> {
        token.iter().map(|token| ValuePattern::new(token, Kind::Distinctive)).collect::<Result<_, _>>().map(Self)
    }

    /// This takes milliseconds, and more for a long value.
    pub fn of_value(value: &str) -> Result<Self, regex::Error> {
        let kind = Some(Kind::of(value)).filter(|kind| *kind != Kind::Tiny);
        kind.iter().map(|kind| ValuePattern::new(value, *kind)).collect::<Result<_, _>>().map(Self)
    }

    pub fn of_all<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Self {
        Self(parts.into_iter().flat_map(|part| part.0.iter().cloned()).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The text keeps its number of lines.
    pub fn apply<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.replace(text, |before| before)
    }

    /// For JSON that is not decoded first. It stays JSON, as long as the values are only in its strings.
    pub fn apply_to_message<'a>(&self, json: &'a str) -> Cow<'a, str> {
        self.replace(json, without_open_escape)
    }

    fn replace<'a>(&self, text: &'a str, trim_before: fn(&str) -> &str) -> Cow<'a, str> {
        let mut places: Vec<_> = self.0.iter().flat_map(|sought| sought.places_in(text)).collect();
        places.sort_by_key(|place| place.start);
        let (mut redacted, mut copied) = (String::new(), 0);
        for place in places {
            if place.start >= copied {
                redacted.push_str(trim_before(&text[copied..place.start]));
                redacted.push_str(REDACTED);
            }
            let end = place.end.max(copied);
            redacted.extend(text[place.start.max(copied)..end].matches('\n'));
            copied = end;
        }
        if copied == 0 { Cow::Borrowed(text) } else { Cow::Owned(redacted + &text[copied..]) }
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
