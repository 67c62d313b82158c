//! The page engine: snapshots and actions on every kind of page.

mod act;
mod boxes;
mod brevity;
mod case_run;
mod cases;
mod editors;
mod evaluate;
mod floods;
mod logs;
mod oracle;
mod outcomes;
mod swagger;
mod views;

use crate::support::*;

/// Holds the apps that come from npm.
pub const APPS: &str = "tests/web";

/// A session on a page with this HTML, and the site that must outlive it.
pub async fn showing(html: &str) -> (Session, Site) {
    let site = Site::with_pages(&[("/", &format!("<!doctype html>{html}"))]).await;
    (common_client().await.open(&site.url("/")).await, site)
}

/// One field of each item of a list.
fn column(items: &[Value], field: &str) -> Value {
    items.iter().map(|item| item[field].clone()).collect()
}
