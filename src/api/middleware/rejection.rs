//! Gives the frameworks' own plain-text refusals the shape of a problem.

use axum::{
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};

use crate::{
    api::problem::problem,
    contract::{Code, Error, clip},
};

const MAX_REJECTION_BYTES: usize = 64 << 10;

/// Marks a reply that is plain text because its caller asked for that.
#[derive(Clone)]
pub struct AskedAsText;

pub async fn dress_rejection(response: Response) -> Response {
    let status = response.status();
    let is_json =
        response.headers().get(header::CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"application/"));
    if !status.is_client_error() || is_json || response.extensions().get::<AskedAsText>().is_some() {
        return response;
    }
    let allow = response.headers().get(header::ALLOW).cloned();
    let text = axum::body::to_bytes(response.into_body(), MAX_REJECTION_BYTES).await.unwrap_or_default();
    let error = match status {
        StatusCode::NOT_FOUND => Code::NotFound.because("There is no such route. /docs lists them."),
        StatusCode::METHOD_NOT_ALLOWED => {
            Error::invalid("This route does not take that method. /docs lists those it does.")
        }
        StatusCode::PAYLOAD_TOO_LARGE => Code::TooLarge.because("The request's body is too large."),
        _ => Error::invalid(clip(&String::from_utf8_lossy(&text), 600)),
    };
    let mut answer = problem(status, error);
    answer.headers.extend(allow.map(|methods| (header::ALLOW, methods)));
    answer.into_response()
}
