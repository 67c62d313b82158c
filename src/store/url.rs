//! `DATABASE_URL`, with the meaning that Postgres's own library gives its words for TLS.

use anyhow::{Context, Result};
use sqlx::{
    ConnectOptions,
    postgres::{PgConnectOptions, PgSslMode},
};
use url::Url;

use super::tls_relay::{TlsRelay, TlsTarget};

/// Those that the driver reads.
const OPTIONS: &str = "sslmode ssl-mode sslrootcert ssl-root-cert ssl-ca sslcert ssl-cert sslkey ssl-key \
    statement-cache-capacity host hostaddr port dbname user password options";
/// As a value of `sslrootcert`: the authorities that this machine trusts.
const SYSTEM_ROOTS: &str = "system";

pub struct DatabaseUrl {
    options: PgConnectOptions,
    /// Set if it names the authorities to trust.
    target: Option<TlsTarget>,
}

impl DatabaseUrl {
    /// The parser's own message can quote the URL, and so its password.
    pub fn parse(text: &str) -> Result<Self> {
        let url = Url::parse(text).ok().filter(|url| url.scheme().starts_with("postgres"));
        let url = url.context("it is not a URL such as postgres://user:password@host/database")?;
        for (name, _) in url.query_pairs() {
            if !OPTIONS.split_ascii_whitespace().any(|known| known == name) && !name.starts_with("options[") {
                tracing::warn!(option = ?name, "DATABASE_URL has an option that is ignored");
            }
        }
        let options = PgConnectOptions::from_url(&url).ok().context(
            "one of its options is not valid; sslmode takes disable, allow, prefer, require, verify-ca or verify-full",
        )?;
        let option = |names: &[&str], variable| {
            let given = url.query_pairs().filter(|(name, _)| names.contains(&&**name)).last();
            given.map(|(_, value)| value.into_owned()).or_else(|| std::env::var(variable).ok())
        };
        let (roots, mode) =
            (option(&["sslrootcert", "ssl-root-cert", "ssl-ca"], "PGSSLROOTCERT"), options.get_ssl_mode());
        let is_tcp = options.get_socket().is_none() && !options.get_host().starts_with('/');
        Ok(match (roots, mode) {
            (_, PgSslMode::Disable) => Self { options, target: None },
            // Anyone can get a certificate from a public authority, so only its name proves anything.
            (Some(roots), _) if roots == SYSTEM_ROOTS => Self {
                options: options.ssl_root_cert_from_pem(Vec::new()).ssl_mode(PgSslMode::VerifyFull),
                target: None,
            },
            (None, PgSslMode::VerifyCa) => Self { options: options.ssl_mode(PgSslMode::VerifyFull), target: None },
            (Some(roots), PgSslMode::Require | PgSslMode::VerifyCa | PgSslMode::VerifyFull) if is_tcp => {
                let name = options.get_host().trim_matches(['[', ']']).to_owned();
                let target = TlsTarget {
                    address: (option(&["hostaddr"], "PGHOSTADDR").unwrap_or_else(|| name.clone()), options.get_port()),
                    name,
                    checks_name: matches!(mode, PgSslMode::VerifyFull),
                    roots,
                    identity: option(&["sslcert", "ssl-cert"], "PGSSLCERT")
                        .zip(option(&["sslkey", "ssl-key"], "PGSSLKEY")),
                };
                Self { options, target: Some(target) }
            }
            _ => Self { options, target: None },
        })
    }

    /// How to connect. If there is a relay, that works only while it lives.
    pub async fn open(self) -> Result<(PgConnectOptions, Option<TlsRelay>)> {
        let Some(target) = self.target else { return Ok((self.options, None)) };
        let relay = TlsRelay::start(target).await?;
        Ok((self.options.socket(relay.folder()).ssl_mode(PgSslMode::Disable), Some(relay)))
    }
}
