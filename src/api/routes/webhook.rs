//! The URL to which a tenant's events are sent.

use std::sync::Arc;

use axum::{Extension, extract::State};
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    api::{
        answer::{Answer, Done, success},
        app::App,
    },
    auth::{Caller, Scope},
    contract::Result,
    node::webhooks,
    session::without_passwords,
    tools::registry::{JsonBody, parse, schema},
};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({ "url": "https://backend.example/tabyard/events" }))]
struct NewWebhook {
    /// It must be one that a page may reach.
    #[schema(min_length = 1, max_length = 2048)]
    url: String,
}

#[derive(Serialize, ToSchema)]
struct WebhookSecret {
    /// For a Standard Webhooks library. It is given only this once.
    secret: String,
}

#[derive(Serialize, ToSchema)]
struct WebhookStatus {
    url: String,
    /// Its receiver answered 410, so it gets nothing until it is set again.
    disabled: bool,
    /// The events that it has yet to take.
    undelivered: i64,
    /// Why the latest attempt that failed did so. It stays after a success.
    last_failure: Option<String>,
    last_failure_at: Option<DateTime<Utc>>,
}

/// Set the webhook
///
/// From now on each event is posted to it, signed as Standard Webhooks specifies, until it answers with a 2xx status or
/// three days have passed. It takes the place of an earlier one, with a new secret. Needs the `webhooks` scope.
#[utoipa::path(put, path = "/v1/webhook", tag = "Events", request_body = NewWebhook,
    responses((status = 200, body = WebhookSecret)))]
pub async fn put_webhook(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    body: JsonBody,
) -> Result<Answer> {
    caller.require(Scope::Webhooks)?;
    let NewWebhook { url } = body.read(|body| parse(&schema::standalone::<NewWebhook>(), body.tree()?)).await?;
    Ok(success(WebhookSecret { secret: webhooks::set(&app.node, &caller, &url).await? }))
}

/// Get the webhook
///
/// Its URL, and how its deliveries go. Needs the `webhooks` scope.
#[utoipa::path(get, path = "/v1/webhook", tag = "Events", responses((status = 200, body = WebhookStatus)))]
pub async fn get_webhook(State(app): State<Arc<App>>, Extension(caller): Extension<Caller>) -> Result<Answer> {
    caller.require(Scope::Webhooks)?;
    let (webhook, undelivered) = webhooks::get(&app.node, &caller).await?;
    Ok(success(WebhookStatus {
        url: without_passwords(webhook.endpoint.url.as_str()),
        disabled: webhook.state.is_disabled,
        undelivered,
        last_failure: webhook.state.last_failure,
        last_failure_at: webhook.state.last_failure_at,
    }))
}

/// Delete the webhook
///
/// What it has not taken yet stays in the feed. Gives the same reply when repeated. Needs the `webhooks` scope.
#[utoipa::path(delete, path = "/v1/webhook", tag = "Events", responses((status = 200, body = Done)))]
pub async fn delete_webhook(State(app): State<Arc<App>>, Extension(caller): Extension<Caller>) -> Result<Answer> {
    caller.require(Scope::Webhooks)?;
    webhooks::delete(&app.node, &caller).await.map(|()| success(Done {}))
}
