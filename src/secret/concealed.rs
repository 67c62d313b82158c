//! The values that one session keeps out of its replies and pictures.

use std::fmt;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::origins::Origins;
use crate::{
    contract::{Error, Result},
    redact::Redactor,
};

/// Older one-time codes have long expired.
const MAX_CODES: usize = 10;
const MAX_VALUES: usize = 400;

/// Part of the stored checkpoint, since a page may still show a value that its secret no longer has.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SecretValue {
    pub origins: Origins,
    pub text: String,
    pub is_code: bool,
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
    values: Vec<(SecretValue, Redactor)>,
    all: Redactor,
    revision: u64,
}

impl Concealed {
    pub async fn add(&self, mut values: Vec<SecretValue>) -> Result<()> {
        values.retain(|value| self.0.lock().values.iter().all(|(known, _)| known != value));
        if values.is_empty() {
            return Ok(());
        }
        let compile = |value: SecretValue| Redactor::of_value(&value.text).map(|redactor| (value, redactor));
        let compiled = tokio::task::spawn_blocking(move || values.into_iter().map(compile).collect()).await;
        // The compiler's own message could quote the value.
        let compiled: Result<Vec<_>, _> = compiled.map_err(Error::internal)?;
        let compiled = compiled.map_err(|_| Error::invalid("A value has too many signs to be redacted."))?;

        let mut known = self.0.lock();
        if known.values.len() + compiled.len() > MAX_VALUES {
            return Err(Error::invalid("This session has used too many different secrets. Open a new one."));
        }
        known.values.extend(compiled);
        let mut surplus = known.values.iter().filter(|(value, _)| value.is_code).count().saturating_sub(MAX_CODES);
        known.values.retain(|(value, _)| {
            let is_dropped = value.is_code && surplus > 0;
            surplus -= usize::from(is_dropped);
            !is_dropped
        });
        known.all = Redactor::of_all(known.values.iter().map(|(_, redactor)| redactor));
        known.revision += 1;
        Ok(())
    }

    pub fn redactor(&self) -> Redactor {
        self.0.lock().all.clone()
    }

    /// Grows with each change, from 0 for a session without secrets.
    pub fn revision(&self) -> u64 {
        self.0.lock().revision
    }

    pub fn values(&self) -> Vec<SecretValue> {
        self.0.lock().values.iter().map(|(value, _)| value.clone()).collect()
    }
}
