//! A backend that takes webhooks.

use std::collections::VecDeque;
use std::sync::Arc;

use axum::Router;
use axum::http::{HeaderMap, StatusCode};
use axum::routing::post;
use bytes::Bytes;
use parking_lot::Mutex;
use standardwebhooks::Webhook;

use crate::support::*;

/// In place of a status: no answer, ever.
pub const SILENCE: u16 = 0;

#[derive(Clone)]
pub struct Received {
    pub headers: HeaderMap,
    pub body: Bytes,
}

impl Received {
    /// The event, if the Standard Webhooks library takes it.
    pub fn verified(&self, secret: &str) -> Option<Value> {
        Webhook::new(secret).unwrap().verify(&self.body, &self.headers).ok()?;
        serde_json::from_slice(&self.body).ok()
    }
}

pub struct Receiver {
    pub site: Site,
    received: Arc<Mutex<Vec<Received>>>,
}

impl Receiver {
    /// It answers with these statuses in turn, and from then on with 204.
    pub async fn answering(statuses: &[u16]) -> Self {
        let statuses = Arc::new(Mutex::new(VecDeque::from(statuses.to_vec())));
        let received = Arc::<Mutex<Vec<Received>>>::default();
        let kept = received.clone();
        let take = post(move |headers: HeaderMap, body: Bytes| async move {
            kept.lock().push(Received { headers, body });
            let status = statuses.lock().pop_front().unwrap_or(204);
            if status == SILENCE {
                std::future::pending::<()>().await;
            }
            (StatusCode::from_u16(status).unwrap(), [("location", "/elsewhere")])
        });
        Self { site: Site::builder().routes(Router::new().route("/hook", take)).start().await, received }
    }

    /// Makes it the tenant's webhook, and returns the secret.
    pub async fn subscribe(&self, client: &Client) -> String {
        subscribe(client, &self.site.url("/hook")).await
    }

    pub fn all(&self) -> Vec<Received> {
        self.received.lock().clone()
    }

    /// Counted from 0, once it has come.
    pub async fn request(&self, number: usize) -> Received {
        eventually("a webhook", async || self.all().get(number).cloned()).await
    }
}

pub async fn subscribe(client: &Client, url: &str) -> String {
    client.with_scopes(&["webhooks"]).put("/v1/webhook", json!({ "url": url })).await.ok().str("secret").to_owned()
}
