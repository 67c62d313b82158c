//! Every way in which a page can use the network.

use super::{Tripwire, expect_blocked};
use crate::support::{Service, Site, common_client, json};
use crate::walls::browser_ids;
use crate::walls::target::{self, FRAMES, HINTS, OPAQUE, SUBRESOURCES, WINDOWS, WORKERS, aim, kinds, page, redirect};

/// A service whose pages may reach this site and nothing else on the machine.
async fn confined_to(site: &Site) -> Service {
    let service = Service::builder().env("TABYARD_EGRESS_ALLOW", format!("127.0.0.1:{}", site.port));
    service.env("TABYARD_WARM_CONTEXTS", "0").start().await
}

#[tokio::test]
async fn no_kind_of_request_reaches_a_private_address_and_each_is_reported() {
    let (site, wire) = (target::site().start().await, Tripwire::set());
    let service = confined_to(&site).await;
    let client = service.fresh_client();
    let forbidden = format!("http://KIND.localhost:{}", wire.port);
    for browser_id in browser_ids(&client).await {
        let first = site.url(&aim(&[HINTS], &format!("http://{}", wire.host()), "a"));
        let session = client.open_with(json!({ "url": first, "browser_id": browser_id })).await;
        for group in [[SUBRESOURCES], [FRAMES], [WORKERS], [OPAQUE], [WINDOWS]] {
            let tab = session.call("open_tab", json!({ "url": site.url(&aim(&group, &forbidden, "a")) })).await.ok();
            expect_blocked(&session, &tab, kinds(&group).map(|kind| format!("{kind}.localhost:{}", wire.port))).await;
        }
        session.close().await;
    }
    wire.assert_untouched();
}

#[tokio::test]
async fn a_refused_navigation_names_the_host_and_the_setting() {
    let (site, wire) = (target::site().start().await, Tripwire::set());
    let service = confined_to(&site).await;
    // The scope opens the local service, and nothing else.
    let client = service.fresh_client().with_scopes(&["internal"]);
    let (port, forbidden) = (wire.port, format!("http://{}/", wire.host()));
    for name in ["127.0.0.1", "localhost", "LOCALHOST.", "a.localhost", "127.1", "0x7f000001", "[::ffff:127.0.0.1]"] {
        for scheme in ["", "https://"] {
            let url = format!("{scheme}{name}:{port}");
            let refusal = client.post("/v1/sessions", json!({ "url": url })).await.refused("egress_blocked");
            assert_eq!((refusal.status, refusal.str("effect")), (403, "none"));
        }
    }
    assert_eq!(client.get("/v1/usage").await.ok()["open_sessions"], 0);

    let bounce = site.url(&redirect(&forbidden));
    let html = format!(
        "<a href={forbidden}>Link</a> <form action={forbidden} method=post><button>Form</button></form>
         <a href={forbidden} target=_blank>Popup</a> <a href={bounce} download>Save</a>
         <button onclick=\"new Image().src = '{bounce}'\">Picture</button>"
    );
    let start = json!({ "url": site.url(&page(&html)) });
    let session = client.open_with(start.clone()).await;
    for element in ["Picture", "Save"] {
        let reply = session.call("click", json!({ "element": element })).await;
        assert!(reply.error() == Some("egress_blocked") || reply.status == 200, "{element}: {reply:?}");
        if reply.status == 200 {
            expect_blocked(&session, &reply, [wire.host()]).await;
        }
    }
    for (tool, body) in [
        ("navigate", json!({ "url": forbidden })),
        ("navigate", json!({ "url": bounce })),
        ("open_tab", json!({ "url": bounce })),
        ("click", json!({ "element": "Link" })),
        ("click", json!({ "element": "Form" })),
        ("click", json!({ "element": "Popup" })),
    ] {
        session.call("navigate", start.clone()).await.ok();
        let refusal = session.call(tool, body).await.refused("egress_blocked");
        assert!(refusal.str("detail").ends_with(&format!("TABYARD_EGRESS_ALLOW={}", wire.host())), "{refusal:?}");
    }
    wire.assert_untouched();
}

#[tokio::test]
async fn allowed_domains_narrow_every_kind_of_request_of_their_own_session() {
    let (site, other) = (target::site().start().await, target::site().start().await);
    let client = common_client().await;
    let elsewhere = format!("http://KIND.localhost:{}", other.port);
    let open = async |domains: &[&str]| {
        client.open_with(json!({ "url": site.url(&page("Start")), "allowed_domains": domains })).await
    };
    let (narrow, wide) = (open(&["127.0.0.1"]).await, open(&["127.0.0.1", " *.LocalHost "]).await);
    for group in [[SUBRESOURCES], [FRAMES], [WORKERS], [WINDOWS]] {
        let url = |label| json!({ "url": site.url(&aim(&group, &elsewhere, label)), "timeout_ms": 60_000 });
        wide.call("navigate", url("wide")).await.ok();
        for kind in kinds(&group) {
            other.wait_for(&format!("/hit/wide/{kind}")).await;
        }
        let reply = narrow.call("navigate", url("narrow")).await.ok();
        expect_blocked(&narrow, &reply, kinds(&group).map(|kind| format!("{kind}.localhost:{}", other.port))).await;
    }
    let outside = other.cross_site_url("/hit/narrow/document");
    for url in [site.url(&redirect(&outside)), outside] {
        let refusal = narrow.call("navigate", json!({ "url": url })).await.refused("egress_blocked");
        assert!(refusal.str("detail").contains("allowed_domains"), "{refusal:?}");
    }
    assert!(other.requests().iter().all(|seen| !seen.path.starts_with("/hit/narrow")));

    for domains in [json!([]), json!(["two words"]), json!(vec!["localhost"; 101])] {
        let body = json!({ "url": site.url("/"), "allowed_domains": domains });
        let refusal = client.post("/v1/sessions", body).await.refused("invalid_request");
        assert!(refusal.str("detail").contains("allowed_domains"), "{refusal:?}");
    }
}

#[tokio::test]
async fn webrtc_and_webtransport_do_not_go_around_the_proxy() {
    let (site, wire) = (target::site().start().await, Tripwire::set());
    let service = confined_to(&site).await;
    let client = service.fresh_client().with_scopes(&["evaluate"]);
    for browser_id in browser_ids(&client).await {
        let url = site.url(&page("<script src=/datagrams.js></script>"));
        let session = client.open_with(json!({ "url": url, "browser_id": browser_id })).await;
        let attempt = json!({ "expression": format!("sendDatagrams({})", wire.port), "timeout_ms": 60_000 });
        let reply = session.call("evaluate", attempt).await.ok();
        assert_eq!(reply["value"], json!({ "candidates": [], "transport": "failed" }), "{browser_id}");
        // TURN over TCP is the one way left, and it asks the proxy.
        expect_blocked(&session, &reply, [wire.host()]).await;
        session.close().await;
    }
    wire.assert_untouched();
}
