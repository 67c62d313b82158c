use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::registry::{ModelText, Reads, Redaction, Takes, Tool, Transcript};
use crate::{
    auth::Scope,
    contract::{Code, RequestId, Result},
    heavy,
    page::{
        Exchange, NetworkRequest,
        bodies::{self, Body},
    },
    session::{Call, secrets},
};

const DEFAULT_CHARS: usize = 5_000;

/// The tab's latest requests, oldest first.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Network {
    #[schema(max_length = 2000)]
    url_contains: Option<String>,
    /// Default 100.
    #[schema(minimum = 1, maximum = 1000)]
    limit: Option<usize>,
    /// Its bodies. Needs a scope.
    id: Option<RequestId>,
    offset: Option<usize>,
    #[schema(minimum = 1, maximum = 2_000_000)]
    max_chars: Option<usize>,
}

#[derive(Default, Serialize, Deserialize, ToSchema)]
pub struct NetworkLog {
    requests: Vec<NetworkRequest>,
    /// With `id`. Headers that may hold a login are left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    request_headers: Option<BTreeMap<String, String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    response_headers: Option<BTreeMap<String, String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    request_body: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    response_body: Option<String>,
    /// The `offset` at which a body goes on.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_offset: Option<usize>,
    /// Why a body is missing.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

impl ModelText for NetworkLog {
    fn write(&self, text: &mut Transcript) {
        text.line("requests", &self.requests);
        text.line("request_headers", &self.request_headers).line("response_headers", &self.response_headers);
        for (name, body) in [("request_body", &self.request_body), ("response_body", &self.response_body)] {
            if let Some(body) = body {
                text.quoted(name, body);
            }
        }
        text.line("next_offset", self.next_offset).line("note", &self.note);
    }
}

impl Tool for Network {
    const NAME: &str = "network";
    const TAKES: Takes = Takes::Tab;
    const EXAMPLE: &str = r#"{"url_contains": "sample"}"#;
    const SCOPED_FIELD: Option<(&str, Scope)> = Some(("id", Scope::Network));
    const REDACTION: Redaction = Redaction::AnyPage;
    type Access = Reads;
    type Output = NetworkLog;

    async fn run(&self, call: &Call) -> Result<NetworkLog> {
        if let Some(id) = self.id {
            return self.one(call, id).await;
        }
        let (tab, part) = (call.tab()?, self.url_contains.as_deref().unwrap_or_default().trim().to_lowercase());
        let redactor = call.redactor();
        let is_wanted = |request: &NetworkRequest| redactor.apply(&request.url).to_lowercase().contains(&part);
        Ok(NetworkLog {
            requests: call.logs().network(tab.id, self.limit.unwrap_or(100), is_wanted),
            ..NetworkLog::default()
        })
    }
}

impl Network {
    async fn one(&self, call: &Call, id: RequestId) -> Result<NetworkLog> {
        secrets::refuse(call, "the bodies of requests")?;
        let gone = || Code::NotFound.because(format!("The log has no {id}. Without id, network lists what it has."));
        let exchange = call.logs().exchange(id).ok_or_else(gone)?;
        let (sent, received) = bodies_of(call, &exchange).await;
        let (redactor, offset, max_chars) =
            (call.strict_redactor(), self.offset.unwrap_or(0), self.max_chars.unwrap_or(DEFAULT_CHARS));
        let (mut has_more, mut notes) = (false, Vec::new());
        let mut part_of = |whose: &str, body: Option<Body>| {
            let Some(Body::Text(text)) = body else {
                let why =
                    if body.is_some() { "is not text" } else { "is too large, has not ended, or went with its page" };
                notes.push(format!("The {whose}'s body {why}."));
                return None;
            };
            // A person may have signed in, and their password is not the caller's to read.
            let text = heavy::work_on(text.len(), || redactor.apply(&text));
            let mut rest = text.chars().skip(offset);
            let part = rest.by_ref().take(max_chars).collect();
            has_more |= rest.next().is_some();
            Some(part)
        };
        let (request_body, response_body) = (part_of("request", sent), part_of("response", received));
        Ok(NetworkLog {
            requests: vec![exchange.shown],
            request_headers: Some(exchange.request_headers),
            response_headers: Some(exchange.response_headers),
            request_body,
            response_body,
            next_offset: has_more.then(|| offset.saturating_add(max_chars)),
            note: (!notes.is_empty()).then(|| notes.join(" ")),
        })
    }
}

async fn bodies_of(call: &Call, exchange: &Exchange) -> (Option<Body>, Option<Body>) {
    let tab = exchange.tab.and_then(|id| call.tab_with_id(id).ok());
    let (id, empty) = (&exchange.browser_id, || Some(Body::Text(String::new())));
    let sent = match (&exchange.request_body, &tab) {
        (Some(text), _) => Some(Body::Text(text.clone())),
        _ if !exchange.has_request_body => empty(),
        (None, Some(tab)) => bodies::of_request(tab, id).await,
        (None, None) => None,
    };
    let received = match &tab {
        _ if exchange.was_redirected || exchange.shown.status == Some(204) => empty(),
        Some(tab) => bodies::of_response(tab, id).await,
        None => None,
    };
    (sent, received)
}
