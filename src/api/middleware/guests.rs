//! Lets in the holder of a token that is for one session: a share's, or a DevTools client's.

use std::{num::NonZeroU32, sync::Arc, time::Duration};

use axum::http::Method;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

use crate::{
    auth::{Caller, Guest},
    budget::{Budget, BudgetLimits, TenantBudget},
    contract::{Code, Result, SessionId},
    node::{Node, devtools_session, shares},
    tools,
};

/// For all of a session's guests together. It leaves the tenant half of its default rate.
const REQUESTS_A_SECOND: u32 = 50;
const LOOKUP_PATIENCE: Duration = Duration::from_secs(5);
const MAX_IDLE_BUCKETS: usize = 1_000;

pub struct Guests {
    node: Arc<Node>,
    /// Anyone can cause a lookup, so these queue here and not among the node's own.
    lookups: TenantBudget,
    rates: DefaultKeyedRateLimiter<SessionId>,
}

impl Guests {
    pub fn new(node: Arc<Node>) -> Self {
        let rate = NonZeroU32::new(REQUESTS_A_SECOND).unwrap_or(NonZeroU32::MIN);
        Self {
            node,
            lookups: Budget::new(BudgetLimits::one_each("lookups of shares")).of(""),
            rates: RateLimiter::keyed(Quota::per_second(rate)),
        }
    }

    pub async fn admit(&self, token: &str, method: &Method, path: &str) -> Result<Caller> {
        let ended = || Code::Unauthorized.because("This link has ended, or is not complete. Ask for a new one.");
        let turn = self.lookups.take_within(1, LOOKUP_PATIENCE).await?;
        let caller = shares::guest_with(&self.node, token).await?.ok_or_else(ended)?;
        drop(turn);
        let guest = caller.guest.ok_or_else(ended)?;
        if !may_call(guest, method, path) {
            let tools = if guest.may_control { "watch, take_control, input, hand_back and approvals" } else { "watch" };
            return Err(Code::Forbidden.because(format!("This share's token is only for {tools}, on its own session.")));
        }
        self.spend(guest.session_id).map(|()| caller)
    }

    pub async fn admit_devtools_client(&self, token: &str) -> Result<(SessionId, Caller)> {
        let unknown = || Code::Unauthorized.because("This is no session's cdp_url. Open a session with `cdp: true`.");
        let turn = self.lookups.take_within(1, LOOKUP_PATIENCE).await?;
        let (id, caller) = devtools_session(&self.node, token).await?.ok_or_else(unknown)?;
        drop(turn);
        self.spend(id).map(|()| (id, caller))
    }

    fn spend(&self, session: SessionId) -> Result<()> {
        if self.rates.len() > MAX_IDLE_BUCKETS {
            self.rates.retain_recent();
        }
        let too_fast = |_| {
            let detail = format!(
                "A session's shares and its cdp_url may make {REQUESTS_A_SECOND} requests a second. Slow down."
            );
            Code::QuotaExceeded.because(detail).retry_after(1)
        };
        self.rates.check_key(&session).map_err(too_fast)
    }
}

fn may_call(guest: Guest, method: &Method, path: &str) -> bool {
    if path == "/v1/approvals" || path.starts_with("/v1/approvals/") {
        return guest.may_control;
    }
    let tool = path.strip_prefix(&format!("/v1/sessions/{}/", guest.session_id)).and_then(tools::named);
    method == Method::POST && tool.is_some_and(|tool| tool.only_watches() || guest.may_control && !tool.is_for_models())
}
