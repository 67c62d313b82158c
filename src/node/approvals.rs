//! Lists and answers held writes. Any node can, since the one that holds a write looks for its answer in Postgres.

use std::time::Duration;

use tokio::time::{Instant, sleep};
use uuid::Uuid;

use super::{core::Node, records::Records};
use crate::{
    auth::{Caller, Scope},
    contract::{Code, Error, Result, SessionId},
    store::{Approval, ApprovalState, TenantStore},
};

const SENDING_PATIENCE: Duration = Duration::from_secs(15);
const LOOK_GAP: Duration = Duration::from_millis(50);

pub async fn held(node: &Node, caller: &Caller, session: Option<SessionId>) -> Result<Vec<Approval>> {
    let own = only_session_of(caller)?;
    if own.zip(session).is_some_and(|(own, asked)| own != asked) {
        return Ok(Vec::new());
    }
    node.store().tenant(&caller.tenant).held_approvals(own.or(session), caller.has(Scope::Internal)).await
}

/// An approval succeeds only once the write's node has taken it up.
pub async fn answer(node: &Node, caller: &Caller, id: Uuid, is_approved: bool, note: Option<&str>) -> Result<()> {
    let (own, store) = (only_session_of(caller)?, node.store().tenant(&caller.tenant));
    let found = store.approval_status(id).await?.filter(|it| own.is_none_or(|own| own == it.session_id));
    Records::of(node, caller).session(found.ok_or_else(not_found)?.session_id).await?;
    if !store.answer_approval(id, is_approved, note).await? {
        return Err(ended(state_of(&store, id).await?));
    }
    if is_approved { wait_until_sent(&store, id).await } else { Ok(()) }
}

pub fn not_found() -> Error {
    Code::NotFound.because("There is no such approval. GET /v1/approvals lists those that wait.")
}

async fn wait_until_sent(store: &TenantStore<'_>, id: Uuid) -> Result<()> {
    let deadline = Instant::now() + SENDING_PATIENCE;
    loop {
        sleep(LOOK_GAP).await;
        if Instant::now() > deadline {
            store.lapse_approval(id).await?;
        }
        match state_of(store, id).await? {
            ApprovalState::Approved => {}
            ApprovalState::Sent => return Ok(()),
            state => return Err(ended(state)),
        }
    }
}

async fn state_of(store: &TenantStore<'_>, id: Uuid) -> Result<ApprovalState> {
    Ok(store.approval_status(id).await?.ok_or_else(not_found)?.state)
}

fn ended(state: ApprovalState) -> Error {
    Code::ApprovalEnded.because(match state {
        ApprovalState::Approved | ApprovalState::Sent => "This write has been approved already.",
        ApprovalState::Refused => "This write has been refused already.",
        ApprovalState::Held | ApprovalState::Lapsed => {
            "This write was not sent, and now cannot be: its time ran out, or its page or its browser has gone."
        }
    })
}

/// None for a caller who may answer for all of the tenant's sessions.
fn only_session_of(caller: &Caller) -> Result<Option<SessionId>> {
    match caller.guest.filter(|guest| guest.may_control) {
        Some(guest) => Ok(Some(guest.session_id)),
        None => caller.require(Scope::Approve).map(|()| None),
    }
}
