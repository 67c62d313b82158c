//! The browser's side of the proxy: accepting connections and telling requests from tunnels.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::select_all;
use http::{Method, Request, Response, StatusCode};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::TcpStream;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{interval, sleep};
use tokio_util::io::{InspectReader, InspectWriter};

use super::body::{Body, empty_body};
use super::forward::forward;
use super::opening::Traffic;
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

pub(super) async fn accept_connections(listeners: [(Listener, Traffic); 2], shared: Arc<Shared>) {
    let slots = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    let mut sweeps = interval(pool::IDLE_TIMEOUT);
    loop {
        let accepting = listeners.iter().map(|(listener, _)| Box::pin(listener.socket.accept()));
        tokio::select! {
            (accepted, index, _) = select_all(accepting) => match accepted {
                Ok((stream, _)) => {
                    if let Some(slot) = take_slot(&slots, &shared) {
                        shared.spawn(serve_connection(stream, listeners[index].1, Arc::new(slot), shared.clone()));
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

async fn serve_connection(stream: TcpStream, traffic: Traffic, slot: Arc<Slot>, shared: Arc<Shared>) {
    if stream.set_nodelay(true).is_err() {
        return;
    }
    let counter = shared.clone();
    let count = move |bytes: &[u8]| counter.claim.get().into_iter().for_each(|it| it.policy.traffic.add(bytes.len()));
    let stream = InspectWriter::new(InspectReader::new(stream, count.clone()), count);
    let served = http1::Builder::new()
        .preserve_header_case(true)
        .auto_date_header(false)
        .max_headers(pool::MAX_HEADERS)
        .timer(TokioTimer::new())
        .header_read_timeout(REQUEST_HEAD_TIMEOUT)
        .serve_connection(
            TokioIo::new(stream),
            service_fn(|request| answer(request, traffic, slot.clone(), shared.clone())),
        )
        .with_upgrades()
        .await;
    if let Err(error) = served {
        tracing::trace!(%error, "a proxied connection ended early");
    }
}

async fn answer(
    request: Request<Incoming>,
    traffic: Traffic,
    slot: Arc<Slot>,
    shared: Arc<Shared>,
) -> Result<Response<Body>, HangUp> {
    if request.method() == Method::CONNECT {
        let mut response = Response::new(empty_body());
        if open_tunnel(request, traffic, slot, &shared).await.is_none() {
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

async fn open_tunnel(
    request: Request<Incoming>,
    traffic: Traffic,
    slot: Arc<Slot>,
    shared: &Arc<Shared>,
) -> Option<()> {
    let claim = shared.claim.get()?;
    let destination = Destination::of_authority(request.uri().authority()?.as_str(), None)?;
    let outcome = tunnel::connect(&shared.egress, &claim.policy, &destination).await;
    claim.record(&destination, outcome.as_ref().err());
    let origin = outcome.ok()?;
    let owner = shared.clone();
    shared.spawn(async move {
        let _slot = slot;
        let claim = owner.claim.get()?;
        tunnel::run(hyper::upgrade::on(request), origin, (&destination, traffic), owner.egress.local(), claim)
            .await
            .ok()
    });
    Some(())
}
