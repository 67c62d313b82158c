//! Errors as RFC 9457 problems.

use axum::{
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use serde::Serialize;
use utoipa::ToSchema;

use super::answer::Answer;
use crate::contract::{Code, Effect, Error, Extensions};

/// An RFC 9457 problem.
#[derive(Serialize, ToSchema)]
pub struct Problem {
    /// Always `about:blank`; `error` tells problems apart.
    r#type: &'static str,
    title: &'static str,
    status: u16,
    /// The cause and the next step.
    detail: String,
    success: bool,
    error: Code,
    effect: Effect,
    #[serde(flatten)]
    more: Extensions,
}

impl Problem {
    pub fn new(status: StatusCode, Error { code, detail, effect, more }: Error) -> Self {
        // With `about:blank` the title is the status's phrase, two of which RFC 9110 renamed.
        let title = match status {
            StatusCode::PAYLOAD_TOO_LARGE => "Content Too Large",
            StatusCode::UNPROCESSABLE_ENTITY => "Unprocessable Content",
            _ => status.canonical_reason().unwrap_or_default(),
        };
        let status = status.as_u16();
        Self { r#type: "about:blank", title, status, detail, success: false, error: code, effect, more: *more }
    }
}

pub fn problem(status: StatusCode, error: Error) -> Answer {
    let code = error.code;
    metrics::counter!("tabyard_errors_total", "error" => code.name()).increment(1);
    tracing::Span::current().record("error", code.name());
    let retry_after = error.more.retry_after_s.map(|seconds| (header::RETRY_AFTER, HeaderValue::from(seconds)));
    let lacks_scope = error.more.required_scope.as_ref().map(|_| r#"Bearer error="insufficient_scope""#);
    let challenge = (code == Code::Unauthorized).then_some("Bearer").or(lacks_scope);
    let challenge = challenge.map(|text| (header::WWW_AUTHENTICATE, HeaderValue::from_static(text)));
    // The Idempotency-Key draft asks for a link to the rules with these two.
    let rules = matches!(code, Code::IdempotencyKeyReused | Code::RequestInProgress)
        .then_some((header::LINK, HeaderValue::from_static(r#"</docs>; rel="describedby"; type="text/html""#)));
    let mut answer = Answer::json(status, &Problem::new(status, error));
    answer.headers.extend(retry_after.into_iter().chain(challenge).chain(rules));
    answer
}

impl From<Error> for Answer {
    fn from(error: Error) -> Self {
        problem(StatusCode::from_u16(error.code.status()).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR), error)
    }
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        Answer::from(self).into_response()
    }
}
