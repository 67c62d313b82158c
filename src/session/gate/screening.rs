//! Judges each request as the browser holds it back.

use std::sync::{Arc, Weak};

use base64::prelude::*;

use super::holding;
use crate::{
    browser::HeldRequest,
    cdp::events::PausedRequest,
    context::Context,
    contract::Result,
    net::{Outgoing, Verdict},
    session::core::Session,
};

/// For a context with a process of its own, before it is claimed: the browser does not say whose a request is.
pub async fn install(session: &Session, context: &Arc<Context>) -> Result<()> {
    let (session, own) = (session.own.clone(), Arc::downgrade(context));
    let screen = move |request| {
        // Without a session, the request is dropped, and so refused.
        if let Some(session) = session.upgrade() {
            judge(session, &own, request);
        }
    };
    HeldRequest::for_each_in(context.process(), screen).await
}

fn judge(session: Arc<Session>, context: &Weak<Context>, mut request: HeldRequest) {
    let (body, is_whole) = take_body(&mut request.paused.request);
    let PausedRequest { method, url, headers, .. } = &request.paused.request;
    // A part that the browser does not show is a file on the disk, which no page can change, or else a stream.
    let is_form =
        || headers.iter().any(|(name, it)| name.eq_ignore_ascii_case("content-type") && it.starts_with("multipart/"));
    let is_known = is_whole || !body.is_empty() && is_form();
    let outgoing = Outgoing { method, url, headers, body: is_known.then_some(&body) };
    session.journal.logs.lock().needed_writes.note(&outgoing);
    match session.terms.policy.writes.judge(&outgoing) {
        Verdict::Pass => request.resume(),
        Verdict::Refuse => holding::refuse(&session, request, None),
        Verdict::Hold => holding::begin(session, context.clone(), request, body),
    }
}

/// The bytes that the browser shows, and whether those are all. The browser keeps its own copy for sending.
fn take_body(request: &mut PausedRequest) -> (Vec<u8>, bool) {
    let Some(parts) = request.post_data_entries.take() else { return (Vec::new(), !request.has_post_data) };
    let mut body = Vec::new();
    let shown =
        parts.iter().filter(|it| it.bytes.as_ref().is_some_and(|it| BASE64_STANDARD.decode_vec(it, &mut body).is_ok()));
    let is_whole = shown.count() == parts.len();
    (body, is_whole)
}
