//! The latest console messages and requests of a session's tabs, frames and workers.

use std::collections::VecDeque;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::tab::Source;
use crate::{
    cdp::{Event, commands::RemoteObject},
    contract::{TabId, clip},
};

const MAX_ENTRIES: usize = 1_000;
const MAX_TEXT_CHARS: usize = 2_000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum ConsoleLevel {
    Debug,
    Log,
    Info,
    #[serde(alias = "warn")]
    Warning,
    Error,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct ConsoleMessage {
    pub level: ConsoleLevel,
    pub text: String,
    pub at: DateTime<Utc>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct NetworkRequest {
    pub method: String,
    pub url: String,
    /// Null until a reply comes.
    pub status: Option<u16>,
    /// Such as document, script, fetch, xhr or websocket.
    #[serde(rename = "type")]
    pub kind: String,
    /// Null until the request ends.
    pub duration_ms: Option<u64>,
    pub error: Option<String>,
}

struct Exchange {
    id: String,
    started: f64,
    shown: NetworkRequest,
}

/// Entries without a tab come from shared workers, and show in every tab.
#[derive(Default)]
pub struct Logs {
    console: VecDeque<(Option<TabId>, ConsoleMessage)>,
    network: VecDeque<(Option<TabId>, Exchange)>,
}

impl Logs {
    pub fn record(&mut self, source: &Source, event: &Event) {
        match event {
            Event::Logged(logged) => {
                let level = match logged.r#type.as_str() {
                    "debug" => ConsoleLevel::Debug,
                    "info" => ConsoleLevel::Info,
                    "warning" => ConsoleLevel::Warning,
                    "error" | "assert" => ConsoleLevel::Error,
                    _ => ConsoleLevel::Log,
                };
                self.log(source, level, &format_message(&logged.args));
            }
            Event::Thrown(thrown) => {
                self.log(
                    source,
                    ConsoleLevel::Error,
                    &format!("Uncaught {}", thrown.exception_details.clone().message()),
                );
            }
            Event::RequestStarted(started) => {
                if let Some(redirect) = &started.redirect_response {
                    self.update(&started.request_id, |hop| hop.end(started.timestamp).status = Some(redirect.status));
                }
                let kind = started.r#type.as_deref().unwrap_or("other").to_lowercase();
                let request = &started.request;
                if !request.url.starts_with("data:") {
                    self.add(source, &started.request_id, started.timestamp, &request.method, &request.url, kind);
                }
            }
            Event::SocketCreated(socket) => {
                self.add(source, &socket.request_id, 0.0, "GET", &socket.url, "websocket".into())
            }
            Event::ResponseReceived(answer) | Event::SocketAnswered(answer) => {
                self.update(&answer.request_id, |exchange| exchange.shown.status = Some(answer.response.status));
            }
            Event::RequestEnded(ended) => {
                let error = ended.error_text.clone().filter(|text| !text.is_empty()).or(ended.blocked_reason.clone());
                self.update(&ended.request_id, |exchange| exchange.end(ended.timestamp).error = error);
            }
            _ => {}
        }
    }

    fn log(&mut self, source: &Source, level: ConsoleLevel, text: &str) {
        push(
            &mut self.console,
            (source.tab, ConsoleMessage { level, text: clip(text, MAX_TEXT_CHARS), at: Utc::now() }),
        );
    }

    fn add(&mut self, source: &Source, id: &str, started: f64, method: &str, url: &str, kind: String) {
        let (method, url) = (clip(method, 20), clip(url, MAX_TEXT_CHARS));
        let shown = NetworkRequest { method, url, status: None, kind, duration_ms: None, error: None };
        push(&mut self.network, (source.tab, Exchange { id: id.to_owned(), started, shown }));
    }

    fn update(&mut self, id: &str, change: impl FnOnce(&mut Exchange)) {
        if let Some((_, exchange)) = self.network.iter_mut().rev().find(|(_, exchange)| exchange.id == id) {
            change(exchange);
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
        latest(self.network.iter().map(|(owner, exchange)| (*owner, &exchange.shown)), tab, limit, is_wanted)
    }

    pub fn clear_console(&mut self, tab: TabId) {
        self.console.retain(|(owner, _)| owner.is_some_and(|owner| owner != tab));
    }
}

impl Exchange {
    fn end(&mut self, timestamp: f64) -> &mut NetworkRequest {
        self.shown.duration_ms = Some(((timestamp - self.started) * 1000.0).round() as u64);
        &mut self.shown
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

/// The arguments of a console call, with those that its first one has places for put in them.
fn format_message(arguments: &[RemoteObject]) -> String {
    let mut values = arguments.iter().map(describe);
    let first = values.next().unwrap_or_default();
    let (mut text, mut letters) = (String::new(), first.chars().peekable());
    while let Some(letter) = letters.next() {
        match letters.next_if(|kind| letter == '%' && values.len() > 0 && "sdifoOc".contains(*kind)) {
            Some(kind) => text.extend(values.next().filter(|_| kind != 'c')),
            None => text.push(letter),
        }
    }
    values.fold(text, |text, value| text + " " + &value)
}

/// A logged value, much as a console prints it.
fn describe(object: &RemoteObject) -> String {
    let is_array = object.subtype.as_deref() == Some("array");
    match (&object.value, &object.preview) {
        (Some(Value::String(text)), _) => clip(text, MAX_TEXT_CHARS),
        (Some(value), _) => value.to_string(),
        (None, Some(preview)) if is_array || object.subtype.is_none() => {
            let members = preview.properties.iter().map(|property| {
                let value = property.value.as_deref().unwrap_or(&property.r#type);
                if is_array { value.to_owned() } else { format!("{}: {value}", property.name) }
            });
            let members = members.chain(preview.overflow.then(|| "…".into())).collect::<Vec<_>>().join(", ");
            if is_array { format!("[{members}]") } else { format!("{{{members}}}") }
        }
        _ => object.description.clone().or(object.subtype.clone()).unwrap_or_else(|| object.r#type.clone()),
    }
}
