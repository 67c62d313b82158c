//! A page that tries every way to write. It first runs without the gate, which shows that each way works.

use std::{collections::BTreeSet, sync::Arc};

use parking_lot::Mutex;
use tokio::{io::AsyncReadExt, net::TcpListener};
use tokio_util::task::AbortOnDropHandle;

use super::*;

const REQUESTS: &str = "PUT PATCH DELETE PURGE xhr sync-xhr blob keepalive no-cors redirect header parameter beacon \
    later ping form multipart popup blank-frame sandboxed frame frame-form report worker shared-worker service-worker";
const SOCKETS: &str = "socket socket-stream worker-socket shared-worker-socket service-worker-socket";

/// Stands for a WebRTC relay, and notes how many bytes each connection began with.
struct RelayServer {
    address: String,
    beginnings: Arc<Mutex<Vec<usize>>>,
    _server: AbortOnDropHandle<()>,
}

impl RelayServer {
    async fn start() -> Self {
        let (listener, beginnings) = (TcpListener::bind("127.0.0.1:0").await.unwrap(), Arc::<Mutex<Vec<_>>>::default());
        let (address, noted) = (listener.local_addr().unwrap().to_string(), beginnings.clone());
        let server = tokio::spawn(async move {
            loop {
                let count = listener.accept().await.unwrap().0.read(&mut [0; 64]).await.unwrap_or_default();
                noted.lock().push(count);
            }
        });
        Self { address, beginnings, _server: AbortOnDropHandle::new(server) }
    }
}

fn arrived(site: &Site) -> BTreeSet<String> {
    let sent = site.requests().into_iter().filter(|seen| seen.method != "OPTIONS");
    sent.filter_map(|seen| Some(seen.path.strip_prefix("/write/")?.to_owned())).collect()
}

async fn wait_for_all(what: &str, wanted: &str, mut found: impl AsyncFnMut() -> String) {
    for way in wanted.split_whitespace() {
        until(&format!("{what}: {way}"), async || found().await.contains(&format!("{way}\""))).await;
    }
}

async fn try_every_way(client: &Client, site: &Site, origin: &str, mut options: Value) {
    let (relay, is_gated) = (RelayServer::start().await, options["writes"] == "deny");
    options["url"] = format!("{origin}/ways.html?relay={}", relay.address).into();
    (options["allowed_writes"], options["timeout_ms"]) = (json!([format!("POST {origin}/pass")]), 60_000.into());
    let session = client.open_with(options).await;
    for part in ["page", "worker", "shared-worker", "service-worker"] {
        site.wait_for(&format!("/tried/{part}")).await;
    }
    until("both ways to the relay", async || relay.beginnings.lock().len() >= 2).await;
    assert!(relay.beginnings.lock().iter().all(|count| (*count == 0) == is_gated));
    let needed = async || client.get(&format!("{}/timeline", session.path())).await.ok()["allowed_writes"].to_string();
    if is_gated {
        let judged = async || {
            session.call("list_tabs", json!({})).await.ok();
            needed().await
        };
        wait_for_all("a verdict", REQUESTS, judged).await;
    } else {
        wait_for_all("an arrival", &format!("{REQUESTS} {SOCKETS}"), async || json!(arrived(site)).to_string()).await;
    }
    session.close().await;
    if is_gated {
        assert_eq!(arrived(site), BTreeSet::new());
        assert_eq!(site.requests_to("/pass").len(), 1);
    } else {
        site.wait_for("/write/pagehide").await;
    }
}

#[tokio::test]
async fn no_way_gets_through_in_any_browser_with_or_without_tls() {
    let (authority, bundle) = (authority(), tempfile::NamedTempFile::new().unwrap());
    std::fs::write(bundle.path(), authority.pem()).unwrap();
    let service = Service::builder().env("TABYARD_EXTRA_CA_CERTS", bundle.path()).env("TABYARD_WARM_CONTEXTS", "0");
    let service = service.start().await;
    let client = service.fresh_client();
    let secure = SecureSite::start(&authority, site().await).await;
    try_every_way(&client, &secure.site, &secure.origin, json!({ "writes": "allow" })).await;
    let plain = site().await;
    try_every_way(&client, &plain, &plain.cross_site_url(""), json!({ "writes": "deny" })).await;
    for browser in client.get("/v1/browsers").await.ok().list("browsers") {
        let secure = SecureSite::start(&authority, site().await).await;
        let options = json!({ "writes": "deny", "browser_id": browser["browser_id"] });
        try_every_way(&client, &secure.site, &secure.origin, options).await;
    }

    let secure = SecureSite::start(&authority, site().await).await;
    let listed = [format!("* {}/*", secure.origin.replace("https", "wss"))];
    let options = json!({ "url": secure.url("/ways.html"), "writes": "deny", "allowed_writes": listed });
    let _session = client.open_with(options).await;
    secure.site.wait_for("/write/socket").await;
}

#[tokio::test]
async fn a_playwright_script_cannot_get_round_it() {
    let (site, client) = (site().await, fresh_client().await.with_scopes(&["cdp"]));
    let listed = [format!("POST {}", site.url("/write/listed"))];
    let session = open_desk(&client, &site, json!({ "cdp": true, "writes": "deny", "allowed_writes": listed })).await;
    node("tests/web/devtools/gated.js").arg(session.opened.str("cdp_url")).run().await;
    assert_eq!(arrived(&site), BTreeSet::from(["listed".to_owned()]));
}
