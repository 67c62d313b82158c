//! Carries a client's bytes to the node that has its session, and back.

use std::{pin::pin, time::Duration};

use axum::{
    http::StatusCode,
    response::{IntoResponse, Response},
};
use futures_util::future::select;
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use tokio::{
    io::{copy, split},
    time::timeout,
};
use tokio_io_timeout::TimeoutStream;
use tokio_util::task::TaskTracker;

use super::socket::{PING_PERIOD, UPGRADE_DEADLINE};
use crate::{
    api::call::{read_answer, unreachable_owner},
    contract::Result,
};

/// The other node sends pings, so silence means that it is gone.
const LONGEST_SILENCE: Duration = PING_PERIOD.saturating_mul(3);

/// `accepted` is the reply for the client if the other node's is no refusal.
pub async fn join(
    calls: &TaskTracker,
    upgrade: OnUpgrade,
    owners: reqwest::Response,
    accepted: Response,
) -> Result<Response> {
    if owners.status() != StatusCode::SWITCHING_PROTOCOLS {
        return read_answer(owners).await.map(IntoResponse::into_response).ok_or_else(unreachable_owner);
    }
    let mut owner = TimeoutStream::new(owners.upgrade().await.map_err(|_| unreachable_owner())?);
    owner.set_read_timeout(Some(LONGEST_SILENCE));
    calls.spawn(async move {
        let Ok(Ok(client)) = timeout(UPGRADE_DEADLINE, upgrade).await else { return };
        let owner = pin!(owner);
        let ((mut from_client, mut to_client), (mut from_owner, mut to_owner)) =
            (split(TokioIo::new(client)), split(owner));
        select(pin!(copy(&mut from_client, &mut to_owner)), pin!(copy(&mut from_owner, &mut to_client))).await;
    });
    Ok(accepted)
}
