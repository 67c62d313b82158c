//! One tenant's agents, who ask more of a node than its processor can do.

use std::cell::Cell;

use futures_util::future::join_all;

use super::shopper::{Shopper, progress};
use crate::support::*;

const AGENTS: usize = 12;
const HEAVY_PAGE: &str = "<button onclick=\"for (const end = Date.now() + 400; Date.now() < end; );
    fetch('/count', { method: 'POST' })\">Count</button>";

/// The shoppers must get on meanwhile. Returns how many of the crowd's clicks were refused.
pub async fn overload(node: &Service, shoppers: &[Shopper]) -> usize {
    let (site, client, mut sessions) =
        (Site::with_pages(&[("/", HEAVY_PAGE), ("/count", "")]).await, node.fresh_client(), Vec::new());
    for _ in 0..AGENTS {
        let open = async || {
            Some(client.post("/v1/sessions", json!({ "url": site.url("/"), "timeout_ms": 60_000 })).await)
                .filter(|reply| reply.status != 503)
        };
        sessions.push(Session::new(client.clone(), eventually("room for one of the crowd", open).await.ok()));
    }
    let (done, refused, is_over) = (Cell::new(0), Cell::new(0), Cell::new(false));
    let click = async |session: &Session| {
        while !is_over.get() {
            let reply =
                session.call("click", json!({ "element": "Count", "timeout_ms": 60_000, "settle_ms": 60_000 })).await;
            if reply.status == 200 {
                done.set(done.get() + 1);
                continue;
            }
            assert_eq!(reply.refused("at_capacity")["effect"], "none");
            refused.set(refused.get() + 1);
            tokio::time::sleep(std::time::Duration::from_millis(200)).await;
        }
    };
    let watch = async {
        until("each of the crowd to have had a turn", async || done.get() + refused.get() > 2 * AGENTS).await;
        progress(shoppers).await;
        is_over.set(true);
    };
    tokio::join!(watch, join_all(sessions.iter().map(click)));
    assert_eq!(site.requests_to("/count").len(), done.get());
    join_all(sessions.iter().map(Session::close)).await;
    refused.get()
}
