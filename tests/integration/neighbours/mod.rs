//! The programs that stand around the service: MCP hosts, an OAuth provider, PgBouncer, psql and old browsers.

mod hosts;
mod postgres;
mod postgres_tls;
mod strict_schemas;

use std::os::unix::fs::PermissionsExt;

use crate::support::*;

#[tokio::test]
async fn a_browser_that_is_too_old_is_named_at_the_start() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("chromium");
    std::fs::write(&path, "#!/bin/sh\necho Chromium 120.0.6099.224\n").unwrap();
    std::fs::set_permissions(&path, std::fs::Permissions::from_mode(0o755)).unwrap();
    let service = Service::builder().env("TABYARD_CHROMIUM", &path).start().await;
    let refusal = service.fresh_client().get("/readyz").await.refused("browser_unavailable");
    assert!(refusal.str("detail").contains("120.0.6099.224") && service.logs().contains(refusal.str("detail")));
}
