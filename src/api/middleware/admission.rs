//! Lets a request in: a valid token, and room in its tenant's rate and shares.

use std::sync::Arc;

use axum::{
    extract::{Request, State},
    http::{Method, header},
    middleware::Next,
    response::{IntoResponse, Response},
};

use super::{
    admitted::Admitted,
    bodies::{Arriving, LARGE_BODIES},
    closing::is_close,
    guests::Guests,
    rate::Rates,
    task_holders::{Asked, TaskHolders},
    unsent::{UNSENT, count_reply},
};
use crate::{
    api::{call::FORWARDED, connections::Connection},
    auth::Verifier,
    budget::{Budget, BudgetLimits, Grant},
    contract::{Code, Effect, Error, Result},
    node::{SHARE_PREFIX, task_tokens::TASK_PREFIX},
};

/// Those that run, and those that wait for anything.
const CALLS: BudgetLimits = BudgetLimits { what: "calls under way", tenant: 512, node: 4096, reserve: 1024, light: 64 };

pub struct Admission {
    verifier: Arc<Verifier>,
    guests: Arc<Guests>,
    task_holders: TaskHolders,
    rates: Rates,
    calls: Budget,
    closes: Budget,
    bodies: Budget,
    /// Two nodes that forward to each other would otherwise each wait for room that the other holds.
    forwarded_bodies: Budget,
    unsent: Budget,
}

impl Admission {
    pub fn new(verifier: Arc<Verifier>, guests: Arc<Guests>, task_holders: TaskHolders, rates: Rates) -> Arc<Self> {
        let [calls, closes, bodies, forwarded_bodies, unsent] =
            [CALLS, CALLS, LARGE_BODIES, LARGE_BODIES, UNSENT].map(Budget::new);
        Arc::new(Self { verifier, guests, task_holders, rates, calls, closes, bodies, forwarded_bodies, unsent })
    }

    /// Closing frees resources, so it works even for a tenant that is over its rate or has too many other calls.
    async fn count_call(&self, tenant: &str, is_close: bool) -> Result<Grant> {
        if is_close {
            return self.closes.of(tenant).try_take(1);
        }
        self.unsent.of(tenant).check_half_free()?;
        let call = self.calls.of(tenant).try_take(1)?;
        self.rates.spend(tenant).await.map(|()| call)
    }
}

/// Judges by the path, so that no route under `/v1` can be added without it.
pub async fn admit(State(admission): State<Arc<Admission>>, request: Request, next: Next) -> Result<Response> {
    let path = request.uri().path();
    if !(path.starts_with("/v1") || path.starts_with("/mcp")) {
        return Ok(next.run(request).await);
    }
    let credentials = request.headers().get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
    let token =
        credentials.and_then(|text| text.split_once(' ')).filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    let Some((_, token)) = token else {
        return Err(Code::Unauthorized.because(
            "Send the header `Authorization: Bearer JWT`. `tabyard token` or your identity provider makes one.",
        ));
    };
    let identified = if token.trim().starts_with(SHARE_PREFIX) {
        admission.guests.admit(token.trim(), request.method(), path).await
    } else if token.trim().starts_with(TASK_PREFIX) {
        let asked = Asked::by(&request);
        admission.task_holders.admit(token.trim(), asked).await
    } else {
        admission.verifier.verify(token.trim()).await.map_err(Error::from)
    };
    let caller = match identified {
        // RFC 6750: the code is given only when a token was.
        Err(refusal) if refusal.code == Code::Unauthorized => {
            return Ok(([(header::WWW_AUTHENTICATE, r#"Bearer error="invalid_token""#)], refusal).into_response());
        }
        identified => identified?,
    };
    tracing::Span::current().record("tenant", &caller.tenant);
    let (tenant, (mut parts, body)) = (&caller.tenant, request.into_parts());
    let connection = parts.extensions.get::<Arc<Connection>>().cloned();
    connection.iter().for_each(|connection| connection.give_to(tenant));
    let body = Arriving::begin(&parts, body).await?;
    let call = match admission.count_call(tenant, is_close(&parts, body.small())).await {
        Ok(call) => call,
        Err(refusal) => return Err(body.refuse(&parts, refusal)),
    };
    let connection = connection.map(Connection::begin_call);
    let bodies = if parts.headers.contains_key(FORWARDED) { &admission.forwarded_bodies } else { &admission.bodies };
    let (body, room) = body.finish(&parts, &bodies.of(tenant)).await?;
    let unsent = admission.unsent.of(tenant);
    let admitted = Arc::new(Admitted { unsent, _call: call, _body: room, _connection: connection });
    parts.extensions.insert(admitted.clone());
    parts.extensions.insert(caller);
    let may_have_acted = parts.method == Method::POST;
    let response = next.run(Request::from_parts(parts, body)).await;
    count_reply(response, admitted).await.map_err(|error| if may_have_acted { reply_dropped() } else { error })
}

/// Its status is not one that clients retry by themselves.
fn reply_dropped() -> Error {
    let detail = "The call was made, but too many replies are still unread for this one to be kept. Take a snapshot \
                  before you act again.";
    Code::TooLarge.because(detail).after(Effect::Started)
}
