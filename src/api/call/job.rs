//! A call on its way to its session.

use std::sync::Arc;

use axum::{
    extract::FromRequestParts,
    http::{HeaderMap, HeaderValue, Method, request::Parts},
};
use tokio_util::sync::CancellationToken;

use crate::{
    api::{input::outside_token_check, middleware::Admitted},
    auth::Caller,
    contract::{Error, Result, SessionId, StepActor},
    tools::registry::{Definition, JsonBody},
};

pub const IDEMPOTENCY_KEY: &str = "idempotency-key";
/// Marks a request from another node. It is never forwarded again.
pub const FORWARDED: &str = "x-tabyard-forwarded";
/// Marks a forwarded call that the other node cancels by hanging up.
pub const CANCELLABLE: &str = "x-tabyard-cancellable";
/// Marks a call that a person makes, and tells them from others.
pub const PERSON: &str = "x-tabyard-person";
/// Marks a call whose reply will be turned into text for a model.
pub const AS_TEXT: &str = "x-tabyard-as-text";
const MAX_PERSON_BYTES: usize = 64;

#[derive(Clone, Copy)]
pub enum Operation {
    Open,
    Fetch,
    Run(SessionId, &'static Definition),
    Park(SessionId),
    Close(SessionId),
}

/// Who calls, with the headers that another node would need to take the call.
#[derive(Clone)]
pub struct Sender {
    pub caller: Caller,
    pub headers: HeaderMap,
    pub person: Option<String>,
    /// Set for a call that is cancelled by this token or by a hang-up. Any other outlives its client once it has begun.
    pub cancellation: Option<CancellationToken>,
    pub admitted: Arc<Admitted>,
}

pub struct Job {
    pub sender: Sender,
    pub operation: Operation,
    pub body: JsonBody,
    pub key: Option<String>,
}

impl Sender {
    pub fn of(parts: &Parts) -> Result<Self> {
        let (caller, admitted) =
            parts.extensions.get::<Caller>().zip(parts.extensions.get()).ok_or_else(outside_token_check)?;
        let named = parts.headers.get(PERSON).map(|name| name.to_str().ok().filter(|it| it.len() <= MAX_PERSON_BYTES));
        let too_long =
            || Error::invalid(format!("X-Tabyard-Person takes at most {MAX_PERSON_BYTES} ASCII characters."));
        let named = named.map(|name| name.map(str::to_owned).ok_or_else(too_long)).transpose()?;
        let person = caller.guest.map(|guest| guest.share_id.to_string()).or(named);
        // What a person has been told has failed must not happen later.
        let cancellation = (parts.headers.contains_key(CANCELLABLE) || person.is_some()).then(CancellationToken::new);
        Ok(Self {
            caller: caller.clone(),
            headers: parts.headers.clone(),
            person,
            cancellation,
            admitted: Arc::clone(admitted),
        })
    }

    pub fn wanting_text(mut self) -> Self {
        self.headers.insert(AS_TEXT, HeaderValue::from_static("1"));
        self
    }

    pub(super) fn actor(&self) -> StepActor {
        if self.person.is_some() { StepActor::Person } else { StepActor::Agent }
    }
}

impl<S: Sync> FromRequestParts<S> for Sender {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        Self::of(parts)
    }
}

impl Operation {
    pub fn route(self) -> (Method, String) {
        match self {
            Self::Open => (Method::POST, "/v1/sessions".into()),
            Self::Fetch => (Method::POST, "/v1/fetch".into()),
            Self::Run(id, tool) => (Method::POST, format!("/v1/sessions/{id}/{}", tool.name)),
            Self::Park(id) => (Method::POST, format!("/v1/sessions/{id}/park")),
            Self::Close(id) => (Method::DELETE, format!("/v1/sessions/{id}")),
        }
    }
}
