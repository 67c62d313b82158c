//! Navigation, tabs, reads, links, files and pictures.

mod admin;
mod documented;
mod downloads;
mod files;
mod follow_link;
mod guarded_reads;
mod navigate;
mod open_options;
mod pictures;
mod read_page;
mod read_regions;
mod tabs;
mod uploads;

use crate::support::*;

const MAX_FILE_BYTES: usize = 50 << 20;

/// A session on a site of these pages, at the first.
async fn visit(pages: &[(&str, &str)]) -> (Site, Session) {
    let site = Site::with_pages(pages).await;
    let session = common_client().await.open(&site.url(pages[0].0)).await;
    (site, session)
}

async fn go(session: &Session, url: &str) -> Reply {
    session.call("navigate", json!({ "url": url })).await
}

async fn read(session: &Session) -> Reply {
    session.call("read", json!({})).await.ok()
}

/// The body that follows a link of a page read.
#[track_caller]
fn following(page: &Reply, text: &str) -> Value {
    let id = &with(page.list("links"), "text", text)["id"];
    json!({ "tab_id": page["tab_id"], "element": id, "document_id": page["document_id"], "expected_url": page["url"] })
}

/// The same, with a guarded read of the destination.
#[track_caller]
fn following_and_reading(page: &Reply, text: &str) -> Value {
    let mut body = following(page, text);
    body["read"] = json!("regions");
    body
}

/// The first item whose field has this value.
#[track_caller]
fn with<'a>(items: &'a [Value], field: &str, value: &str) -> &'a Value {
    let Some(item) = items.iter().find(|item| item[field] == value) else {
        panic!("no {field} {value:?} in {items:#?}")
    };
    item
}

/// One text field of every item.
fn column<'a>(items: &'a [Value], field: &str) -> Vec<&'a str> {
    items.iter().map(|item| item[field].as_str().unwrap()).collect()
}

/// The stored file that a reply's download event names.
async fn downloaded(session: &Session, reply: &Reply) -> Reply {
    session.client.get(reply.event("download")["file_path"].as_str().unwrap()).await.ok()
}
