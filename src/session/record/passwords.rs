//! Keeps passwords out of the record: those that were typed, and those that an address names.

use std::sync::{Arc, LazyLock};

use parking_lot::Mutex;
use regex::Regex;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use crate::{
    contract::StepActor,
    page::PasswordEdit,
    redact::{Kind, Redactor},
    secret::{Concealed, Exposure, Origins, SecretValue},
};

const MAX_KEPT: usize = 30;
const MIN_RECOGNISED_BYTES: usize = 4;

/// What has been typed into a session's fields for passwords and codes. An agent knows its own, so only those of
/// people are also concealed from it.
pub struct Passwords {
    concealed: Arc<Concealed>,
    state: Mutex<State>,
}

/// Part of the stored checkpoint, since the site may repeat it after a restore.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TypedPassword {
    value: SecretValue,
    is_by_person: bool,
}

struct State {
    entries: Vec<Entry>,
    /// Whose call was the latest that may send input.
    typist: StepActor,
    has_news: bool,
}

struct Entry {
    password: TypedPassword,
    /// None if it came from a checkpoint.
    edit: Option<(StepActor, Instant)>,
    /// Deleting has made it of the entry before.
    is_shortened: bool,
}

impl Entry {
    fn text(&self) -> &str {
        &self.password.value.text
    }

    fn is_tiny(&self) -> bool {
        Kind::of(self.text()) == Kind::Tiny
    }

    fn is_since(&self, since: Instant) -> bool {
        self.edit.is_some_and(|(_, at)| at >= since)
    }
}

impl State {
    fn redactable(&self) -> impl Iterator<Item = &TypedPassword> {
        self.entries.iter().filter(|it| !it.is_tiny()).map(|it| &it.password)
    }
}

impl Passwords {
    pub fn new(concealed: Arc<Concealed>, saved: &[TypedPassword]) -> Self {
        let entries = saved.iter().map(|it| Entry { password: it.clone(), edit: None, is_shortened: false }).collect();
        let passwords = Self { concealed, state: State { entries, typist: StepActor::Agent, has_news: false }.into() };
        passwords.conceal(&passwords.state.lock());
        passwords
    }

    pub fn expect_from(&self, typist: StepActor) {
        self.state.lock().typist = typist;
    }

    pub fn add(&self, PasswordEdit { text, origin, continues }: PasswordEdit) {
        let mut state = self.state.lock();
        let (typist, last) = (state.typist, state.entries.last().filter(|_| continues));
        let is_by_person = typist == StepActor::Person || last.is_some_and(|last| last.password.is_by_person);
        let is_shortened = last.is_some_and(|last| last.text().starts_with(&text));
        // Each key gives another text. Of those, the longest and the latest are enough.
        let is_outdated = |last: &mut Entry| {
            let is_own = continues && last.edit.is_some_and(|(actor, _)| actor == typist);
            is_own && (text.starts_with(last.text()) || is_shortened && last.is_shortened)
        };
        state.entries.pop_if(is_outdated);
        if state.entries.len() >= MAX_KEPT {
            let worth = |at: &usize| (!state.entries[*at].is_tiny(), state.entries[*at].password.is_by_person);
            let least = (0..state.entries.len()).min_by_key(worth).unwrap_or_default();
            state.entries.remove(least);
        }
        let origins = Origins::parse(&[origin]).unwrap_or_default();
        let value = SecretValue { origins, text, is_code: false, exposure: Exposure::Typed };
        let edit = Some((typist, Instant::now()));
        state.entries.push(Entry { password: TypedPassword { value, is_by_person }, edit, is_shortened });
        state.has_news = true;
        self.conceal(&state);
    }

    /// For the end of a person's call, during which one of the agent's may have begun. Returns whether any was typed.
    pub fn credit_to_person(&self, since: Instant) -> bool {
        let mut state = self.state.lock();
        state.entries.iter_mut().filter(|it| it.is_since(since)).for_each(|it| it.password.is_by_person = true);
        self.conceal(&state);
        state.entries.iter().any(|it| it.is_since(since))
    }

    fn conceal(&self, state: &State) {
        let of_people = state.redactable().filter(|it| it.is_by_person);
        self.concealed.set_passwords_of_people(of_people.map(|it| it.value.clone()).collect());
    }

    /// Whether a text that was sent since then went, in whole or in part, into a password.
    pub fn took(&self, sent: &str, since: Instant) -> bool {
        let is_part = |it: &Entry| sent.contains(it.text()) || it.text().contains(sent);
        self.state.lock().entries.iter().any(|it| it.is_since(since) && is_part(it))
    }

    /// Whether a text begins with one.
    pub fn is_in(&self, text: &str) -> bool {
        self.state
            .lock()
            .entries
            .iter()
            .any(|it| it.text().len() >= MIN_RECOGNISED_BYTES && text.starts_with(it.text()))
    }

    pub fn redactor(&self) -> Redactor {
        let each: Vec<_> = self.state.lock().redactable().map(|it| Redactor::of_value(&it.value.text)).collect();
        Redactor::of_all(&each)
    }

    pub fn for_checkpoint(&self) -> Vec<TypedPassword> {
        self.state.lock().redactable().cloned().collect()
    }

    /// Whether any was typed since this was last asked.
    pub fn take_news(&self) -> bool {
        std::mem::take(&mut self.state.lock().has_news)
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
    use super::*;

    fn type_keys(passwords: &Passwords, typist: StepActor, texts: &[&str], continues: bool) {
        passwords.expect_from(typist);
        for (at, text) in texts.iter().enumerate() {
            let origin = "https://shop.example".into();
            passwords.add(PasswordEdit { text: (*text).into(), origin, continues: continues || at > 0 });
        }
    }

    #[test]
    fn a_persons_password_outlasts_edits_and_the_agents_typing() {
        let concealed = Arc::new(Concealed::default());
        let passwords = Passwords::new(concealed.clone(), &[]);
        let of_people = || concealed.passwords_of_people().into_iter().map(|it| it.text).collect::<Vec<_>>();
        type_keys(&passwords, StepActor::Person, &["tea", "teap", "teapo", "teap", "tea", "teal", "teal9"], false);
        assert_eq!(of_people(), ["teapo", "teal9"]);
        type_keys(&passwords, StepActor::Agent, &["teal9x"], true);
        for number in 0..2 * MAX_KEPT {
            type_keys(&passwords, StepActor::Agent, &[&format!("own-{number}")], false);
        }
        assert_eq!(of_people(), ["teapo", "teal9", "teal9x"]);
        assert_eq!(concealed.redactor().apply("teal9 own-59"), "[redacted] own-59");
        assert_eq!(passwords.redactor().apply("teal9 own-59"), "[redacted] [redacted]");
    }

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
