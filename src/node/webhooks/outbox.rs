//! Sends the deliveries that are due. Each tenant has a task of its own, so a slow receiver holds up no other.

use std::{sync::Arc, time::Duration};

use chrono::Utc;
use futures_util::future::join_all;
use http::{StatusCode, header::RETRY_AFTER};
use tokio::time::{Instant, sleep};

use super::{retries::delay_after, setting::policy, signature::signed_headers};
use crate::{
    budget::{Budget, BudgetLimits},
    contract::{Error, Result, clip},
    net::Poster,
    node::core::Node,
    store::{Delivery, TenantStore, Webhook},
};

const LOOK_PERIOD: Duration = Duration::from_millis(500);
const SENDERS: BudgetLimits = BudgetLimits { node: 256, ..BudgetLimits::one_each("senders of webhooks") };
const REQUESTS_AT_ONCE: u32 = 8;
const ANSWER_DEADLINE: Duration = Duration::from_secs(15);
/// For so long, no other node takes a delivery that is under way.
const CLAIM: Duration = Duration::from_secs(20);
/// After this, a tenant with a backlog gives its sender's place to whoever is next.
const TURN: Duration = Duration::from_secs(10);
const MAX_FAILURE_CHARS: usize = 500;

/// Why a receiver did not take an event.
struct Rejection {
    cause: String,
    retry_after_s: Option<u64>,
    /// It wants no more events.
    is_gone: bool,
}

/// It goes on until it is dropped.
pub async fn keep_delivering(node: Arc<Node>) {
    let senders = Budget::new(SENDERS);
    loop {
        sleep(LOOK_PERIOD).await;
        // Twice as many, since some of them have a sender already.
        let due = node.store().maintenance().tenants_with_due_deliveries(2 * SENDERS.node as u32).await;
        for tenant in due.unwrap_or_default() {
            let (Ok(place), node) = (senders.of(&tenant).try_take(1), node.clone()) else { continue };
            tokio::spawn(node.stopping.clone().run_until_cancelled_owned(async move {
                if let Err(error) = deliver_due(&node, &tenant).await {
                    tracing::warn!(tenant, error = error.code.name(), "events could not be sent to a webhook");
                    sleep(TURN).await;
                }
                drop(place);
            }));
        }
    }
}

async fn deliver_due(node: &Node, tenant: &str) -> Result<()> {
    let (store, began) = (node.store().tenant(tenant), Instant::now());
    let Some(webhook) = store.webhook().await? else { return Ok(()) };
    let (policy, url) = (policy(tenant, webhook.state.internal)?, webhook.endpoint.url.clone());
    let poster =
        Poster::start(node.host.egress.clone(), policy, url, ANSWER_DEADLINE).await.map_err(Error::internal)?;
    while began.elapsed() < TURN {
        let due = store.claim_deliveries(REQUESTS_AT_ONCE, CLAIM).await?;
        if due.is_empty() {
            break;
        }
        // After the claim, so that no event goes to a URL that was replaced before the event happened.
        let Some(current) = store.webhook().await?.filter(|it| it.state.revision == webhook.state.revision) else {
            let given_back = join_all(due.iter().map(|delivery| store.postpone_delivery(delivery, Duration::ZERO)));
            return given_back.await.into_iter().collect();
        };
        let ended = join_all(due.iter().map(|delivery| deliver(&store, &current, &poster, delivery))).await;
        ended.into_iter().collect::<Result<()>>()?;
    }
    Ok(())
}

async fn deliver(store: &TenantStore<'_>, webhook: &Webhook, poster: &Poster, delivery: &Delivery) -> Result<()> {
    // It may have been queued for an earlier webhook, which had the scope that this one lacks.
    if webhook.state.is_disabled || delivery.internal && !webhook.state.internal {
        return store.end_delivery(delivery).await;
    }
    let Some(rejection) = attempt(webhook, poster, delivery).await? else {
        count("delivered");
        return store.end_delivery(delivery).await;
    };
    let cause = clip(&rejection.cause, MAX_FAILURE_CHARS);
    store.note_webhook_failure(webhook.state.revision, &cause, rejection.is_gone).await?;
    match delay_after(delivery.attempts, rejection.retry_after_s) {
        Some(delay) => {
            count("failed");
            store.postpone_delivery(delivery, delay).await
        }
        None => {
            count("given_up");
            store.end_delivery(delivery).await
        }
    }
}

/// None if the receiver took it.
async fn attempt(webhook: &Webhook, poster: &Poster, delivery: &Delivery) -> Result<Option<Rejection>> {
    let body = serde_json::to_vec(&delivery.event).map_err(Error::internal)?;
    let headers = signed_headers(&webhook.endpoint.key, &delivery.event.id.to_string(), Utc::now().timestamp(), &body)?;
    Ok(match poster.post(headers, body).await {
        Ok(answer) if answer.status().is_success() => None,
        Ok(answer) => Some(Rejection {
            cause: format!("The receiver answered HTTP {}.", answer.status().as_u16()),
            retry_after_s: answer.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok()?.parse().ok()),
            is_gone: answer.status() == StatusCode::GONE,
        }),
        Err(failure) => Some(Rejection { cause: format!("{failure}."), retry_after_s: None, is_gone: false }),
    })
}

fn count(outcome: &'static str) {
    metrics::counter!("tabyard_webhook_attempts_total", "outcome" => outcome).increment(1);
}
