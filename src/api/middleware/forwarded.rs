//! Lets a node that has forwarded a call ask whether it is still under way. A silent link looks just like a slow call.

use std::{collections::HashSet, sync::Arc};

use axum::{
    extract::{Request, State},
    http::HeaderValue,
    middleware::Next,
    response::Response,
};
use parking_lot::Mutex;
use uuid::Uuid;

/// On a call, it names the call. On `/healthz` it asks after that call, and comes back if there is no such call.
pub const CALL_ID: &str = "x-tabyard-call";

#[derive(Clone, Default)]
pub struct ForwardedCalls(Arc<Mutex<HashSet<Uuid>>>);

struct UnderWay(ForwardedCalls, Uuid);

impl Drop for UnderWay {
    fn drop(&mut self) {
        self.0.0.lock().remove(&self.1);
    }
}

pub async fn track_forwarded(State(calls): State<ForwardedCalls>, request: Request, next: Next) -> Response {
    let id = request.headers().get(CALL_ID).and_then(|id| Uuid::try_parse_ascii(id.as_bytes()).ok());
    let Some(id) = id else { return next.run(request).await };
    if request.uri().path() != "/healthz" {
        calls.0.lock().insert(id);
        let _under_way = UnderWay(calls, id);
        return next.run(request).await;
    }
    let mut response = next.run(request).await;
    if !calls.0.lock().contains(&id) {
        response.headers_mut().insert(CALL_ID, HeaderValue::from_static("unknown"));
    }
    response
}
