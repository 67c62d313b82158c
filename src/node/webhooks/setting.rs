//! Sets, shows and deletes a tenant's webhook. Who may ask is for the route to check.

use super::signature::secret_of;
use crate::{
    auth::{Caller, Scope},
    contract::{Code, Result},
    net::{Failure, Policy, RefusalReason},
    node::core::Node,
    session::SessionOptions,
    store::{Endpoint, Webhook},
};

/// Takes the place of an earlier one, and returns its new secret.
pub async fn set(node: &Node, caller: &Caller, url: &str) -> Result<String> {
    let (url, internal) = (node.resolve(url)?, caller.has(Scope::Internal));
    // A name that is not found may be by the first event. Each delivery is judged again.
    if let Err(Failure::Refused(refusal)) = node.host.egress.check(&policy(&caller.tenant, internal)?, &url).await {
        return Err(Code::EgressBlocked.because(match refusal.reason {
            RefusalReason::NeedsInternalScope => {
                format!("{} is the local service, which takes a token with the internal scope.", refusal.host)
            }
            _ => format!("{refusal}."),
        }));
    }
    let endpoint = Endpoint { url, key: rand::random() };
    node.store().tenant(&caller.tenant).put_webhook(&endpoint, internal).await?;
    Ok(secret_of(&endpoint.key))
}

/// With the number of events that it has yet to take.
pub async fn get(node: &Node, caller: &Caller) -> Result<(Webhook, i64)> {
    let store = node.store().tenant(&caller.tenant);
    let missing = || Code::NotFound.because("This tenant has no webhook. PUT /v1/webhook sets one.");
    Ok((store.webhook().await?.ok_or_else(missing)?, store.undelivered().await?))
}

pub async fn delete(node: &Node, caller: &Caller) -> Result<()> {
    node.store().tenant(&caller.tenant).delete_webhook().await
}

/// A webhook may reach what a plain session of whoever set it may.
pub(super) fn policy(tenant: &str, internal: bool) -> Result<Policy> {
    SessionOptions::default().policy(tenant, internal)
}
