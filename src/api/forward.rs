//! Gets a call to the node that has its session, or the session to this node.

use std::{sync::Arc, time::Duration};

use axum::http::{HeaderMap, StatusCode, header};
use http_body_util::{BodyExt, Limited};
use serde_json::Value;
use tokio::time::{Instant, MissedTickBehavior, interval_at};

use super::{
    App,
    answer::Answer,
    dispatch::{Job, Operation},
    idempotency,
};
use crate::{
    contract::{CloseReason, Code, Effect, Error, Result, SessionId},
    node::{Directory, Located, Owner},
    session::Session,
};

/// A forwarded call is never forwarded again.
const FORWARDED: &str = "x-tabyard-forwarded";
const CONNECT_DEADLINE: Duration = Duration::from_secs(2);
/// Longer than any call's own deadlines together.
const REPLY_DEADLINE: Duration = Duration::from_secs(600);
/// A little longer than a dead node's lease can last.
const TAKE_OVER_PATIENCE: Duration = Duration::from_secs(13);
const OWNER_CHECK_PERIOD: Duration = Duration::from_millis(250);
const MAX_OFFERS: usize = 5;
const MAX_REPLY_BYTES: usize = 128 << 20;

pub struct Peers(reqwest::Client);

pub enum Placed {
    Here(Arc<Session>),
    Answered(Answer),
}

enum Undelivered {
    /// The other node certainly did not get the call.
    Unsent,
    Unanswered,
}

impl Peers {
    pub fn new() -> reqwest::Result<Self> {
        // On a kept connection, a node that died earlier could not be told from one that died with the call.
        let client =
            reqwest::Client::builder().no_proxy().pool_max_idle_per_host(0).redirect(reqwest::redirect::Policy::none());
        client.connect_timeout(CONNECT_DEADLINE).timeout(REPLY_DEADLINE).build().map(Self)
    }

    /// A node that hangs keeps its connections open, so the wait ends when its lease does.
    async fn send_until<F: Future<Output = bool>>(
        &self,
        peer: &Owner,
        job: &Job,
        is_gone: impl Fn() -> F,
    ) -> Result<Answer, Undelivered> {
        let gone = async {
            let mut checks = interval_at(Instant::now() + 4 * OWNER_CHECK_PERIOD, 2 * OWNER_CHECK_PERIOD);
            checks.set_missed_tick_behavior(MissedTickBehavior::Delay);
            checks.tick().await;
            while !is_gone().await {
                checks.tick().await;
            }
        };
        tokio::select! {
            biased;
            outcome = self.send(&peer.url, job) => outcome,
            () = gone => Err(Undelivered::Unanswered),
        }
    }

    async fn send(&self, node_url: &str, job: &Job) -> Result<Answer, Undelivered> {
        let (method, path) = job.operation.route();
        let request = self.0.request(method, format!("{}{path}", node_url.trim_end_matches('/')));
        let headers = only(&job.sender.headers, &[header::AUTHORIZATION.as_str(), idempotency::HEADER, "x-request-id"]);
        let response = request.headers(headers).header(FORWARDED, "1").json(&job.body).send().await;
        let response =
            response.map_err(|cause| if cause.is_connect() { Undelivered::Unsent } else { Undelivered::Unanswered })?;
        let (parts, body) = http::Response::from(response).into_parts();
        let body = Limited::new(body, MAX_REPLY_BYTES).collect().await.map_err(|_| Undelivered::Unanswered)?.to_bytes();
        metrics::counter!("tabyard_calls_forwarded_total").increment(1);
        let headers =
            only(&parts.headers, &["content-type", "retry-after", "link", "server-timing", "idempotent-replayed"]);
        Ok(Answer { status: parts.status, headers, body })
    }
}

fn only(headers: &HeaderMap, names: &[&str]) -> HeaderMap {
    let kept = headers.iter().filter(|(name, _)| names.contains(&name.as_str()));
    kept.map(|(name, value)| (name.clone(), value.clone())).collect()
}

impl App {
    pub(super) async fn place(&self, job: &Job, id: SessionId) -> Result<Placed> {
        let (caller, started) = (&job.sender.caller, Instant::now());
        let is_close = matches!(job.operation, Operation::Close(_));
        let is_repeatable = !matches!(job.operation, Operation::Run(_, tool) if tool.may_change_page());
        let mut checks = interval_at(started + OWNER_CHECK_PERIOD, OWNER_CHECK_PERIOD);
        loop {
            match Directory(&self.node).locate(caller, id).await? {
                Located::Here(session) => return Ok(Placed::Here(session)),
                Located::Orphaned(_) if is_close => return Err(self.close_unattended(job, id).await),
                Located::Orphaned(found) => match Directory(&self.node).take_over(&caller.tenant, id, found).await {
                    Ok(Some(session)) => return Ok(Placed::Here(session)),
                    Ok(None) => {}
                    Err(full) if full.code == Code::AtCapacity => {
                        return self.pass_on(job).await.map(Placed::Answered).ok_or(full);
                    }
                    Err(error) => return Err(error),
                },
                Located::Elsewhere(_) if job.sender.headers.contains_key(FORWARDED) => return Err(unreachable_owner()),
                Located::Elsewhere(owner) => match self.send_to_owner(&owner, job, id).await {
                    Ok(answer) if !has_moved(&answer) => return Ok(Placed::Answered(answer)),
                    Ok(_) => {}
                    Err(_) if is_close => return Err(self.close_unattended(job, id).await),
                    Err(Undelivered::Unanswered) if !is_repeatable => return Err(lost_in_flight()),
                    Err(_) => {}
                },
            }
            if started.elapsed() > TAKE_OVER_PATIENCE {
                return Err(unreachable_owner());
            }
            checks.tick().await;
        }
    }

    async fn send_to_owner(&self, owner: &Owner, job: &Job, id: SessionId) -> Result<Answer, Undelivered> {
        let is_deposed = async || match Directory(&self.node).locate(&job.sender.caller, id).await {
            Ok(Located::Elsewhere(now)) => now != *owner,
            located => located.is_ok(),
        };
        self.peers.send_until(owner, job, is_deposed).await
    }

    /// Returns the error that every later call gets.
    async fn close_unattended(&self, job: &Job, id: SessionId) -> Error {
        let closed = Directory(&self.node).close_unattended(&job.sender.caller.tenant, id).await;
        closed.err().unwrap_or_else(|| Error::session_closed(CloseReason::Closed))
    }

    /// Offers a call that this node has no room for to the others.
    pub(super) async fn pass_on(&self, job: &Job) -> Option<Answer> {
        if job.sender.headers.contains_key(FORWARDED) {
            return None;
        }
        for peer in Directory(&self.node).others().await.ok()?.iter().take(MAX_OFFERS) {
            let is_gone = async || Directory(&self.node).others().await.is_ok_and(|live| !live.contains(peer));
            match self.peers.send_until(peer, job, is_gone).await {
                Ok(answer) if answer.status != StatusCode::SERVICE_UNAVAILABLE => return Some(answer),
                Err(Undelivered::Unanswered) => return Some(lost_in_flight().into()),
                Ok(_) | Err(Undelivered::Unsent) => {}
            }
        }
        None
    }
}

/// Whether the other node had let go of the session before the call could begin.
fn has_moved(answer: &Answer) -> bool {
    let is_refusal = |problem: Value| problem["error"] == Code::ConnectionFailed.name() && problem["effect"] == "none";
    answer.status == StatusCode::BAD_GATEWAY && serde_json::from_slice(&answer.body).is_ok_and(is_refusal)
}

fn unreachable_owner() -> Error {
    Code::ConnectionFailed.because("The node that has this session cannot be reached. Try again.").retry_after(1)
}

fn lost_in_flight() -> Error {
    Code::ConnectionFailed
        .because("The node that ran this call went away, and the call may have taken effect. Take a snapshot before you act again.")
        .after(Effect::Started)
}
