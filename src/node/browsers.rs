//! The browsers on this node.

use super::core::Node;
use crate::browser::InstallStatus;

pub struct BrowserStatus {
    pub id: String,
    pub version: String,
    /// It is the default browser, and does not start.
    pub is_failing: bool,
    /// How many sessions the tenant has in it.
    pub sessions: usize,
}

/// The default one first.
pub async fn list(node: &Node, tenant: &str) -> Vec<BrowserStatus> {
    let default_fails = node.pool.check().await.is_err();
    let browsers = node.pool.browsers(tenant).await.into_iter().enumerate();
    browsers
        .map(|(index, it)| BrowserStatus {
            id: it.id,
            version: it.version,
            is_failing: index == 0 && default_fails,
            sessions: it.sessions,
        })
        .collect()
}

pub fn start_install(node: &Node) {
    node.pool.installer.start();
}

pub fn install_status(node: &Node) -> InstallStatus {
    node.pool.installer.status()
}
