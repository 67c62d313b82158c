use super::{node_tests, shop};
use crate::support::*;

#[tokio::test]
async fn the_official_client_works_through_either_node() {
    let first = Service::builder().env("TABYARD_TENANT_MAX_SESSIONS", "1").start().await;
    let second = Service::builder().database(first.database()).start().await;
    let site = shop().await;
    let tests = node_tests("mcp", &first.fresh_client(), &site);
    tests.env("SECOND_NODE_URL", &second.url).env("OTHER_TOKEN", first.fresh_client().token).run().await;
}
