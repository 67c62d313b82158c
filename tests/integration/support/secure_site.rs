//! A site behind TLS, under a certificate authority of the test's own.

use std::sync::Arc;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::{ServerConfig, crypto::aws_lc_rs};
use tokio_util::task::AbortOnDropHandle;

use super::{Site, unique};

pub type Authority = CertifiedIssuer<'static, KeyPair>;

pub fn authority() -> Authority {
    let mut params = CertificateParams::default();
    params.distinguished_name.push(DnType::CommonName, unique("authority"));
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap()
}

/// Its certificate is for `localhost` and `other.localhost`.
pub struct SecureSite {
    pub origin: String,
    pub site: Site,
    _front: AbortOnDropHandle<()>,
}

impl SecureSite {
    pub async fn start(authority: &Authority, site: Site) -> Self {
        let key = KeyPair::generate().unwrap();
        let certificate = CertificateParams::new(["localhost", "other.localhost"].map(String::from))
            .unwrap()
            .signed_by(&key, authority)
            .unwrap();
        let config = ServerConfig::builder_with_provider(aws_lc_rs::default_provider().into());
        let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
        let config = config.with_single_cert(vec![certificate.der().clone()], key.into()).unwrap();
        let acceptor = TlsAcceptor::from(Arc::new(config));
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

    pub fn url(&self, path: &str) -> String {
        format!("{}{path}", self.origin)
    }
}
