//! Replies on their way out.

use axum::{
    body::Bytes,
    http::{HeaderMap, HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use serde::Serialize;

/// A JSON reply, whether it was made here, stored earlier, or made by another node.
pub struct Answer {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Bytes,
}

impl Answer {
    pub fn json(status: StatusCode, body: &impl Serialize) -> Self {
        Self::encoded(status, serde_json::to_vec(body).unwrap_or_default().into())
    }

    pub fn encoded(status: StatusCode, body: Bytes) -> Self {
        let kind = if status.is_success() { "application/json" } else { "application/problem+json" };
        Self { status, headers: HeaderMap::from_iter([(header::CONTENT_TYPE, HeaderValue::from_static(kind))]), body }
    }
}

impl IntoResponse for Answer {
    fn into_response(self) -> Response {
        (self.status, self.headers, self.body).into_response()
    }
}

/// The fields of `T` beside `success: true`.
pub fn success<T: Serialize>(fields: T) -> Answer {
    #[derive(Serialize)]
    struct Success<T> {
        success: bool,
        #[serde(flatten)]
        fields: T,
    }
    Answer::json(StatusCode::OK, &Success { success: true, fields })
}

/// A reply that has nothing to add to its `success`.
#[derive(Serialize, utoipa::ToSchema)]
pub struct Done {}
