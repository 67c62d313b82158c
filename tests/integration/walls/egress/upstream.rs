//! The operator's proxy. What it is sent for a public name is tested in `src/net/proxy`, with a stand-in resolver.

use super::Tripwire;
use crate::support::{Service, json};
use crate::walls::target::{self, SUBRESOURCES, aim, kinds};

#[tokio::test]
async fn an_upstream_proxy_is_no_way_to_a_private_address_and_its_login_stays_secret() {
    let (site, upstream, wire) = (target::site().start().await, Tripwire::set(), Tripwire::set());
    let service = Service::builder()
        .env("TABYARD_UPSTREAM_PROXY", format!("http://me:pr0xy-password@{}", upstream.host()))
        .env("TABYARD_EGRESS_ALLOW", format!("127.0.0.1:{}", site.port))
        .env("TABYARD_LOG", "debug");
    let service = service.start().await;
    let session = service.fresh_client().open(&site.url(&aim(&[SUBRESOURCES], &site.url(""), "a"))).await;
    for kind in kinds(&[SUBRESOURCES]) {
        assert_eq!(site.wait_for(&format!("/hit/a/{kind}")).await.header("proxy-authorization"), None);
    }
    for host in [wire.host(), upstream.host()] {
        session.call("navigate", json!({ "url": host })).await.refused("egress_blocked");
        let bounce = site.url(&target::redirect(&format!("https://{host}")));
        session.call("navigate", json!({ "url": bounce })).await.refused("egress_blocked");
    }
    upstream.assert_untouched();
    wire.assert_untouched();
    assert!(!(service.logs() + &service.output()).contains("pr0xy-password"));
}
