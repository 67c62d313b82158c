//! The browser's side of the proxy: accepting connections and telling requests from tunnels.

use std::sync::Arc;
use std::time::Duration;

use http::{Method, Request, Response, StatusCode};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::TcpStream;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{interval, sleep};

use super::body::{Body, empty_body};
use super::forward::forward;
use super::shared::Shared;
use super::{pool, tunnel};
use crate::budget::Grant;
use crate::net::destination::Destination;
use crate::net::egress::Listener;

pub(super) const MAX_CONNECTIONS: usize = 384;
/// A session's further connections count against its tenant's share.
const ASSURED_CONNECTIONS: usize = 64;
/// Also ends a connection that stays idle between requests.
const REQUEST_HEAD_TIMEOUT: Duration = Duration::from_secs(120);
const PAUSE_AFTER_ACCEPT_ERROR: Duration = Duration::from_millis(100);

type Slot = (OwnedSemaphorePermit, Option<Grant>);

/// Makes hyper close the connection without a response.
#[derive(Debug, thiserror::Error)]
#[error("the request was refused or failed")]
struct HangUp;

pub(super) async fn accept_connections(listener: Listener, shared: Arc<Shared>) {
    let slots = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    let mut sweeps = interval(pool::IDLE_TIMEOUT);
    loop {
        tokio::select! {
            accepted = listener.socket.accept() => match accepted {
                Ok((stream, _)) => {
                    if let Some(slot) = take_slot(&slots, &shared) {
                        shared.spawn(serve_connection(stream, Arc::new(slot), shared.clone()));
                    }
                }
                Err(error) => {
                    tracing::warn!(%error, "a proxy could not accept a connection");
                    sleep(PAUSE_AFTER_ACCEPT_ERROR).await;
                }
            },
            _ = sweeps.tick() => shared.pool.close_expired(),
        }
    }
}

fn take_slot(slots: &Arc<Semaphore>, shared: &Shared) -> Option<Slot> {
    let own = slots.clone().try_acquire_owned().ok()?;
    let is_extra = MAX_CONNECTIONS - slots.available_permits() > ASSURED_CONNECTIONS;
    let extra = || shared.egress.extra_connections.of(&shared.claim.get()?.policy.tenant).try_take(1).ok();
    Some((own, if is_extra { Some(extra()?) } else { None }))
}

async fn serve_connection(stream: TcpStream, slot: Arc<Slot>, shared: Arc<Shared>) {
    if stream.set_nodelay(true).is_err() {
        return;
    }
    let served = http1::Builder::new()
        .preserve_header_case(true)
        .auto_date_header(false)
        .max_headers(pool::MAX_HEADERS)
        .timer(TokioTimer::new())
        .header_read_timeout(REQUEST_HEAD_TIMEOUT)
        .serve_connection(TokioIo::new(stream), service_fn(|request| answer(request, slot.clone(), shared.clone())))
        .with_upgrades()
        .await;
    if let Err(error) = served {
        tracing::trace!(%error, "a proxied connection ended early");
    }
}

async fn answer(request: Request<Incoming>, slot: Arc<Slot>, shared: Arc<Shared>) -> Result<Response<Body>, HangUp> {
    if request.method() == Method::CONNECT {
        let mut response = Response::new(empty_body());
        if open_tunnel(request, slot, &shared).await.is_none() {
            *response.status_mut() = StatusCode::BAD_GATEWAY;
        }
        return Ok(response);
    }
    let claim = shared.claim.get().ok_or(HangUp)?;
    let authority = request.uri().authority().filter(|_| request.uri().scheme_str() == Some("http")).ok_or(HangUp)?;
    let destination = Destination::of_authority(authority.as_str(), Some(80)).ok_or(HangUp)?;
    let outcome = forward(&shared, &claim.policy, &destination, request).await;
    claim.record(&destination, outcome.as_ref().err());
    outcome.map_err(|_| HangUp)
}

async fn open_tunnel(request: Request<Incoming>, slot: Arc<Slot>, shared: &Arc<Shared>) -> Option<()> {
    let claim = shared.claim.get()?;
    let destination = Destination::of_authority(request.uri().authority()?.as_str(), None)?;
    let outcome = tunnel::connect(&shared.egress, &claim.policy, &destination).await;
    claim.record(&destination, outcome.as_ref().err());
    let origin = outcome.ok()?;
    let (egress, policy) = (shared.egress.clone(), claim.policy.clone());
    shared.spawn(async move {
        let _slot = slot;
        tunnel::run(hyper::upgrade::on(request), origin, &destination, egress.local(), &policy).await
    });
    Some(())
}
