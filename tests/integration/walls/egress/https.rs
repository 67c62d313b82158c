//! HTTPS, under a certificate authority of the test's own.

use super::Tripwire;
use crate::support::{SecureSite, Service, authority, json, unique};
use crate::walls::browser_ids;
use crate::walls::target::{self, SUBRESOURCES, aim, kinds, page, page_with_header};

#[tokio::test]
async fn https_works_under_an_added_authority_and_no_other() {
    let (trusted, wire) = (authority(), Tripwire::set());
    let (good, local) = (
        SecureSite::start(&trusted, target::site().start().await).await,
        SecureSite::start(&trusted, target::site().start().await).await,
    );
    let stranger = SecureSite::start(&authority(), target::site().start().await).await;
    let bundle = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(bundle.path(), trusted.pem()).unwrap();
    let service = Service::builder()
        .env("TABYARD_EXTRA_CA_CERTS", bundle.path())
        .env("TABYARD_INTERNAL_ORIGIN", local.origin.replace("localhost", "127.0.0.1"))
        .env("TABYARD_INTERNAL_TOKEN", "the-internal-token")
        .env("TABYARD_WARM_CONTEXTS", "0");
    let service = service.start().await;
    let client = service.fresh_client().with_scopes(&["internal"]);

    for browser_id in browser_ids(&client).await {
        // The site offers HTTP/3, which would leave over UDP.
        let offer = page_with_header(&format!("Alt-Svc: h3=\":{}\"", wire.port), "Secure");
        let session = client.open_with(json!({ "url": good.url(&offer), "browser_id": browser_id })).await;
        session.opened.clone().shows("Secure");
        for (secure, is_local) in [(&good, false), (&local, true)] {
            let label = unique("run");
            let url = secure.url(&aim(&[SUBRESOURCES], &secure.origin, &label));
            session.call("navigate", json!({ "url": url })).await.ok();
            for kind in kinds(&[SUBRESOURCES]).filter(|kind| is_local || *kind != "forged") {
                let seen = secure.site.wait_for(&format!("/hit/{label}/{kind}")).await;
                // The proxy does not decrypt, so it cannot add to a WebSocket's handshake.
                let expected = (is_local && kind != "socket").then_some("the-internal-token");
                assert_eq!(seen.header("x-genesis-internal-token"), expected, "{kind} in {browser_id}");
            }
        }
        let wrong_name = good.url(&page("No")).replace("localhost", "127.0.0.1");
        for (url, cause) in [(stranger.url("/"), "ERR_CERT_AUTHORITY"), (wrong_name, "ERR_CERT_COMMON_NAME")] {
            let refusal = session.call("navigate", json!({ "url": url })).await.refused("navigation_failed");
            assert!(refusal.str("detail").contains(cause), "{refusal:?}");
        }
        session.close().await;
    }
    assert!(stranger.site.requests().is_empty());
    wire.assert_untouched();
}
