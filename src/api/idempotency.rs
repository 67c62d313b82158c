//! The `Idempotency-Key` header: a retry gets the first reply, and the call is made once.

use std::time::Duration;

use axum::{
    body::Bytes,
    http::{HeaderMap, HeaderValue, StatusCode},
};
use serde_json::json;
use tokio::sync::Semaphore;
use uuid::Uuid;

use super::{answer::Answer, dispatch::Job};
use crate::{
    auth::Scope,
    contract::{Code, Effect, Error, Result},
    session::Node,
    store::{Attempt, Claim, Store},
};

pub const HEADER: &str = "idempotency-key";
const MAX_KEY_BYTES: usize = 255;
const RETRY_PERIOD: Duration = Duration::from_secs(1);
const RETRY_DEADLINE: Duration = Duration::from_secs(15 * 60);

/// The endings that may wait for Postgres to come back. Without room, a key stays claimed until it expires.
static DEFERRED: Semaphore = Semaphore::const_new(1_000);

/// The IETF draft writes the key in quotes, and most clients do not.
pub fn key_in(headers: &HeaderMap) -> Result<Option<String>> {
    let Some(value) = headers.get(HEADER) else { return Ok(None) };
    if headers.get_all(HEADER).iter().count() > 1 {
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
    let (caller, store) = (&job.sender.caller, node.store.tenant(&job.sender.caller.tenant));
    // With the scope in it, a lesser token cannot fetch a page of the local service.
    let mut request = json!([job.operation.route().1, caller.has(Scope::Internal), job.body]);
    request.sort_all_objects();
    let attempt = Attempt { key: key.clone(), id: Uuid::new_v4() };
    let claim = store.claim_key(&attempt, request.to_string().as_bytes(), node.id()).await;
    let ending = Ending { store: node.store.clone(), tenant: caller.tenant.clone(), attempt, reply: None };
    let claim = match claim {
        Ok(claim) => claim,
        // The claim may have been committed, and only its answer lost.
        Err(error) => return Err(ending.release(error).await),
    };
    match claim {
        Claim::Granted => {}
        Claim::Answered { status, body } => {
            let mut answer = Answer::encoded(StatusCode::from_u16(status).map_err(Error::internal)?, body.into());
            answer.headers.insert("idempotent-replayed", HeaderValue::from_static("true"));
            return Ok(answer);
        }
        Claim::OtherRequest => {
            return Err(
                Code::IdempotencyKeyReused.because("This Idempotency-Key was used for another request. Use a new key.")
            );
        }
        Claim::Running => {
            let running =
                Code::RequestInProgress.because("The first request with this Idempotency-Key is still running.");
            return Err(running.retry_after(1).after(Effect::Started));
        }
        Claim::Lost => {
            let detail = "The node died while it ran the first request with this Idempotency-Key, which may have taken \
                          effect. Take a snapshot before you act again.";
            return Err(Code::ConnectionFailed.because(detail).after(Effect::Started));
        }
    }
    let answer = match work.await {
        // Nothing happened and the cause will pass, so a retry should really try again.
        Err(error) if error.effect == Effect::None && (error.code.status() == 429 || error.code.status() >= 500) => {
            return Err(ending.release(error).await);
        }
        outcome => outcome.unwrap_or_else(Answer::from),
    };
    Ending { reply: Some((answer.status, answer.body.clone())), ..ending }.commit().await;
    Ok(answer)
}

/// What becomes of a claimed key. Until that is written the key stays claimed, so no call is made twice.
struct Ending {
    store: Store,
    tenant: String,
    attempt: Attempt,
    /// Without one, the key is freed.
    reply: Option<(StatusCode, Bytes)>,
}

impl Ending {
    async fn release(self, cause: Error) -> Error {
        match cause.code {
            Code::DatabaseUnavailable => self.defer(),
            _ => self.commit().await,
        }
        cause
    }

    async fn commit(self) {
        if self.met_outage().await {
            self.defer();
        }
    }

    fn defer(self) {
        let Ok(room) = DEFERRED.try_acquire() else { return };
        tokio::spawn(tokio::time::timeout(RETRY_DEADLINE, async move {
            let (_room, mut tries) = (room, tokio::time::interval(RETRY_PERIOD));
            tries.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
            loop {
                tries.tick().await;
                if !self.met_outage().await {
                    return;
                }
            }
        }));
    }

    /// Tries the write once.
    async fn met_outage(&self) -> bool {
        let store = self.store.tenant(&self.tenant);
        let written = match &self.reply {
            Some((status, body)) => store.store_reply(&self.attempt, status.as_u16(), body).await,
            None => store.release_key(&self.attempt).await,
        };
        written.is_err_and(|error| error.code == Code::DatabaseUnavailable)
    }
}
