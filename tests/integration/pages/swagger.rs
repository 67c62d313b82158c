use crate::support::*;

#[tokio::test]
async fn our_own_swagger_ui_is_authorized_and_used_by_click_and_type() {
    let client = common_client().await.with_scopes(&["internal"]);
    let session = client.open_with(json!({"url": "/docs", "settle_ms": 30_000})).await;
    session.click("Authorize").await;
    session.type_into("Value", &client.token).await;
    session.click("Apply credentials").await;
    session.click("Close").await;
    session.click("/v1/browsers").await;
    let answered = session.call("click", json!({"element": "Execute", "settle_ms": 30_000})).await.ok();
    answered.shows("Response body").shows(r#""success": true"#);
}
