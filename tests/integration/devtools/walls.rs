//! What a client cannot do. The files and listeners that it aims at are the test's own.

use base64::prelude::*;

use super::*;

const TOKEN: &str = "t0ken-of-the-local-service";

async fn browser_ids(client: &Client) -> Vec<Value> {
    client.get("/v1/browsers").await.ok().list("browsers").iter().map(|it| it["browser_id"].clone()).collect()
}

/// Opens a tab in a context that the client makes.
async fn further_page(wire: &mut Wire) -> String {
    let asked = json!({ "proxyBypassList": "*", "originsWithUniversalNetworkAccess": ["http://127.0.0.1"] });
    let context = wire.call("", "Target.createBrowserContext", asked).await.unwrap()["browserContextId"].clone();
    let tab = wire.call("", "Target.createTarget", json!({ "url": "", "browserContextId": context })).await.unwrap();
    wire.attach(&tab["targetId"]).await
}

async fn go(wire: &mut Wire, page: &str, url: &str) -> Value {
    wire.call(page, "Page.navigate", json!({ "url": url })).await.unwrap()["errorText"].clone()
}

#[tokio::test]
async fn a_devtools_client_stays_within_the_egress_rule_and_sees_only_its_session() {
    let (site, closed) = (desk().await, Site::start().await);
    let service = Service::builder().env("TABYARD_EGRESS_ALLOW", format!("127.0.0.1:{}", site.port)).start().await;
    let client = scripter(&service);
    let _neighbour = client.open(&site.url("/me?neighbour")).await;
    for browser_id in browser_ids(&client).await {
        let session = open_for_scripts(&client, &site.url("/me"), json!({ "browser_id": browser_id })).await;
        let (mut wire, page) = Wire::to_page(&address(&session, &service)).await;
        let everything = json!({ "discover": true, "filter": [{}] });
        wire.call("", "Target.setDiscoverTargets", everything).await.unwrap();
        assert_eq!(wire.call("", "Target.getBrowserContexts", json!({})).await, Ok(json!({ "browserContextIds": [] })));
        let own_proxy = json!({ "proxyServer": closed.url("") });
        assert!(wire.call("", "Target.createBrowserContext", own_proxy).await.is_err());
        assert!(wire.call("", "Storage.getCookies", json!({ "browserContextId": "0" })).await.is_err());
        assert!(wire.call("0", "Runtime.enable", json!({})).await.is_err());

        for page in [page, further_page(&mut wire).await] {
            assert!(go(&mut wire, &page, &closed.url("/direct")).await.is_string());
            wire.call(&page, "Fetch.enable", json!({})).await.unwrap();
            let going = wire.send(&page, "Page.navigate", json!({ "url": site.url("/me") })).await;
            let rerouted =
                json!({ "requestId": wire.event("Fetch.requestPaused").await["requestId"], "url": closed.url("/") });
            wire.call(&page, "Fetch.continueRequest", rerouted).await.unwrap();
            assert!(wire.reply(going).await.unwrap()["errorText"].is_string());
            // A full browser loads an error page again by itself, and nobody would let that request go.
            wire.call(&page, "Fetch.disable", json!({})).await.unwrap();
        }
        let seen = Value::from(wire.received).to_string();
        assert!(!seen.contains("neighbour") && !seen.contains("chrome://"), "{seen}");
        session.snapshot().await.event("request_blocked");
    }
    assert!(closed.requests().is_empty());
}

#[tokio::test]
async fn a_devtools_client_reads_and_writes_no_file_of_the_machine() {
    let (service, site, folder) = (shared_service().await, desk().await, tempfile::tempdir().unwrap());
    let (client, path) = (scripter(service), folder.path().join("private.txt"));
    std::fs::write(&path, "private words").unwrap();
    let url = format!("file://{}", path.display());
    for browser_id in browser_ids(&client).await {
        let session = open_for_scripts(&client, &site.url("/index.html"), json!({ "browser_id": browser_id })).await;
        let (mut wire, page) = Wire::to_page(&address(&session, service)).await;
        let elsewhere = json!({ "behavior": "allow", "downloadPath": folder.path(), "eventsEnabled": true });
        wire.call("", "Browser.setDownloadBehavior", elsewhere.clone()).await.unwrap();
        wire.call(&page, "Page.setDownloadBehavior", elsewhere).await.unwrap();
        wire.evaluate(&page, "document.links[0].click()").await;
        while wire.event("Browser.downloadProgress").await["state"] != "completed" {}
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);

        let frame_id =
            wire.call(&page, "Page.getFrameTree", json!({})).await.unwrap()["frameTree"]["frame"]["id"].clone();
        let drop = |data| json!({ "type": "drop", "x": 5, "y": 5, "data": data });
        for (method, params) in [
            ("Page.navigate", json!({ "url": url })),
            ("Target.createTarget", json!({ "url": url })),
            ("DOM.setFileInputFiles", json!({ "files": [path], "nodeId": 1 })),
            ("Input.dispatchDragEvent", drop(json!({ "items": [], "files": [path], "dragOperationsMask": 1 }))),
            ("Page.getResourceContent", json!({ "frameId": frame_id, "url": url })),
        ] {
            assert!(wire.call(&page, method, params).await.is_err(), "{method}");
        }
        let world = json!({ "frameId": frame_id, "grantUniveralAccess": true });
        let world = wire.call(&page, "Page.createIsolatedWorld", world).await.unwrap()["executionContextId"].clone();
        let expression = format!("fetch('{url}').then((reply) => reply.text(), () => 'refused')");
        let fetching = json!({ "expression": expression, "contextId": world, "awaitPromise": true });
        assert_eq!(wire.call(&page, "Runtime.evaluate", fetching).await.unwrap()["result"]["value"], "refused");

        wire.call(&page, "Fetch.enable", json!({ "patterns": [{ "urlPattern": "*/bounce" }] })).await.unwrap();
        for target in [url.as_str(), "chrome://version/"] {
            let going = wire.send(&page, "Page.navigate", json!({ "url": site.url("/bounce") })).await;
            let request_id = wire.event("Fetch.requestPaused").await["requestId"].clone();
            let headers = json!([{ "name": "Location", "value": target }]);
            let redirect = json!({ "requestId": request_id, "responseCode": 302, "responseHeaders": headers });
            wire.call(&page, "Fetch.fulfillRequest", redirect).await.unwrap();
            assert!(wire.reply(going).await.unwrap()["errorText"].is_string(), "{target}");
        }
        let seen = Value::from(wire.received).to_string();
        assert!(!seen.contains("private words") && !seen.contains("tabyard-tmp"), "{seen}");
    }
}

#[tokio::test]
async fn the_local_service_gets_the_token_and_a_devtools_client_does_not() {
    let (local, foreign) = (desk().await, desk().await);
    let service = Service::builder().env("TABYARD_INTERNAL_ORIGIN", local.url("")).env("TABYARD_INTERNAL_TOKEN", TOKEN);
    let service = service.start().await;
    let client = service.client("acme").with_scopes(&["cdp", "internal"]);
    let session = open_for_scripts(&client, &foreign.url("/me"), json!({})).await;
    let (mut wire, page) = Wire::to_page(&address(&session, &service)).await;
    let credentials = async |path: &str| {
        let seen = local.wait_for(path).await;
        ["x-genesis-internal-token", "x-tabyard-tenant"].map(|name| seen.header(name).map(str::to_owned))
    };
    for (label, page) in [("own", page), ("further", further_page(&mut wire).await)] {
        wire.call(&page, "Network.enable", json!({})).await.unwrap();
        let forged = json!({ "headers": { "X-Tabyard-Tenant": "rival" } });
        wire.call(&page, "Network.setExtraHTTPHeaders", forged).await.unwrap();
        go(&mut wire, &page, &local.url(&format!("/{label}"))).await;
        assert_eq!(credentials(&format!("/{label}")).await, [Some(TOKEN.into()), Some("acme".into())]);
        go(&mut wire, &page, &local.url("/me")).await;
        let echoed = wire.evaluate(&page, "fetch('/headers').then((reply) => reply.json())").await;
        assert_eq!(echoed["x-genesis-internal-token"], "[redacted]");

        wire.call(&page, "Fetch.enable", json!({})).await.unwrap();
        wire.evaluate(&page, "void fetch('/rerouted', { mode: 'no-cors' })").await;
        let request_id = wire.event("Fetch.requestPaused").await["requestId"].clone();
        let elsewhere = json!({ "requestId": request_id, "url": foreign.url(&format!("/{label}")) });
        wire.call(&page, "Fetch.continueRequest", elsewhere).await.unwrap();
        foreign.wait_for(&format!("/{label}")).await;
    }
    assert!(!format!("{:?}", foreign.requests()).contains(TOKEN));
    let seen = Value::from(wire.received).to_string();
    assert!(!seen.contains(TOKEN) && !seen.contains(&BASE64_STANDARD.encode(TOKEN)));
    // Only the echo was redacted: the browser itself never had the token.
    assert_eq!(seen.matches("[redacted]").count(), 2, "{seen}");
}
