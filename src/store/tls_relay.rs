//! Carries connections to Postgres over TLS that trusts the authorities of `sslrootcert`, and no others.
//!
//! The driver adds such authorities to the public ones, and takes no other way of checking. So it connects to a socket in
//! a private folder, and this does the TLS.

use std::{fs::Permissions, io, os::unix::fs::PermissionsExt, path::Path, sync::Arc, time::Duration};

use anyhow::{Context, Result, ensure};
use axum::serve::Listener;
use tempfile::TempDir;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt, copy, split},
    net::{TcpStream, UnixListener, UnixStream},
    time::timeout,
};
use tokio_rustls::{
    TlsConnector,
    client::TlsStream,
    rustls::{
        ClientConfig,
        crypto::aws_lc_rs::default_provider,
        pki_types::{CertificateDer, PrivateKeyDer, ServerName, pem::PemObject},
    },
};
use tokio_util::task::AbortOnDropHandle;

use super::own_roots::OwnRoots;

/// The message with which a client asks Postgres for TLS: its length, and a code.
const TLS_REQUEST: [u8; 8] = [0, 0, 0, 8, 4, 210, 22, 47];
const CONNECT_DEADLINE: Duration = Duration::from_secs(10);

pub struct TlsTarget {
    pub address: (String, u16),
    pub name: String,
    pub checks_name: bool,
    /// Each of these is a PEM file's path, or its text.
    pub roots: String,
    /// The client's certificate and key.
    pub identity: Option<(String, String)>,
}

pub struct TlsRelay {
    folder: TempDir,
    _accepting: AbortOnDropHandle<()>,
}

struct Server {
    address: (String, u16),
    name: ServerName<'static>,
    connector: TlsConnector,
}

impl TlsRelay {
    /// Connects once, since the driver would not be told why a later try fails.
    pub async fn start(target: TlsTarget) -> Result<Self> {
        let server = Arc::new(Server::of(target).await?);
        server.connect().await.context("no trusted TLS connection could be made")?;
        let folder =
            tempfile::Builder::new().prefix("tabyard-").permissions(Permissions::from_mode(0o700)).tempdir()?;
        let mut listener = UnixListener::bind(folder.path().join(format!(".s.PGSQL.{}", server.address.1)))?;
        let accepting = tokio::spawn(async move {
            loop {
                tokio::spawn(server.clone().carry(Listener::accept(&mut listener).await.0));
            }
        });
        Ok(Self { folder, _accepting: AbortOnDropHandle::new(accepting) })
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }
}

impl Server {
    async fn of(TlsTarget { address, name, checks_name, roots, identity }: TlsTarget) -> Result<Self> {
        let provider = Arc::new(default_provider());
        let roots = OwnRoots::new(certificates(&roots).await.context("sslrootcert")?, checks_name, &provider)?;
        let config = ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
        let config = config.dangerous().with_custom_certificate_verifier(Arc::new(roots));
        let config = match identity {
            Some((chain, key)) => {
                let key = PrivateKeyDer::from_pem_slice(&pem(&key).await.context("sslkey")?).context("sslkey")?;
                config.with_client_auth_cert(certificates(&chain).await.context("sslcert")?, key)?
            }
            None => config.with_no_client_auth(),
        };
        Ok(Self { address, name: name.try_into()?, connector: Arc::new(config).into() })
    }

    async fn connect(&self) -> io::Result<TlsStream<TcpStream>> {
        let connecting = async {
            let mut stream = TcpStream::connect(&self.address).await?;
            stream.set_nodelay(true)?;
            stream.write_all(&TLS_REQUEST).await?;
            if stream.read_u8().await? != b'S' {
                return Err(io::Error::other("the server does not offer TLS"));
            }
            self.connector.connect(self.name.clone(), stream).await
        };
        timeout(CONNECT_DEADLINE, connecting).await?
    }

    async fn carry(self: Arc<Self>, mut driver: UnixStream) {
        let server = match self.connect().await {
            Ok(server) => server,
            Err(cause) => return tracing::warn!(%cause, "no trusted TLS connection to Postgres could be made"),
        };
        let ((mut from_driver, mut to_driver), (mut from_server, mut to_server)) = (driver.split(), split(server));
        // Either end closes both, since a server that has gone silent never closes its own.
        tokio::select! {
            _ = copy(&mut from_driver, &mut to_server) => {}
            _ = copy(&mut from_server, &mut to_driver) => {}
        }
    }
}

async fn pem(path_or_text: &str) -> io::Result<Vec<u8>> {
    if path_or_text.contains("-----BEGIN") { Ok(path_or_text.into()) } else { tokio::fs::read(path_or_text).await }
}

async fn certificates(path_or_text: &str) -> Result<Vec<CertificateDer<'static>>> {
    let found = CertificateDer::pem_slice_iter(&pem(path_or_text).await?).collect::<Result<Vec<_>, _>>()?;
    ensure!(!found.is_empty(), "it holds no PEM certificate");
    Ok(found)
}
