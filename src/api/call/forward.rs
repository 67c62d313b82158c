//! Gets a call to the node that has its session, or the session to this node.

use std::{sync::Arc, time::Duration};

use serde::Deserialize;
use tokio::time::{Instant, interval_at};

use super::{
    job::{FORWARDED, Job, Operation},
    peers::{Peers, Undelivered},
};
use crate::{
    api::answer::Answer,
    auth::TaskToken,
    contract::{CloseReason, Code, Effect, Error, Result, SessionId},
    node::{Located, Node, Owner, ParkedSession, directory},
    session::Session,
    tools::registry,
};

/// A little longer than a dead node's lease can last.
pub const TAKE_OVER_PATIENCE: Duration = Duration::from_secs(13);
pub const OWNER_CHECK_PERIOD: Duration = Duration::from_millis(250);
const MAX_OFFERS: usize = 5;

pub enum Placed {
    Here(Arc<Session>),
    /// Only for a call that does not wake it.
    Parked(ParkedSession),
    Answered(Answer),
}

pub struct Forwarder<'a> {
    pub node: &'a Node,
    pub peers: &'a Peers,
}

impl Forwarder<'_> {
    pub async fn place(&self, job: &Job, id: SessionId) -> Result<Placed> {
        let (caller, started) = (&job.sender.caller, Instant::now());
        let is_close = matches!(job.operation, Operation::Close(_));
        let is_repeatable = !matches!(job.operation, Operation::Run(_, tool) if tool.may_change_page());
        let mut checks = interval_at(started + OWNER_CHECK_PERIOD, OWNER_CHECK_PERIOD);
        // The owner that was found silent, and its lease before that.
        let mut silent = None;
        loop {
            match directory::locate(self.node, caller, id).await? {
                Located::Here(session) => return Ok(Placed::Here(session)),
                Located::Orphaned(_) | Located::Parked(_) if is_close => {
                    return Err(self.close_unattended(job, id).await);
                }
                Located::Parked(_) if !wakes(job).await? => {
                    if let Some(parked) = directory::parked_session(self.node, &caller.tenant, id).await? {
                        return Ok(Placed::Parked(parked));
                    }
                }
                Located::Orphaned(found) | Located::Parked(found) => {
                    match directory::take_over(self.node, &caller.tenant, id, found).await {
                        Ok(Some(session)) => return Ok(Placed::Here(session)),
                        Ok(None) => {}
                        Err(full) if full.code == Code::AtCapacity => {
                            return self.pass_on(job).await.map(Placed::Answered).ok_or(full);
                        }
                        Err(error) => return Err(error),
                    }
                }
                Located::Elsewhere(..) if job.sender.headers.contains_key(FORWARDED) => return Err(unreachable_owner()),
                // It goes on renewing its lease, so the session will not move here.
                Located::Elsewhere(owner, lease)
                    if silent.is_some_and(|(id, was)| id == owner.node_id && was < lease) =>
                {
                    return Err(unreachable_owner());
                }
                Located::Elsewhere(owner, lease) => match self.send_to_owner(&owner, job, id).await {
                    Ok(answer) if !has_moved(&answer) => return Ok(Placed::Answered(answer)),
                    Ok(_) => {}
                    Err(_) if is_close => return Err(self.close_unattended(job, id).await),
                    Err(failure) if failure.may_have_arrived && !is_repeatable => return Err(lost_in_flight()),
                    Err(failure) => silent = failure.was_silent.then_some((owner.node_id, lease)),
                },
            }
            if started.elapsed() > TAKE_OVER_PATIENCE {
                return Err(unreachable_owner());
            }
            checks.tick().await;
        }
    }

    async fn send_to_owner(&self, owner: &Owner, job: &Job, id: SessionId) -> Result<Answer, Undelivered> {
        let is_deposed = async || match directory::locate(self.node, &job.sender.caller, id).await {
            Ok(Located::Elsewhere(now, _)) => now != *owner,
            located => located.is_ok(),
        };
        self.peers.send_until(owner, job, is_deposed).await
    }

    /// Returns the error that every later call gets.
    async fn close_unattended(&self, job: &Job, id: SessionId) -> Error {
        let closed = directory::close_unattended(self.node, &job.sender.caller.tenant, id, job.sender.actor()).await;
        closed.err().unwrap_or_else(|| Error::session_closed(CloseReason::Closed))
    }

    /// Offers a call that this node has no room for to the others.
    pub async fn pass_on(&self, job: &Job) -> Option<Answer> {
        if job.sender.headers.contains_key(FORWARDED) {
            return None;
        }
        for peer in directory::other_nodes(self.node).await.ok()?.iter().take(MAX_OFFERS) {
            let is_gone = async || directory::other_nodes(self.node).await.is_ok_and(|live| !live.contains(peer));
            match self.peers.send_until(peer, job, is_gone).await {
                Ok(answer) if harmless_refusal(&answer).is_none_or(|code| code.status() != 503) => return Some(answer),
                Err(failure) if failure.may_have_arrived => return Some(lost_in_flight().into()),
                Ok(_) | Err(_) => {}
            }
        }
        None
    }
}

/// Whether a parked session is to be woken for the call. One that would be refused anyway leaves it parked.
async fn wakes(job: &Job) -> Result<bool> {
    let Operation::Run(_, tool) = job.operation else { return Ok(false) };
    tool.authorize(&job.sender.caller, &job.body).await?;
    registry::check(tool, &job.body).await?;
    if job.sender.caller.task.as_ref().is_some_and(|task| task.calls_left == Some(0)) {
        return Err(TaskToken::out_of_calls());
    }
    Ok(!tool.only_watches())
}

/// Whether the other node had let go of the session before the call could begin.
pub fn has_moved(answer: &Answer) -> bool {
    harmless_refusal(answer) == Some(Code::ConnectionFailed)
}

/// The error of a call that certainly did nothing.
fn harmless_refusal(answer: &Answer) -> Option<Code> {
    #[derive(Deserialize)]
    struct Refusal {
        error: Code,
        effect: Effect,
    }
    let refusal: Refusal = answer.status.is_server_error().then(|| serde_json::from_slice(&answer.body).ok())??;
    (refusal.effect == Effect::None).then_some(refusal.error)
}

pub fn unreachable_owner() -> Error {
    Code::ConnectionFailed.because("The node that has this session cannot be reached. Try again.").retry_after(1)
}

fn lost_in_flight() -> Error {
    Code::ConnectionFailed
        .because("The node that ran this call went away or cannot be reached, and the call may have taken effect. Take a snapshot before you act again.")
        .after(Effect::Started)
}
