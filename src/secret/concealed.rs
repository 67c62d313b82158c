//! The values that one session keeps out of its replies and pictures.

use std::fmt;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::origins::Origins;
use crate::{
    contract::{Error, Result},
    redact::{Kind, Redactor},
};

/// Older one-time codes have long expired.
const MAX_CODES: usize = 10;
const MAX_VALUES: usize = 400;

/// Part of stored checkpoints and profiles, since a page may still show a value that its secret no longer has.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SecretValue {
    pub origins: Origins,
    pub text: String,
    pub is_code: bool,
    #[serde(default)]
    pub exposure: Exposure,
}

/// How near a value has come to the session's pages. A plain word or number that is redacted where it cannot be the
/// secret spoils that page, and tells its reader the value.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Exposure {
    Unused,
    /// The session has been to one of its origins, which may know it.
    Visited,
    /// It can have gone on to any page. Values that were stored without an exposure count as this.
    #[default]
    Typed,
}

impl SecretValue {
    pub fn is_same(&self, other: &Self) -> bool {
        self.text == other.text && self.origins == other.origins
    }
}

impl fmt::Debug for SecretValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SecretValue").finish_non_exhaustive()
    }
}

#[derive(Default)]
pub struct Concealed(Mutex<Known>);

#[derive(Default)]
struct Known {
    of_secrets: Vec<Sought>,
    /// The passwords that people have typed by hand.
    of_people: Vec<Sought>,
    revision: u64,
}

struct Sought {
    value: SecretValue,
    is_plain: bool,
    redactor: Redactor,
}

impl From<SecretValue> for Sought {
    fn from(value: SecretValue) -> Self {
        Self { is_plain: Kind::of(&value.text) == Kind::Plain, redactor: Redactor::of_value(&value.text), value }
    }
}

impl Concealed {
    pub fn add(&self, values: Vec<SecretValue>) -> Result<()> {
        let mut known = self.0.lock();
        for mut value in values {
            if let Some(same) = known.of_secrets.iter_mut().find(|it| it.value.is_same(&value)) {
                same.value.exposure = same.value.exposure.max(value.exposure);
                continue;
            }
            let is_code = |it: &Sought| it.value.is_code;
            if value.is_code
                && known.of_secrets.iter().filter(|it| is_code(it)).count() >= MAX_CODES
                && let Some(oldest) = known.of_secrets.iter().position(is_code)
            {
                known.of_secrets.remove(oldest);
            }
            if known.of_secrets.len() >= MAX_VALUES {
                return Err(Error::invalid("This session has used too many different secrets. Open a new one."));
            }
            let is_visited = |it: &Sought| it.value.origins == value.origins && it.value.exposure != Exposure::Unused;
            if known.of_secrets.iter().any(is_visited) {
                value.exposure = value.exposure.max(Exposure::Visited);
            }
            known.of_secrets.push(value.into());
            known.revision += 1;
        }
        Ok(())
    }

    pub fn set_passwords_of_people(&self, values: Vec<SecretValue>) {
        let mut known = self.0.lock();
        if !known.of_people.iter().map(|it| &it.value).eq(&values) {
            known.of_people = values.into_iter().map(Into::into).collect();
            known.revision += 1;
        }
    }

    /// `origin` is worked out only if a value still waits for its first visit.
    pub fn note_visit(&self, origin: impl FnOnce() -> Option<String>) {
        let mut known = self.0.lock();
        let values = known.of_secrets.iter_mut().map(|it| &mut it.value);
        let mut unused = values.filter(|it| it.exposure == Exposure::Unused).peekable();
        if let Some(origin) = unused.peek().and_then(|_| origin()) {
            unused.filter(|it| it.origins.include(&origin)).for_each(|it| it.exposure = Exposure::Visited);
        }
    }

    /// For text from any page that the session has had.
    pub fn redactor(&self) -> Redactor {
        self.redactor_with(|value| value.exposure == Exposure::Visited)
    }

    /// For text that is only from pages of these origins.
    pub fn redactor_at(&self, origins: &[String]) -> Redactor {
        self.redactor_with(|value| origins.iter().any(|origin| value.origins.include(origin)))
    }

    /// `may_be_there` judges the plain values that have not been typed.
    fn redactor_with(&self, may_be_there: impl Fn(&SecretValue) -> bool) -> Redactor {
        let known = self.0.lock();
        let counts = |it: &&Sought| !it.is_plain || it.value.exposure == Exposure::Typed || may_be_there(&it.value);
        Redactor::of_all(known.of_secrets.iter().chain(&known.of_people).filter(counts).map(|it| &it.redactor))
    }

    /// Grows with each change of the values, from 0 for a session without any.
    pub fn revision(&self) -> u64 {
        self.0.lock().revision
    }

    pub fn values_of_secrets(&self) -> Vec<SecretValue> {
        self.0.lock().of_secrets.iter().map(|it| it.value.clone()).collect()
    }

    pub fn passwords_of_people(&self) -> Vec<SecretValue> {
        self.0.lock().of_people.iter().map(|it| it.value.clone()).collect()
    }
}
