//! Answers HTTP authentication for the origins that the caller gave a login for.

use std::collections::VecDeque;

use url::Url;

use crate::{
    cdp::{
        Channel,
        commands::{ChallengeAnswer, ContinueWithAuth},
        events::AuthRequired,
    },
    net::Login,
};

const MAX_LOGINS: usize = 20;
const MAX_ANSWERED: usize = 1_000;

#[derive(Default)]
pub struct Logins {
    /// The latest last.
    entries: Vec<Entry>,
    /// A request that is challenged a second time had the wrong password.
    answered: VecDeque<String>,
}

struct Entry {
    login: Login,
    /// The browser has answered a Basic challenge for this origin, and remembers with what.
    is_remembered: bool,
    /// It remembers an earlier login, which the server would go on accepting without a challenge.
    overrides_browser: bool,
}

impl Logins {
    pub fn add(&mut self, login: Login) {
        let earlier = self.entries.extract_if(.., |entry| entry.login.origin == login.origin).last();
        let is_remembered = earlier.as_ref().is_some_and(|earlier| earlier.is_remembered);
        let overrides_browser = is_remembered && earlier.is_some_and(|it| it.overrides_browser || it.login != login);
        self.entries.push(Entry { login, is_remembered, overrides_browser });
        self.entries.drain(..self.entries.len().saturating_sub(MAX_LOGINS));
    }

    pub fn all(&self) -> Vec<Login> {
        self.entries.iter().map(|entry| entry.login.clone()).collect()
    }

    pub(super) fn origins(&self) -> impl Iterator<Item = &String> {
        self.entries.iter().map(|entry| &entry.login.origin)
    }

    /// The `Authorization` for a request to which the browser would add an earlier login.
    pub(super) fn overriding(&mut self, url: &str) -> Option<String> {
        self.entry_for(url).filter(|entry| entry.overrides_browser).map(|entry| entry.login.basic_authorization())
    }

    pub(super) fn answer(&mut self, channel: &Channel, AuthRequired { request_id, auth_challenge }: AuthRequired) {
        let may_answer = auth_challenge.source.as_deref() != Some("Proxy") && !self.answered.contains(&request_id);
        let auth_challenge_response = match self.entry_for(&auth_challenge.origin).filter(|_| may_answer) {
            Some(Entry { login, is_remembered, .. }) => {
                *is_remembered |= auth_challenge.scheme.eq_ignore_ascii_case("basic");
                ChallengeAnswer::ProvideCredentials {
                    username: login.username.clone(),
                    password: login.password.clone(),
                }
            }
            None => ChallengeAnswer::CancelAuth,
        };
        self.answered.truncate(MAX_ANSWERED);
        self.answered.push_front(request_id.clone());
        channel.send(ContinueWithAuth { request_id, auth_challenge_response });
    }

    fn entry_for(&mut self, url: &str) -> Option<&mut Entry> {
        let origin = Url::parse(url).ok()?.origin().ascii_serialization();
        self.entries.iter_mut().find(|entry| entry.login.origin == origin)
    }
}
