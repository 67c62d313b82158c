//! The `Idempotency-Key` header: a retry gets the first reply, and the call is made once.

use axum::http::{HeaderMap, HeaderValue, StatusCode};
use serde_json::{Value, json};

use super::job::{IDEMPOTENCY_KEY, Job};
use crate::{
    api::answer::Answer,
    auth::{Caller, Scope},
    contract::{Code, Effect, Error, Result},
    node::{KeyStatus, Node, RequestKey},
    tools::registry::JsonBody,
};

const MAX_KEY_BYTES: usize = 255;

/// The IETF draft writes the key in quotes, and most clients do not.
pub fn key_in(headers: &HeaderMap) -> Result<Option<String>> {
    let Some(value) = headers.get(IDEMPOTENCY_KEY) else { return Ok(None) };
    if headers.get_all(IDEMPOTENCY_KEY).iter().count() > 1 {
        return Err(Error::invalid("Send one Idempotency-Key header, not several."));
    }
    let text = value.to_str().unwrap_or_default().trim();
    let key = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(text);
    if key.is_empty() || key.len() > MAX_KEY_BYTES {
        return Err(Error::invalid(format!("Idempotency-Key must be 1 to {MAX_KEY_BYTES} ASCII characters.")));
    }
    Ok(Some(key.to_owned()))
}

pub async fn once(node: &Node, job: &Job, work: impl Future<Output = Result<Answer>>) -> Result<Answer> {
    let Some(key) = &job.key else { return work.await };
    let caller = &job.sender.caller;
    let (path, scopes) = (job.operation.route().1, scopes_of(caller));
    let request = job.body.read(move |body| Ok(describe(&path, scopes, body))).await?;
    let (key, status) = RequestKey::claim(node, &caller.tenant, key, &request).await?;
    drop(request);
    match status {
        KeyStatus::Granted => {}
        KeyStatus::Answered { status, body } => {
            let mut answer = Answer::encoded(StatusCode::from_u16(status).map_err(Error::internal)?, body.into());
            answer.headers.insert("idempotent-replayed", HeaderValue::from_static("true"));
            return Ok(answer);
        }
        KeyStatus::OtherRequest => {
            return Err(
                Code::IdempotencyKeyReused.because("This Idempotency-Key was used for another request. Use a new key.")
            );
        }
        KeyStatus::Forgotten(status) => {
            let detail = format!(
                "The first request with this Idempotency-Key was answered with status {status}, but its reply is no \
                 longer kept. It is not run again. Take a snapshot before you act again."
            );
            return Err(Code::IdempotencyKeyReused.because(detail).after(Effect::Started));
        }
        KeyStatus::Running => {
            let running =
                Code::RequestInProgress.because("The first request with this Idempotency-Key is still running.");
            return Err(running.retry_after(1).after(Effect::Started));
        }
        KeyStatus::Lost => {
            let detail = "The node died while it ran the first request with this Idempotency-Key, which may have taken \
                          effect. Take a snapshot before you act again.";
            return Err(Code::ConnectionFailed.because(detail).after(Effect::Started));
        }
    }
    let answer = match work.await {
        // Nothing happened and the cause will pass, so a retry should really try again.
        Err(error) if error.effect == Effect::None && will_pass(error.code) => {
            return Err(key.release(error).await);
        }
        outcome => outcome.unwrap_or_else(Answer::from),
    };
    key.answer(answer.status.as_u16(), answer.body.clone()).await;
    Ok(answer)
}

fn will_pass(code: Code) -> bool {
    code.status() == 429 || code.status() >= 500 || matches!(code, Code::HumanInControl | Code::TenantSuspended)
}

/// They are part of the request, so a lesser token cannot fetch a page of the local service, or a `cdp_url`. This form is
/// in the stored fingerprints, which cannot be made anew without their requests.
fn scopes_of(caller: &Caller) -> Value {
    let is_internal = caller.has(Scope::Internal);
    if caller.has(Scope::Cdp) { json!([is_internal, "cdp"]) } else { is_internal.into() }
}

/// The same for the same request.
fn describe(path: &str, scopes: Value, body: &JsonBody) -> Vec<u8> {
    let Ok(tree) = body.tree() else {
        return [json!([path, scopes]).to_string().as_bytes(), body.text()].concat();
    };
    let mut request = Value::Array(vec![path.into(), scopes, tree]);
    request.sort_all_objects();
    request.to_string().into_bytes()
}
