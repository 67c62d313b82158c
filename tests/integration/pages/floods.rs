//! Pages that try to take more than their share. Each costs at most its own tab.

use std::convert::Infallible;

use axum::{Router, body::Body, routing::get};

use crate::support::*;

/// The page, beside a session of the same tenant, and so in the same browser.
struct Trial {
    session: Session,
    neighbour: Session,
    site: Site,
}

impl Trial {
    async fn of(script: &str) -> Self {
        Self::with(common_client().await, script).await
    }

    async fn with(client: Client, script: &str) -> Self {
        let endless = get(async || {
            let chunks = futures_util::stream::repeat(Ok::<_, Infallible>("<p>Again and again".repeat(100)));
            ([("content-type", "text/html")], Body::from_stream(chunks))
        });
        let page = format!("<!doctype html><button>Go</button><script>onclick = () => {{ {script} }}</script>");
        let site = Site::builder().page("/", &page).routes(Router::new().route("/endless", endless)).start().await;
        let neighbour = client.open(&site.url("/arrival.html?via=neighbour")).await;
        Self { session: client.open(&site.url("/")).await, neighbour, site }
    }

    async fn go(&self, timeout_ms: u64) -> Reply {
        self.session.call("click", json!({"element": "Go", "timeout_ms": timeout_ms, "settle_ms": 300})).await
    }

    async fn leave(&self) {
        let away = json!({"url": self.site.url("/arrival.html?via=escape"), "timeout_ms": 60_000});
        self.session.call("navigate", away).await.ok().shows("arrived via escape");
    }

    async fn end(self) {
        let sign = json!({"element": "Sign the book", "timeout_ms": 60_000});
        self.neighbour.call("click", sign).await.ok().shows("signed after neighbour");
        self.session.close().await;
    }
}

#[tokio::test]
async fn an_endless_loop_times_out_and_can_be_left() {
    let trial = Trial::of("for (;;);").await;
    trial.go(100).await.refused("timeout");
    trial.leave().await;
    trial.end().await;
}

#[tokio::test]
async fn an_endless_loop_in_a_frame_leaves_the_page_readable() {
    let frame = "`<iframe sandbox=allow-scripts srcdoc='<script>for (;;);<\\/script>'></iframe>Beside it`";
    let trial = Trial::of(&format!("document.body.innerHTML = {frame}")).await;
    trial.go(5_000).await.ok().shows("Beside it");
    trial.end().await;
}

#[tokio::test]
async fn a_memory_hog_crashes_only_its_tab() {
    let service = Service::builder().env("TABYARD_PAGE_MEMORY_MB", "300").start().await;
    for morsel in ["Array(1e6).fill(0.5)", "new Uint8Array(1e7).fill(1)"] {
        let hog = format!("const hoard = []; setInterval(() => hoard.length < 150 && hoard.push({morsel}), 5)");
        let trial = Trial::with(service.client("hog"), &hog).await;
        trial.go(5_000).await;
        until("the crash", async || trial.session.call("snapshot", json!({})).await.error() == Some("tab_crashed"))
            .await;
        trial.leave().await;
        trial.end().await;
    }
}

#[tokio::test]
async fn what_a_page_keeps_in_the_browser_s_shared_processes_counts_as_its_memory() {
    let service = Service::builder().env("TABYARD_PAGE_MEMORY_MB", "300").start().await;
    let blob = "hoard.push(new Blob([morsel])); await hoard.at(-1).slice(0, 1).text()";
    for keep in [blob, "await (await caches.open('hoard')).put(`/${count}`, new Response(morsel))"] {
        let hog = format!(
            "const [hoard, morsel] = [[], new Uint8Array(5e6).fill(1)];
             (async () => {{ for (let count = 0; count < 200; count++) {{ {keep}; await new Promise(go => setTimeout(go, 20)) }} }})()"
        );
        let trial = Trial::with(service.fresh_client().with_scopes(&["evaluate"]), &hog).await;
        trial.neighbour.evaluate("void new Worker(URL.createObjectURL(new Blob(['for (;;);'])))").await;
        trial.go(5_000).await;
        let is_stopped = async || trial.session.call("snapshot", json!({})).await.error() == Some("tab_crashed");
        until("the page to be stopped", is_stopped).await;
        trial.leave().await;
        trial.end().await;
    }
}

#[tokio::test]
async fn a_flood_of_popups_stops_at_the_tab_limit() {
    let trial = Trial::of("for (let count = 0; count < 40; count++) open()").await;
    trial.go(60_000).await.ok().event("popup_blocked");
    assert_eq!(trial.session.call("list_tabs", json!({})).await.ok().list("tabs").len(), 20);
    trial.end().await;
}

#[tokio::test]
async fn a_flood_of_alerts_is_bounded_and_can_be_left() {
    let trial = Trial::of("for (;;) alert('x'.repeat(5000))").await;
    let reply = trial.go(300).await;
    assert!(reply.body.len() < 300_000, "{} bytes", reply.body.len());
    trial.leave().await;
    trial.end().await;
}

#[tokio::test]
async fn a_flood_of_questions_can_be_closed() {
    let trial = Trial::of("for (;;) confirm('Again?')").await;
    trial.go(5_000).await.ok();
    assert_eq!(trial.session.call("dialog", json!({"accept": false})).await.ok()["dialog"]["message"], "Again?");
    trial.end().await;
}

#[tokio::test]
async fn a_flood_of_console_messages_is_bounded() {
    let trial = Trial::of("for (let count = 1; count <= 3000; count++) console.log(count, 'x'.repeat(3000))").await;
    trial.go(60_000).await.ok();
    let log = trial.session.call("console", json!({"limit": 1000})).await.ok();
    let last = log["messages"][999]["text"].as_str().unwrap();
    assert!(last.starts_with("3000 x") && last.ends_with('…') && last.len() < 2010, "{last}");
    trial.end().await;
}

#[tokio::test]
async fn a_million_elements_give_a_bounded_reply() {
    let fill = "document.body.insertAdjacentHTML('beforeend', `<p>First<div hidden>${'<i></i>'.repeat(1e6)}</div>`)";
    let trial = Trial::of(fill).await;
    trial.go(60_000).await.ok().shows("First");
    trial.end().await;
}

#[tokio::test]
async fn ten_thousand_levels_are_read_or_cost_the_tab() {
    let nest = "let at = document.body;
        for (let depth = 0; depth < 1e4; depth++) at = at.appendChild(document.createElement('div'));
        at.append('Bottom')";
    let trial = Trial::of(nest).await;
    // Whether the browser's own layout survives depends on the size of its stack.
    let reply = trial.go(60_000).await;
    assert!(reply.error() == Some("tab_crashed") || reply.has("Bottom"), "{reply:?}");
    trial.leave().await;
    trial.end().await;
}

#[tokio::test]
async fn an_endless_response_is_stopped_at_the_deadline() {
    let trial = Trial::of("location = '/endless'").await;
    let reply = trial.go(500).await;
    assert!(reply.error() == Some("timeout") || reply["settled"] == false, "{reply:?}");
    assert!(reply.body.len() < 30_000);
    trial.end().await;
}

#[tokio::test]
async fn floods_of_copies_links_and_prints_are_bounded() {
    let flood = "<button onclick=\"for (let n = 0; n < 2000; n++) { navigator.clipboard.writeText(n); print() }
        for (let n = 0; n < 50; n++) location = `app://${n}`\">Flood</button>";
    let site = Site::with_pages(&[("/", flood)]).await;
    let reply = common_client().await.open(&site.url("/")).await.click("Flood").await;
    for kind in ["copied", "external_link", "print"] {
        let count = reply.list("events").iter().filter(|event| event["type"] == kind).count();
        assert!((1..=5).contains(&count), "{kind}: {reply:?}");
    }
}
