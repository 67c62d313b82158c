//! One secret. No type here that holds a value is `Debug`.

use std::{
    collections::BTreeMap,
    time::{Duration, SystemTime},
};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    concealed::{Exposure, SecretValue},
    origins::Origins,
    reference::Reference,
    totp::Totp,
};
use crate::contract::{Error, Result, quote};

const TOTP_FIELD: &str = "totp";
const MAX_FIELDS: usize = 20;
const MAX_VALUE_CHARS: usize = 1_000;
const MAX_SECRET_CHARS: usize = 4_000;
const MAX_NAME_CHARS: usize = 128;

/// This is a stored format: add fields with defaults, and change none.
#[derive(Serialize, Deserialize)]
pub struct Secret {
    origins: Origins,
    fields: BTreeMap<String, String>,
    totp: Option<Totp>,
}

/// A secret, without its values.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct SecretInfo {
    pub name: String,
    /// Where it may be typed.
    pub origins: Vec<String>,
    /// Their names. `totp` stands for the current one-time code.
    pub fields: Vec<String>,
}

/// One field of a secret, on its way to a page.
pub struct SecretField {
    pub origins: Origins,
    source: Source,
}

enum Source {
    Fixed(String),
    Code(Totp),
}

impl Secret {
    pub fn new(origins: &[String], fields: BTreeMap<String, String>, totp: Option<&str>) -> Result<Self> {
        let totp = totp.filter(|it| !it.trim().is_empty()).map(Totp::parse).transpose()?;
        if fields.is_empty() && totp.is_none() {
            return Err(Error::invalid("Give fields, totp or both."));
        }
        if fields.len() > MAX_FIELDS || fields.values().flat_map(|it| it.chars()).count() > MAX_SECRET_CHARS {
            let limits = format!("at most {MAX_FIELDS} fields, with {MAX_SECRET_CHARS} characters in all");
            return Err(Error::invalid(format!("A secret has {limits}.")));
        }
        let fields = fields.into_iter().map(|(name, value)| checked_field(&name, value)).collect::<Result<_>>()?;
        Ok(Self { origins: Origins::parse(origins)?, fields, totp })
    }

    pub fn info(&self, name: &str) -> SecretInfo {
        let fields = self.fields.keys().cloned().chain(self.totp.as_ref().map(|_| TOTP_FIELD.into())).collect();
        SecretInfo { name: name.into(), origins: self.origins.list(), fields }
    }

    pub fn values(&self) -> Vec<SecretValue> {
        let texts = self.fields.values().chain(self.totp.as_ref().map(|totp| &totp.key));
        texts
            .map(|text| SecretValue {
                origins: self.origins.clone(),
                text: text.clone(),
                is_code: false,
                exposure: Exposure::Unused,
            })
            .collect()
    }

    pub fn field(&self, Reference { secret, field }: &Reference) -> Result<SecretField> {
        let named = self.fields.get_key_value(field);
        let named = named.or_else(|| self.fields.iter().find(|(name, _)| name.eq_ignore_ascii_case(field)));
        let source = match (named, &self.totp) {
            (Some((_, value)), _) => Source::Fixed(value.clone()),
            (None, Some(totp)) if field.eq_ignore_ascii_case(TOTP_FIELD) => Source::Code(totp.clone()),
            _ => {
                let known = self.info(secret).fields.join(", ");
                return Err(Error::invalid(format!("The secret {secret} has no {}. It has: {known}.", quote(field))));
            }
        };
        Ok(SecretField { origins: self.origins.clone(), source })
    }
}

impl SecretField {
    /// How long to wait before asking for the value, so that a one-time code is not about to expire.
    pub fn wait(&self) -> Duration {
        if let Source::Code(totp) = &self.source { totp.wait_at(now()) } else { Duration::ZERO }
    }

    pub fn value(&self) -> Result<SecretValue> {
        let (text, is_code) = match &self.source {
            Source::Fixed(text) => (text.clone(), false),
            Source::Code(totp) => (totp.code_at(now())?, true),
        };
        Ok(SecretValue { origins: self.origins.clone(), text, is_code, exposure: Exposure::Typed })
    }
}

fn now() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

pub fn check_name(name: &str) -> Result<()> {
    if is_name(name, "-_.@") {
        return Ok(());
    }
    Err(Error::invalid(format!("A secret's name is 1 to {MAX_NAME_CHARS} letters, digits, or any of - _ . @")))
}

fn is_name(name: &str, signs: &str) -> bool {
    (1..=MAX_NAME_CHARS).contains(&name.chars().count())
        && name.chars().all(|it| it.is_alphanumeric() || signs.contains(it))
}

fn checked_field(name: &str, value: String) -> Result<(String, String)> {
    let name = name.trim();
    let cause = match value.chars().count() {
        _ if !is_name(name, "-_") => "needs a name of letters, digits, - and _".to_owned(),
        _ if name.eq_ignore_ascii_case(TOTP_FIELD) => "belongs beside fields, not in it".into(),
        _ if value.trim().is_empty() => "is empty".into(),
        _ if value.contains(char::is_control) => "holds a line break or another control character".into(),
        length if length > MAX_VALUE_CHARS => format!("is longer than {MAX_VALUE_CHARS} characters"),
        _ => return Ok((name.into(), value)),
    };
    Err(Error::invalid(format!("fields: {} {cause}.", quote(name))))
}
