//! The writes that actions caused, and which of them the caller and the timeline have been told of.

use std::collections::VecDeque;

use uuid::Uuid;

use super::{
    exchange::{Exchange, Receiver},
    gated::GatedRequest,
};
use crate::contract::{Code, RequestId, TabId, Write, clip};

const MAX_WRITES: usize = 200;
const MAX_COMPARED_BYTES: usize = 8 << 10;
const MAX_URL_CHARS: usize = 500;
/// Chromium's name for a request that its page gave up.
const ABORTED: &str = "net::ERR_ABORTED";

struct Entry {
    write: Write,
    tab: TabId,
    browser_id: String,
    /// Its address and its body, if that is known and short.
    content: Option<String>,
    /// When the action that caused it began, in milliseconds since 1970.
    action: i64,
    /// Its failure is the action's: it went to the page's own site, and not from a page that was only loading.
    counts: bool,
    /// Its tab has asked for another page or for the same address since.
    is_overtaken: bool,
    /// As of the latest reply and the latest step that had it.
    told: Option<Write>,
    recorded: Option<Write>,
}

#[derive(Default)]
pub struct Writes(VecDeque<Entry>);

impl Entry {
    fn has_failed(&self) -> bool {
        match self.write.status {
            Some(status) => status >= 400,
            // A page gives up a search that has been typed over, and all its requests when it is left.
            None => self.write.error.as_ref().is_some_and(|error| error != ABORTED || !self.is_overtaken),
        }
    }

    fn is_at(&self, method: &str, url: &str) -> bool {
        self.write.method == method && self.write.url.split('?').next() == url.split('?').next()
    }
}

impl Writes {
    /// Does nothing unless an action caused it.
    pub(super) fn add(&mut self, exchange: &Exchange, receiver: Receiver) {
        let (Some(tab), Some((action, is_loading))) = (exchange.tab, exchange.action) else { return };
        let Exchange { shown, browser_id, request_body, .. } = exchange;
        let (method, url) = (shown.method.clone(), clip(&shown.url, MAX_URL_CHARS));
        let body = request_body.as_deref().or((!exchange.has_request_body).then_some(""));
        let content = body.filter(|it| it.len() <= MAX_COMPARED_BYTES).map(|body| format!("{} {body}", shown.url));
        self.0.drain(..(self.0.len() + 1).saturating_sub(MAX_WRITES));
        self.0.push_back(Entry {
            write: Write { id: shown.id, method, url, status: shown.status, error: None, approval_id: None },
            tab,
            browser_id: browser_id.clone(),
            content,
            action,
            counts: receiver == Receiver::OwnSite && !is_loading,
            is_overtaken: false,
            told: None,
            recorded: None,
        });
    }

    /// For each request of any kind, before it is added.
    pub(super) fn note_start(&mut self, Exchange { tab, shown, .. }: &Exchange) {
        for entry in self.0.iter_mut().filter(|entry| Some(entry.tab) == *tab) {
            entry.is_overtaken |= shown.kind == "document" || entry.is_at(&shown.method, &shown.url);
        }
    }

    pub(super) fn note_progress(&mut self, Exchange { shown, .. }: &Exchange) {
        if let Some(Entry { write, .. }) = self.0.iter_mut().rev().find(|entry| entry.write.id == shown.id) {
            write.status = shown.status;
            // An answer that the page does not read to its end has still come.
            if shown.status.is_none() && !write.is_blocked() {
                write.error.clone_from(&shown.error);
            }
        }
    }

    pub(super) fn has(&self, id: RequestId) -> bool {
        self.0.iter().any(|entry| entry.write.id == id)
    }

    pub fn has_approval(&self, id: Uuid) -> bool {
        self.0.iter().any(|entry| entry.write.approval_id == Some(id))
    }

    /// Returns whether it is among them.
    pub(super) fn note_gated(&mut self, id: RequestId, gated: &GatedRequest) -> bool {
        let Some(Entry { write, .. }) = self.0.iter_mut().find(|entry| entry.write.id == id) else { return false };
        write.approval_id = gated.approval_id;
        if gated.is_blocked {
            write.error = Some(Code::WriteBlocked.name().into());
        }
        true
    }

    /// The refusals that nobody has been told of, each with its tab and the browser's id for it.
    pub fn new_refusals(&self) -> Vec<(RequestId, TabId, String)> {
        let new = self.0.iter().filter(|it| it.write.status >= Some(400) && it.write.error.is_none());
        new.map(|it| (it.write.id, it.tab, it.browser_id.clone())).collect()
    }

    pub fn explain(&mut self, id: RequestId, text: String) {
        if let Some(entry) = self.0.iter_mut().find(|entry| entry.write.id == id) {
            entry.write.error = Some(text);
        }
    }

    /// Those of the action that began then, and the first whose failure stands.
    pub fn tell_of_action(&mut self, action: i64) -> (Vec<Write>, Option<Write>) {
        let is_own = |entry: &Entry| entry.action == action && entry.told.as_ref() != Some(&entry.write);
        let failed = (0..self.0.len()).find(|at| is_own(&self.0[*at]) && self.failure_stands(*at));
        let failed = failed.map(|at| self.0[at].write.clone());
        let own = self.0.iter_mut().filter(|entry| is_own(entry));
        (own.map(|entry| entry.told.insert(entry.write.clone()).clone()).collect(), failed)
    }

    /// Those that have failed since the reply to their action.
    pub fn tell_late_failures(&mut self) -> Vec<Write> {
        let is_news =
            |entry: &Entry| entry.told.as_ref().is_none_or(|told| told.status.is_none() && told.error.is_none());
        let late: Vec<_> = (0..self.0.len()).filter(|at| is_news(&self.0[*at]) && self.failure_stands(*at)).collect();
        let mut tell = |at: usize| {
            let entry = &mut self.0[at];
            entry.told.insert(entry.write.clone()).clone()
        };
        late.into_iter().map(&mut tell).collect()
    }

    /// Those that went to the page's own site, of the actions that began then or later.
    pub fn own_since(&self, action: i64) -> Vec<Write> {
        let own = self.0.iter().filter(|entry| entry.counts && entry.action >= action && !entry.write.is_blocked());
        own.map(|entry| entry.write.clone()).collect()
    }

    /// Those to the page's own site that have had no answer yet, and may still get one.
    pub fn under_way(&self) -> Vec<Write> {
        let writes = self.0.iter().filter(|entry| entry.counts && !entry.is_overtaken).map(|entry| &entry.write);
        writes.filter(|write| write.status.is_none() && write.error.is_none()).cloned().collect()
    }

    /// Those that no step has yet as they are now.
    pub fn record(&mut self) -> Vec<Write> {
        let new = self.0.iter_mut().filter(|entry| entry.recorded.as_ref() != Some(&entry.write));
        new.map(|entry| entry.recorded.insert(entry.write.clone()).clone()).collect()
    }

    /// A page may send the same again, as after it has renewed its login, or check each key of a text with its server.
    fn failure_stands(&self, at: usize) -> bool {
        let entry = &self.0[at];
        let makes_good = |later: &Entry| {
            later.is_at(&entry.write.method, &entry.write.url)
                && entry
                    .content
                    .as_ref()
                    .zip(later.content.as_ref())
                    .is_some_and(|(first, second)| grew_into(first, second))
                && later.write.status.is_some_and(|status| status < 400)
        };
        entry.counts && entry.has_failed() && !self.0.iter().skip(at + 1).any(makes_good)
    }
}

/// Whether the second text is the first, perhaps with more put in at one place.
fn grew_into(first: &str, second: &str) -> bool {
    let same_start = first.bytes().zip(second.bytes()).take_while(|(one, other)| one == other).count();
    second.as_bytes()[same_start..].ends_with(&first.as_bytes()[same_start..])
}

#[cfg(test)]
mod tests {
    use super::grew_into;

    #[test]
    fn only_the_same_request_or_one_with_more_keys_makes_a_refusal_good() {
        assert!(
            grew_into(r#"{"name":"ad"}"#, r#"{"name":"ad"}"#) && grew_into(r#"{"name":"ad"}"#, r#"{"name":"ada"}"#)
        );
        assert!(!grew_into(r#"{"tag":"green"}"#, r#"{"tag":"black"}"#) && !grew_into("name=ada", "name=ad"));
    }
}
