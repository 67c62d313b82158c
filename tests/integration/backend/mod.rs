//! What a backend builds on: events, webhooks, the ledger, the operator's view of tenants, and embedded shares.

mod embedding;
mod events;
mod ledger;
mod receiver;
mod tenants;
mod webhooks;

use crate::support::*;

async fn site() -> Site {
    Site::with_pages(&[("/", "<title>Start</title><a href='/download?name=bill.txt'>Bill</a>")]).await
}

fn operator(service: &Service) -> Client {
    service.client("operator").with_scopes(&["admin"])
}

/// Makes a `needs_human` event.
async fn ask(session: &Session, message: &str) {
    session.call("ask_human", json!({ "message": message })).await.ok();
}

/// One field of each item.
fn column(items: &[Value], field: &str) -> Value {
    items.iter().map(|item| item[field].clone()).collect()
}
