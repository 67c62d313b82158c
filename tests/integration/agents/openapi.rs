use super::{node_tests, shop};
use crate::support::*;

#[tokio::test]
async fn the_committed_document_is_the_one_that_is_printed_and_served() {
    let committed = std::fs::read_to_string(project_path("openapi/openapi.json")).unwrap();
    let printed = tabyard(&["openapi"]).run().await;
    assert!(committed == printed, "run: cargo run -- openapi > openapi/openapi.json");
    let served = common_client().await.get("/openapi.json").await.ok();
    assert!(served.json == committed.parse::<Value>().unwrap(), "/openapi.json differs");
}

#[tokio::test]
async fn its_examples_work_and_the_replies_fit_its_schemas() {
    let client = shared_service()
        .await
        .client("operator")
        .with_scopes(&["internal", "evaluate", "storage", "secrets", "webhooks", "approve", "admin"]);
    node_tests("openapi", &client, &shop().await).run().await;
}
