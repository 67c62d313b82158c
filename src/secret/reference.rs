//! How a caller names a value that it does not know.

use std::fmt;

use crate::contract::{Error, Result, clip, quote};

/// Such as `shop.password`.
pub struct Reference {
    pub secret: String,
    pub field: String,
}

impl Reference {
    pub fn parse(written: &str) -> Result<Self> {
        let (secret, field) = written.trim().trim_matches(['{', '}', '$']).rsplit_once('.').ok_or_else(|| {
            Error::invalid(format!("secret {} must name a secret and its field, as in shop.password.", quote(written)))
        })?;
        Ok(Self { secret: secret.trim().into(), field: field.trim().into() })
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", clip(&self.secret, 128), clip(&self.field, 128))
    }
}
