//! What a session does to its pages' requests: it adds headers, answers logins, and blocks kinds of files.
//!
//! The browser holds back each hop of a redirect by itself, so a header reaches only the origin that it is for.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::logins::Logins;
use crate::{
    cdp::{
        Channel, Event,
        commands::{ContinueRequest, DisableFetch, EnableFetch, FailRequest, Header, ResumeRequest, UrlPattern},
        events::RequestPaused,
    },
    contract::clip,
    net::OriginHeaders,
};

const MAX_BLOCKED_URLS: usize = 500;
const MAX_URL_CHARS: usize = 1_000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
pub enum ResourceKind {
    Image,
    Media,
    Font,
}

#[derive(Default)]
pub struct RequestRules {
    pub logins: Logins,
    headers: OriginHeaders,
    blocked: Vec<ResourceKind>,
    /// The latest that pages asked for. A request that a service worker passes on has lost its kind.
    blocked_urls: VecDeque<String>,
}

impl RequestRules {
    pub fn new(headers: OriginHeaders, blocked: Vec<ResourceKind>) -> Self {
        Self { headers, blocked, ..Self::default() }
    }

    /// The requests that the browser must hold back. It passes on the challenges of no others.
    pub fn patterns(&self) -> Vec<UrlPattern> {
        let origins = self.logins.origins().chain(self.headers.origins()).map(|origin| UrlPattern::of_origin(origin));
        origins.chain(self.blocked.iter().map(|kind| UrlPattern::of_kind(kind.into()))).collect()
    }

    pub(super) fn intercept(&self, channel: &Channel) {
        match self.patterns() {
            patterns if patterns.is_empty() => channel.send(DisableFetch(None)),
            patterns => channel.send(EnableFetch { patterns, handle_auth_requests: true }),
        }
    }

    /// For a tab or a frame that has just come.
    pub(super) fn begin_in_frame(&self, channel: &Channel) {
        if !self.patterns().is_empty() {
            self.intercept(channel);
        }
    }

    /// For a worker that tabs share. The requests of a tab's own worker count as the tab's.
    pub(super) fn begin_in_worker(&self, channel: &Channel) {
        if self.blocked.is_empty() {
            return self.begin_in_frame(channel);
        }
        channel.send(EnableFetch { patterns: vec![UrlPattern::new("*")], handle_auth_requests: true });
    }

    /// Deals with the event if it is about a request that is held back, and returns it if not.
    pub fn handle(&mut self, channel: &Channel, event: Event) -> Option<Event> {
        match event {
            Event::RequestPaused(paused) => self.resume(channel, paused),
            Event::AuthRequired(challenge) => self.logins.answer(channel, challenge),
            Event::RequestStarted(ref it) if self.blocks(it.r#type.as_deref().unwrap_or_default()) => {
                self.blocked_urls.truncate(MAX_BLOCKED_URLS);
                self.blocked_urls.push_front(clip(&it.request.url, MAX_URL_CHARS));
                return Some(event);
            }
            event => return Some(event),
        }
        None
    }

    fn blocks(&self, resource_type: &str) -> bool {
        self.blocked.iter().any(|kind| <&str>::from(kind) == resource_type)
    }

    fn resume(&mut self, channel: &Channel, RequestPaused { request_id, request, resource_type, .. }: RequestPaused) {
        let is_passed_on = resource_type == "XHR" && self.take_blocked_url(&request.url);
        if self.blocks(&resource_type) || is_passed_on {
            return channel.send(FailRequest { request_id, error_reason: "BlockedByClient" });
        }
        let mut added = self.headers.for_url(&request.url).cloned().unwrap_or_default();
        if !request.headers.keys().chain(added.keys()).any(|name| name.eq_ignore_ascii_case("authorization")) {
            added.extend(self.logins.overriding(&request.url).map(|value| ("Authorization".into(), value)));
        }
        if added.is_empty() {
            return channel.send(ResumeRequest { request_id });
        }
        let mut own = request.headers;
        own.retain(|name, _| !added.keys().any(|replacing| replacing.eq_ignore_ascii_case(name)));
        let headers = own.into_iter().chain(added).map(|(name, value)| Header { name, value }).collect();
        channel.send(ContinueRequest { request_id, headers });
    }

    fn take_blocked_url(&mut self, url: &str) -> bool {
        let url = clip(url, MAX_URL_CHARS);
        self.blocked_urls.iter().position(|it| *it == url).and_then(|at| self.blocked_urls.remove(at)).is_some()
    }
}
