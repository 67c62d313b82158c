//! The latest console messages and requests of a session's tabs, frames and workers, and which action caused them.

mod console;
mod exchange;
mod gated;
mod writes;

use std::collections::VecDeque;

use chrono::Utc;
pub use console::{ConsoleLevel, ConsoleMessage};
pub use exchange::{Exchange, NetworkRequest};
pub use gated::GatedRequest;

use self::{
    exchange::{Receiver, receiver_of},
    gated::{NeededWrites, Unmatched},
    writes::Writes,
};
use super::{
    deadline::Mark,
    tab::{Cause, Source},
};
use crate::{
    cdp::{
        Event,
        events::{Request, RequestStarted},
    },
    contract::{self, Code, RequestId, TabId, clip},
    net::{Outgoing, is_read},
};

const MAX_ENTRIES: usize = 1_000;
const MAX_ACTIONS: usize = 100;
const MAX_ERROR_CHARS: usize = 300;
/// Of the bodies of requests, together.
const MAX_BODY_BYTES: usize = 1 << 20;

/// Entries without a tab come from shared workers, and show in every tab.
#[derive(Default)]
pub struct Logs {
    pub writes: Writes,
    pub needed_writes: NeededWrites,
    gated: Unmatched,
    /// How many requests the gate has refused without asking anyone.
    pub blocked_writes: u64,
    console: VecDeque<(Option<TabId>, ConsoleMessage)>,
    network: VecDeque<Exchange>,
    last_request: u64,
    /// When each of the latest actions began and ended, in milliseconds since 1970.
    actions: VecDeque<(i64, i64)>,
    /// What a page has said of the write or the exception that comes next.
    cause: Option<(TabId, Cause)>,
}

impl Logs {
    pub fn begin_action(&mut self, mark: Mark) {
        self.end_action();
        self.actions.drain(..(self.actions.len() + 1).saturating_sub(MAX_ACTIONS));
        self.actions.push_back((mark.epoch_ms, i64::MAX));
    }

    pub fn end_action(&mut self) {
        if let Some((_, end)) = self.actions.back_mut() {
            *end = Utc::now().timestamp_millis().min(*end);
        }
    }

    pub fn note_cause(&mut self, tab: TabId, cause: Cause) {
        self.cause = Some((tab, cause));
    }

    /// Returns an event if an action's own work has thrown.
    pub fn record(&mut self, source: &Source, event: &Event) -> Option<contract::Event> {
        if let Some(message) = ConsoleMessage::of(event) {
            push(&mut self.console, (source.tab, message));
        }
        match event {
            Event::Thrown(thrown) => {
                let cause = self.take_cause(source)?;
                self.action_at(cause.began).filter(|began| cause.loaded < *began)?;
                let message = thrown.exception_details.clone().message();
                return Some(contract::Event::PageError { text: clip(message.lines().next()?, MAX_ERROR_CHARS) });
            }
            Event::RequestStarted(started) => self.start(source, started),
            Event::SocketCreated(socket) => {
                self.needed_writes.note(&Outgoing::of_socket(&socket.url));
                let exchange = Exchange::of_socket(self.next_id(), source.tab, &socket.request_id, &socket.url);
                push(&mut self.network, exchange);
            }
            Event::ResponseReceived(answer) | Event::SocketAnswered(answer) => {
                self.update(&answer.request_id, |exchange| exchange.answer(&answer.response));
            }
            Event::RequestEnded(ended) => {
                let error = ended.error_text.clone().filter(|text| !text.is_empty()).or(ended.blocked_reason.clone());
                self.update(&ended.request_id, |exchange| exchange.end(ended.timestamp, error));
            }
            _ => {}
        }
        None
    }

    fn start(&mut self, source: &Source, started: &RequestStarted) {
        if let Some(redirect) = &started.redirect_response {
            self.update(&started.request_id, |hop| {
                hop.answer(redirect);
                hop.end(started.timestamp, None);
                hop.was_redirected = true;
            });
        }
        if started.request.url.starts_with("data:") {
            return;
        }
        let Request { method, url, headers, post_data, .. } = &started.request;
        self.needed_writes.note(&Outgoing { method, url, headers, body: post_data.as_deref().map(str::as_bytes) });
        let mut exchange = Exchange::new(self.next_id(), source.tab, started);
        self.writes.note_start(&exchange);
        let is_scripted = matches!(started.r#type.as_deref(), Some("XHR" | "Fetch")) && started.request.method != "GET";
        // A form, or a worker, says nothing of its cause. It belongs to the action that is under way.
        let cause = if is_scripted { self.take_cause(source) } else { None };
        let action = self.action_at(cause.map_or_else(|| Utc::now().timestamp_millis(), |cause| cause.began));
        exchange.action = action.map(|action| (action, cause.is_some_and(|cause| cause.loaded >= action)));
        if let Some(receiver) = receiver_of(started) {
            self.writes.add(&exchange, receiver);
        }
        let has_body = exchange.request_body.is_some();
        push(&mut self.network, exchange);
        if has_body {
            self.forget_old_bodies();
        }
    }

    pub fn note_gated(&mut self, request: GatedRequest) {
        self.blocked_writes += u64::from(request.is_blocked && request.approval_id.is_none());
        self.gated.add(request);
    }

    /// Puts what the gate did on the actions' writes. Returns the refused requests that are no action's write.
    pub fn match_gated(&mut self) -> Vec<GatedRequest> {
        let mut others = Vec::new();
        for request in std::mem::take(&mut self.gated.0) {
            let exchange = self.network.iter_mut().rev().find(|exchange| request.is(exchange));
            let is_of_action = exchange.is_some_and(|exchange| {
                // Only the gate knows that such a read is a write.
                if is_read(&request.method) && !self.writes.has(exchange.shown.id) {
                    self.writes.add(exchange, Receiver::OwnSite);
                }
                if request.is_blocked {
                    exchange.shown.error = Some(Code::WriteBlocked.name().into());
                }
                self.writes.note_gated(exchange.shown.id, &request)
            });
            match (is_of_action, request.approval_id) {
                (true, _) => {}
                (false, None) => others.push(request),
                (false, Some(_)) => self.gated.0.extend((!request.is_blocked).then_some(request)),
            }
        }
        others
    }

    /// Whether the gate has just refused a request for this address.
    pub fn has_blocked(&self, url: &str) -> bool {
        self.gated.0.iter().any(|request| request.is_blocked && request.url == url)
    }

    /// What its page has reported of it.
    pub fn shown_of(&self, request: &GatedRequest) -> Option<NetworkRequest> {
        self.network.iter().rev().find(|exchange| request.is(exchange)).map(|exchange| exchange.shown.clone())
    }

    fn forget_old_bodies(&mut self) {
        let mut bytes = 0;
        for exchange in self.network.iter_mut().rev() {
            bytes += exchange.request_body.as_ref().map_or(0, String::len);
            exchange.request_body.take_if(|_| bytes > MAX_BODY_BYTES);
        }
    }

    fn next_id(&mut self) -> RequestId {
        self.last_request += 1;
        RequestId(self.last_request)
    }

    fn take_cause(&mut self, source: &Source) -> Option<Cause> {
        self.cause.take_if(|(tab, _)| Some(*tab) == source.tab && source.worker_url.is_none()).map(|(_, cause)| cause)
    }

    /// When the action began that was under way then.
    fn action_at(&self, time: i64) -> Option<i64> {
        self.actions.iter().rev().find(|(began, ended)| (*began..=*ended).contains(&time)).map(|(began, _)| *began)
    }

    fn update(&mut self, browser_id: &str, change: impl FnOnce(&mut Exchange)) {
        if let Some(exchange) = self.network.iter_mut().rev().find(|exchange| exchange.browser_id == browser_id) {
            change(exchange);
            self.writes.note_progress(exchange);
        }
    }

    /// The latest `limit` messages that `is_wanted` accepts, oldest first.
    pub fn console(
        &self,
        tab: TabId,
        limit: usize,
        is_wanted: impl Fn(&ConsoleMessage) -> bool,
    ) -> Vec<ConsoleMessage> {
        latest(self.console.iter().map(|(owner, message)| (*owner, message)), tab, limit, is_wanted)
    }

    pub fn network(
        &self,
        tab: TabId,
        limit: usize,
        is_wanted: impl Fn(&NetworkRequest) -> bool,
    ) -> Vec<NetworkRequest> {
        latest(self.network.iter().map(|exchange| (exchange.tab, &exchange.shown)), tab, limit, is_wanted)
    }

    pub fn exchange(&self, id: RequestId) -> Option<Exchange> {
        self.network.iter().find(|exchange| exchange.shown.id == id).cloned()
    }

    pub fn clear_console(&mut self, tab: TabId) {
        self.console.retain(|(owner, _)| owner.is_some_and(|owner| owner != tab));
    }
}

fn push<T>(entries: &mut VecDeque<T>, entry: T) {
    if entries.len() == MAX_ENTRIES {
        entries.pop_front();
    }
    entries.push_back(entry);
}

fn latest<'a, T: Clone + 'a>(
    entries: impl DoubleEndedIterator<Item = (Option<TabId>, &'a T)>,
    tab: TabId,
    limit: usize,
    is_wanted: impl Fn(&T) -> bool,
) -> Vec<T> {
    let own = entries.rev().filter(|(owner, entry)| owner.is_none_or(|owner| owner == tab) && is_wanted(entry));
    let mut found: Vec<T> = own.take(limit).map(|(_, entry)| entry.clone()).collect();
    found.reverse();
    found
}
