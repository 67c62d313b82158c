//! MCP, function calling, the dashboard and the examples.

mod clients;
mod computer_use;
mod dashboard;
mod functions;
mod live_view;
mod mcp;
mod openapi;

use crate::support::*;

async fn shop() -> Site {
    Site::builder().folder("examples/shop").start().await
}

/// A file of Node tests in `tests/web/agents`, run as this client's tenant.
fn node_tests(name: &str, client: &Client, site: &Site) -> Script {
    node(&format!("tests/web/agents/{name}.test.js"))
        .env("TABYARD_URL", &client.url)
        .env("TABYARD_TOKEN", &client.token)
        .env("SITE_URL", site.url(""))
}
