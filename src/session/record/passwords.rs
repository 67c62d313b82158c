//! Keeps passwords out of the record: those that were typed, and those that an address names.

use std::sync::LazyLock;

use parking_lot::Mutex;
use regex::Regex;
use tokio::time::Instant;

use crate::redact::Redactor;

const MAX_KEPT: usize = 30;
const MIN_RECOGNISED_BYTES: usize = 4;

#[derive(Default)]
pub struct Passwords(Mutex<Vec<TypedPassword>>);

struct TypedPassword {
    text: String,
    at: Instant,
    /// Made when it is first needed, since each key gives another text.
    redactor: Option<Redactor>,
}

impl Passwords {
    pub fn add(&self, text: String, is_same_field: bool) {
        let mut typed = self.0.lock();
        typed.pop_if(|last| is_same_field && text.starts_with(&last.text));
        if typed.len() == MAX_KEPT {
            typed.remove(0);
        }
        typed.push(TypedPassword { text, at: Instant::now(), redactor: None });
    }

    /// Whether a text that was sent since then went, in whole or in part, into a password.
    pub fn took(&self, sent: &str, since: Instant) -> bool {
        self.0.lock().iter().any(|it| it.at >= since && (sent.contains(&it.text) || it.text.contains(sent)))
    }

    /// Whether a text begins with one.
    pub fn is_in(&self, text: &str) -> bool {
        self.0.lock().iter().any(|it| it.text.len() >= MIN_RECOGNISED_BYTES && text.starts_with(&it.text))
    }

    pub async fn redactor(&self) -> Redactor {
        let new: Vec<_> = self.0.lock().iter().filter(|it| it.redactor.is_none()).map(|it| it.text.clone()).collect();
        for text in new {
            let compiling = tokio::task::spawn_blocking(move || (Redactor::of_value(&text), text));
            if let Ok((redactor, text)) = compiling.await {
                let redactor = redactor.unwrap_or_default();
                self.0
                    .lock()
                    .iter_mut()
                    .filter(|it| it.text == text)
                    .for_each(|it| it.redactor = Some(redactor.clone()));
            }
        }
        Redactor::of_all(self.0.lock().iter().filter_map(|it| it.redactor.as_ref()))
    }
}

/// Redacts an address's login, and the parameters that are named as passwords are. The address need not be valid.
pub fn without_passwords(address: &str) -> String {
    const LOGIN: &str = r"^(\w+://)?[^/?#]*:[^/?#]*@";
    const PARAMETER: &str = r"(?i)([?&#](?:pw|pass|[^=?&#]*(?:passw|pwd|secret|passcode)[^=?&#]*))=[^&#]*";
    static PATTERNS: LazyLock<[Option<Regex>; 2]> = LazyLock::new(|| [LOGIN, PARAMETER].map(|it| Regex::new(it).ok()));
    let [Some(login), Some(parameter)] = &*PATTERNS else { return String::new() };
    let address =
        if address.starts_with("mailto:") { address.into() } else { login.replace(address, "${1}[redacted]@") };
    parameter.replace_all(&address, "$1=[redacted]").into_owned()
}

#[cfg(test)]
mod tests {
    use super::without_passwords;

    #[test]
    fn an_address_loses_its_login_and_its_passwords() {
        for (given, kept) in [
            ("https://ada:x@shop.example/?a=1", "https://[redacted]@shop.example/?a=1"),
            ("ada:x@bad host:80/a:b@c", "[redacted]@bad host:80/a:b@c"),
            ("/in?user=ada&Password=x%26?y&next=/#pw=z", "/in?user=ada&Password=[redacted]&next=/#pw=[redacted]"),
            ("https://shop.example/password=reset?passenger=2", "https://shop.example/password=reset?passenger=2"),
        ] {
            assert_eq!(without_passwords(given), kept);
        }
    }
}
