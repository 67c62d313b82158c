//! A journey through an application that we did not write: Django's admin.

use std::process::Stdio;

use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

use super::*;

pub struct Django {
    pub url: String,
    _server: Child,
    folder: TempDir,
}

impl Django {
    pub async fn start() -> Self {
        let folder = TempDir::new().unwrap();
        let mut command = Command::new(project_path("target/test-venv/bin/python"));
        command.arg("-B").arg(project_path("tests/django/serve.py")).arg(folder.path());
        let log = folder.path().join("log");
        command.stdout(Stdio::piped()).stderr(std::fs::File::create(&log).unwrap()).kill_on_drop(true);
        let mut server = command.spawn().expect("scripts/test installs Django");
        let mut lines = BufReader::new(server.stdout.take().unwrap()).lines();
        let url = tokio::time::timeout(PATIENCE, lines.next_line()).await.unwrap().unwrap();
        let url = url.unwrap_or_else(|| panic!("Django did not start: {}", std::fs::read_to_string(log).unwrap()));
        Self { url, _server: server, folder }
    }

    fn expire_logins(&self) {
        for login in std::fs::read_dir(self.folder.path().join("logins")).unwrap() {
            std::fs::remove_file(login.unwrap().path()).unwrap();
        }
    }
}

/// Follows a link of the region with this name, and reads the destination.
async fn follow_from(session: &Session, region: &str, link: &str) -> Reply {
    let regions = session.call("read", json!({ "mode": "regions" })).await.ok();
    let scope = &with(regions.list("regions"), "name", region)["id"];
    let part = session.call("read", json!({ "scope": scope })).await.ok();
    session.call("follow_link", following_and_reading(&part, link)).await
}

#[tokio::test]
async fn signs_in_edits_moves_files_and_notices_an_expired_login() {
    let django = Django::start().await;
    let at = |path: &str| format!("{}/admin/{path}", django.url);
    let session = common_client().await.open(&at("")).await;
    let login = read(&session).await;
    assert_eq!(login.str("url"), at("login/?next=/admin/"));
    let fields = login["forms"][0]["fields"].as_array().unwrap();
    assert_eq!(column(fields, "type"), ["text", "password"]);
    session.type_into(column(fields, "id")[0], "ada").await;
    session.type_into(column(fields, "id")[1], "correct horse").await;
    assert_eq!(session.click("Log in").await.shows("Site administration").str("url"), at(""));

    session.click("Users").await.shows("Select user to change");
    assert_eq!(follow_from(&session, "Sidebar", "Books").await.ok().str("url"), at("library/book/"));
    session.click("Emma").await.shows("Change book");
    assert_eq!(follow_from(&session, "Breadcrumbs", "Library").await.ok().str("url"), at("library/"));
    let back = session.call("navigate", json!({ "history": "back" })).await.ok();
    assert_eq!(back.str("url"), at("library/book/1/change/"));
    let books = follow_from(&session, "Breadcrumbs", "Books").await.ok();
    assert!(column(books.list("regions"), "text").concat().contains("2 books"), "{books:?}");

    let record = with(read(&session).await.list("links"), "text", "Middlemarch")["url"].clone();
    let tab = session.call("open_tab", json!({ "url": record })).await.ok()["tab_id"].clone();
    let notes: Vec<u8> = (0..=255).cycle().take(100_000).collect();
    let file = session.client.send_file("notes.bin", notes.clone()).await.ok();
    let commands = json!([
        { "action": "fill", "text": "Title", "value": "Middlemarch, annotated" },
        { "action": "upload", "text": "Attachment", "file_ids": [file["file_id"]] },
        { "action": "click", "text": "Save and continue editing" },
    ]);
    session.call("act", json!({ "tab_id": tab, "commands": commands })).await.ok().shows("was changed successfully");
    let fetched = session.call("click", json!({ "tab_id": tab, "element": "notes.bin" })).await.ok();
    assert_eq!(downloaded(&session, &fetched).await.body, notes);
    session.snapshot().await.shows("Select book to change").lacks("annotated");
    session.call("close_tab", json!({ "tab_id": tab })).await.ok();
    session.call("navigate", json!({ "history": "reload" })).await.ok().shows("Middlemarch, annotated");

    django.expire_logins();
    let refused = follow_from(&session, "Sidebar", "Groups").await.refused("transition_not_observed");
    assert_eq!(refused.str("observed_url"), at("login/?next=/admin/auth/group/"));
    assert_eq!(refused["receipt"]["destination_url"], at("auth/group/"));
    let landed =
        session.call("read", json!({ "navigation_source": refused["receipt"]["navigation_source"] })).await.ok();
    assert_eq!(landed.str("title"), "Log in | Django site admin");
}
