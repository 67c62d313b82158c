//! What a session is given when it opens: a proxy, headers, a login, a device, and files to block.

mod device;
mod proxy;
mod requests;

use axum::{Router, routing::get};

use crate::support::*;

/// `/controlled` loads again once its service worker, which passes every request on, controls it.
fn site_with_workers() -> SiteBuilder {
    const REPORT: &str = "fetch(`/report?${location.pathname} ${navigator.userAgent} ${navigator.language} \
        ${navigator.userAgentData.brands.length > 0} ${(1.5).toLocaleString()}`);";
    const SERVICE: &str = "oninstall = () => skipWaiting(); onactivate = (event) => event.waitUntil(clients.claim());
        onfetch = (event) => event.respondWith(fetch(event.request));";
    let script = |text: String| get(([("content-type", "text/javascript")], text));
    let routes = Router::new().route("/service.js", script(format!("{SERVICE}{REPORT}")));
    let routes = routes.route("/own.js", script(REPORT.into())).route("/shared.js", script(REPORT.into()));
    let page = format!(
        "<script>if (navigator.serviceWorker.controller) {{
            new Worker('/own.js'); new SharedWorker('/shared.js'); {REPORT}
            document.write('<img src=/picture onerror=\"fetch(`/done`)\">');
        }} else {{
            navigator.serviceWorker.oncontrollerchange = () => location.reload();
            navigator.serviceWorker.register('/service.js');
        }}</script>"
    );
    Site::builder().routes(routes).page("/controlled", &page)
}

async fn reports(site: &Site) -> Vec<Seen> {
    until("the page and its three workers", async || site.requests_to("/report").len() >= 4).await;
    site.requests_to("/report")
}
