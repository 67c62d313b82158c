//! HTTPS, under a certificate authority of the test's own.

use std::sync::Arc;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::{ServerConfig, crypto::aws_lc_rs};
use tokio_util::task::AbortOnDropHandle;

use super::Tripwire;
use crate::support::{Service, Site, json, unique};
use crate::walls::browser_ids;
use crate::walls::target::{self, SUBRESOURCES, aim, kinds, page, page_with_header};

type Authority = CertifiedIssuer<'static, KeyPair>;

fn authority() -> Authority {
    let mut params = CertificateParams::default();
    params.distinguished_name.push(DnType::CommonName, unique("authority"));
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap()
}

/// A site behind TLS, with a certificate for `localhost`.
struct SecureSite {
    origin: String,
    site: Site,
    _front: AbortOnDropHandle<()>,
}

impl SecureSite {
    async fn start(authority: &Authority) -> Self {
        let key = KeyPair::generate().unwrap();
        let certificate = CertificateParams::new(["localhost".to_owned()]).unwrap().signed_by(&key, authority).unwrap();
        let config = ServerConfig::builder_with_provider(aws_lc_rs::default_provider().into());
        let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
        let config = config.with_single_cert(vec![certificate.der().clone()], key.into()).unwrap();
        let (acceptor, site) = (TlsAcceptor::from(Arc::new(config)), target::site().start().await);
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (origin, port) = (format!("https://localhost:{}", listener.local_addr().unwrap().port()), site.port);
        let front = tokio::spawn(async move {
            loop {
                let handshake = acceptor.accept(listener.accept().await.unwrap().0);
                tokio::spawn(async move {
                    let (mut outer, mut inner) = (handshake.await?, TcpStream::connect(("127.0.0.1", port)).await?);
                    tokio::io::copy_bidirectional(&mut outer, &mut inner).await
                });
            }
        });
        Self { origin, site, _front: AbortOnDropHandle::new(front) }
    }

    fn url(&self, path: &str) -> String {
        format!("{}{path}", self.origin)
    }
}

#[tokio::test]
async fn https_works_under_an_added_authority_and_no_other() {
    let (trusted, wire) = (authority(), Tripwire::set());
    let (good, local) = (SecureSite::start(&trusted).await, SecureSite::start(&trusted).await);
    let stranger = SecureSite::start(&authority()).await;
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
