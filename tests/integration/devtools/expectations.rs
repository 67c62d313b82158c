//! What clients expect of a browser that is their own.

use super::*;

#[tokio::test]
async fn a_client_finds_the_address_sees_no_proxy_and_uploads_by_its_own_path() {
    let (site, client) = (Site::with_pages(&[("/", "<input type=file>")]).await, scripter(shared_service().await));
    client.send_file("report.txt", "an earlier one").await.ok();
    let session = open_for_scripts(&client, &site.url("/"), json!({})).await;
    let address = session.opened.str("cdp_url");
    let version = Reply::of(http().get(format!("{}/json/version", address.replacen("ws", "http", 1)))).await.ok();
    assert!(version["webSocketDebuggerUrl"] == address && address.contains("/devtools/browser/"));

    let (mut wire, page) = Wire::to_page(address).await;
    wire.call(&page, "Network.enable", json!({})).await.unwrap();
    wire.evaluate(&page, "fetch('/').then(() => 1)").await;
    let headers = wire.event("Network.requestWillBeSentExtraInfo").await["headers"].to_string().to_lowercase();
    assert!(headers.contains("user-agent") && !headers.contains("proxy"), "{headers}");

    let input =
        wire.call(&page, "Runtime.evaluate", json!({ "expression": "document.querySelector('input')" })).await.unwrap();
    let choice = json!({ "objectId": input["result"]["objectId"], "files": ["/home/ada/report.txt"] });
    assert!(wire.call(&page, "DOM.setFileInputFiles", choice.clone()).await.unwrap_err().contains("POST /v1/files"));
    client.send_file("report.txt", "figures").await.ok();
    wire.call(&page, "DOM.setFileInputFiles", choice.clone()).await.unwrap();
    assert_eq!(wire.evaluate(&page, "document.querySelector('input').files[0].text()").await, "figures");
    client.send_file("report.txt", "other figures").await.ok();
    assert!(wire.call(&page, "DOM.setFileInputFiles", choice).await.unwrap_err().contains("Several"));
    assert_eq!(wire.evaluate(&page, "typeof queryLocalFonts").await, "undefined");

    // It holds the port, and does not listen.
    let deaf = tokio::net::TcpSocket::new_v4().unwrap();
    deaf.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    for scheme in ["http", "https"] {
        let failed = wire
            .call(&page, "Page.navigate", json!({ "url": format!("{scheme}://{}/", deaf.local_addr().unwrap()) }))
            .await;
        assert_eq!(failed.unwrap()["errorText"], "net::ERR_CONNECTION_REFUSED");
    }
}

#[tokio::test]
async fn all_of_a_sessions_contexts_share_its_limit_on_tabs() {
    let session = open_for_scripts(&scripter(shared_service().await), "about:blank", json!({})).await;
    let mut wire = Wire::connect(session.opened.str("cdp_url")).await.unwrap();
    let mut made = 0;
    for _ in 0..2 {
        let context = wire.call("", "Target.createBrowserContext", json!({})).await.unwrap();
        for _ in 0..10 {
            made += usize::from(wire.call("", "Target.createTarget", context.clone()).await.is_ok());
        }
    }
    assert_eq!(made, 19);
}
