//! What every test stands on. A typical one:
//!
//! ```text
//! let site = Site::with_pages(&[("/", "<button onclick='this.textContent = `Done`'>Go</button>")]).await;
//! let session = common_client().await.open(&site.url("/")).await;
//! session.call("click", json!({"element": "Go"})).await.ok().shows("Done");
//! session.call("click", json!({"element": "Go", "timeout_ms": 100})).await.refused("element_not_found");
//! ```

mod client;
mod database;
mod janitor;
mod postgres;
mod relay;
mod reply;
mod script;
mod secure_site;
mod service;
mod session;
mod site;
mod socket;
mod wait;

use std::path::{Path, PathBuf};

pub use client::{Client, http, sign};
pub use database::Database;
pub use janitor::Janitor;
pub use postgres::{Postgres, postgres_program};
pub use relay::Relay;
pub use reply::Reply;
pub use script::{Script, node, python, tabyard};
pub use secure_site::{SecureSite, authority};
pub use serde_json::{Value, json};
pub use service::{ENCRYPTION_KEY, JWT_SECRET, Service, ServiceBuilder, common_client, fresh_client, shared_service};
pub use session::Session;
pub use site::{Seen, Site, SiteBuilder};
pub use socket::Socket;
pub use wait::{PATIENCE, eventually, until};

/// A path from the repository's root.
pub fn project_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

/// A name that nothing else in this run has, fit for a tenant or an SQL identifier.
pub fn unique(prefix: &str) -> String {
    format!("{prefix}_{:012x}", rand::random::<u64>() >> 16)
}

/// A loopback port that was free a moment ago, for a server that cannot be given port 0.
pub fn free_port() -> u16 {
    std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

/// Lets this process hold thousands of connections.
pub fn allow_many_files() {
    use nix::sys::resource::{Resource, getrlimit, setrlimit};
    let (_, most) = getrlimit(Resource::RLIMIT_NOFILE).unwrap();
    setrlimit(Resource::RLIMIT_NOFILE, most.min(65_536), most).unwrap();
}
