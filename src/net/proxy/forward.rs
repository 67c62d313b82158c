//! Plain HTTP, passed on as it came but for the hop-by-hop headers.

use std::sync::Arc;
use std::time::Duration;

use http::header::{CONNECTION, CONTENT_LENGTH, PROXY_AUTHORIZATION, TRANSFER_ENCODING};
use http::request::Parts;
use http::uri::PathAndQuery;
use http::{HeaderMap, Method, Request, Response, StatusCode, Version};
use http_body_util::{BodyExt, Either};
use hyper::body::{Body as _, Incoming};
use tokio::time::timeout;

use super::body::{Body, empty_body};
use super::pool::OriginConnection;
use super::shared::Shared;
use crate::net::destination::Destination;
use crate::net::{Failure, Policy};

/// Long enough for long polls and uploads. A response's body may take any time.
const RESPONSE_HEAD_TIMEOUT: Duration = Duration::from_secs(600);

const HOP_BY_HOP: &[&str] = &[
    "connection",
    "keep-alive",
    "proxy-authenticate",
    "proxy-authorization",
    "proxy-connection",
    "te",
    "trailer",
    "transfer-encoding",
    "upgrade",
];

pub(super) async fn forward(
    shared: &Arc<Shared>,
    policy: &Policy,
    destination: &Destination,
    request: Request<Incoming>,
) -> Result<Response<Body>, Failure> {
    let mut response = timeout(RESPONSE_HEAD_TIMEOUT, exchange(shared, policy, destination, request))
        .await
        .map_err(|_| Failure::unreachable(destination, "timed out waiting for a response"))??;
    // The browser would take it for this proxy's own challenge.
    if response.status() == StatusCode::PROXY_AUTHENTICATION_REQUIRED {
        return Err(Failure::proxy_wants_login(destination));
    }
    drop_hop_by_hop(response.headers_mut());
    *response.version_mut() = Version::HTTP_11;
    // Malformed chunks show only after the head has gone to the browser.
    let (shared, destination) = (shared.clone(), destination.clone());
    let note_fault = move |error: hyper::Error| {
        shared
            .claim
            .get()
            .inspect(|claim| claim.record(&destination, Some(&Failure::of_exchange(&destination, &error))));
        error
    };
    Ok(response.map(|body| Either::Left(body.map_err(note_fault).boxed())))
}

async fn exchange(
    shared: &Arc<Shared>,
    policy: &Policy,
    destination: &Destination,
    request: Request<Incoming>,
) -> Result<Response<Incoming>, Failure> {
    let (mut head, body) = request.into_parts();
    drop_hop_by_hop(&mut head.headers);
    let local = shared.egress.local();
    if let Some(placeholder) = &policy.token_placeholder
        && local.origin.is_named_by(destination)
    {
        // Its reply would be the request, with the token in it.
        if head.method == Method::TRACE {
            return Err(Failure::unreachable(destination, "TRACE is not sent to the local service"));
        }
        local.fill_placeholder(&mut head.headers, &policy.tenant, placeholder);
    }
    let can_repeat = head.method.is_idempotent() && body.is_end_stream();
    let mut body = Either::Left(body.boxed());

    // The origin may have closed an idle connection just now, which is no reason to fail the request.
    if let Some(mut idle) = shared.pool.take(destination) {
        let request = addressed_for(&idle, head.clone(), body);
        body = match idle.sender.try_send_request(request).await {
            Ok(response) => {
                shared.reuse_when_done(idle);
                return Ok(response);
            }
            Err(mut error) => match error.take_message() {
                Some(unsent) => unsent.into_body(),
                None if can_repeat => empty_body(),
                None => return Err(Failure::of_exchange(destination, &error.into_error())),
            },
        };
    }

    let mut fresh = shared.connect(policy, destination).await?;
    let request = addressed_for(&fresh, head, body);
    let response =
        fresh.sender.send_request(request).await.map_err(|error| Failure::of_exchange(destination, &error))?;
    shared.reuse_when_done(fresh);
    Ok(response)
}

/// An origin is sent the path alone, an upstream proxy the whole URL and our login.
fn addressed_for(connection: &OriginConnection, mut head: Parts, body: Body) -> Request<Body> {
    match &connection.upstream {
        Some(upstream) => head.headers.extend(upstream.authorization.clone().map(|login| (PROXY_AUTHORIZATION, login))),
        None => head.uri = head.uri.path_and_query().cloned().unwrap_or(PathAndQuery::from_static("/")).into(),
    }
    Request::from_parts(head, body)
}

fn drop_hop_by_hop(headers: &mut HeaderMap) {
    let listed = headers.get_all(CONNECTION).iter().filter_map(|value| value.to_str().ok());
    let listed: Vec<&str> = listed.flat_map(|value| value.split(',')).map(str::trim).collect();
    // RFC 9112: a length beside a transfer coding is wrong, and must not be passed on.
    let has_false_length = headers.contains_key(TRANSFER_ENCODING);
    // Copied, since removing from a `HeaderMap` reorders it.
    let mut kept = HeaderMap::new();
    for (name, value) in headers.iter() {
        let is_dropped = HOP_BY_HOP.contains(&name.as_str())
            || listed.iter().any(|listed| listed.eq_ignore_ascii_case(name.as_str()))
            || (has_false_length && name == CONTENT_LENGTH);
        if !is_dropped {
            kept.append(name, value.clone());
        }
    }
    *headers = kept;
}
