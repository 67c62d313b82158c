//! Compares snapshots with Chromium's own accessibility tree. With `ORACLE_PAGES=FOLDER`, on that folder's pages.

use std::collections::{HashMap, HashSet};

use serde::Deserialize;

use crate::support::*;

const OWN_PAGES: [&str; 5] = [
    "/snapshot-structure.html",
    "/target-plain.html",
    "/type-masks.html",
    "/select-widgets.html",
    "/target-twins.html",
];
const APP_PAGES: [&str; 6] = [
    "/apps/aria.html",
    "/apps/editors.html",
    "/apps/material.html",
    "/apps/shoelace.html",
    "/node_modules/todomvc/examples/react/index.html",
    "/node_modules/todomvc/examples/vue/index.html",
];

#[derive(Deserialize)]
struct Tree {
    controls: Vec<(String, String)>,
    texts: Vec<String>,
}

#[tokio::test]
async fn roles_names_and_words_agree_with_the_browser() {
    let folder = std::env::var("ORACLE_PAGES").ok();
    let (own, other) =
        (Site::start().await, Site::builder().folder(folder.as_deref().unwrap_or(super::APPS)).start().await);
    let client = common_client().await.with_scopes(&["internal"]);
    let urls: Vec<_> = match &folder {
        Some(folder) => {
            let names =
                std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
            names.filter(|name| name.ends_with(".html")).map(|name| other.url(&format!("/{name}"))).collect()
        }
        None => {
            let pages = OWN_PAGES.map(|path| own.url(path)).into_iter().chain(APP_PAGES.map(|path| other.url(path)));
            pages.chain([format!("{}/docs/", client.url)]).collect()
        }
    };
    let browser = which::which("chromium-headless-shell").or_else(|_| which::which("chromium")).unwrap();
    let printed = urls.iter().fold(node("tests/web/oracle.js").arg(browser), Script::arg).run().await;

    let mut is_close = true;
    for (url, tree) in urls.iter().zip(serde_json::from_str::<Vec<Tree>>(&printed).unwrap()) {
        let session = client.open_with(json!({"url": url, "settle_ms": 30_000})).await;
        let ours = session.call("snapshot", json!({"max_chars": 2_000_000})).await.ok();
        is_close &= agrees(url, "controls", 0.98, tree.controls.len(), &missing_controls(&tree, &ours));
        let total = tree.texts.iter().flat_map(|text| words_in(text)).count();
        is_close &= agrees(url, "words", 0.99, total, &missing_words(&tree, ours.snapshot()));
    }
    assert!(is_close);
}

/// A text counts if it is there in one piece. Of any other, each word counts that is there whole.
fn missing_words(tree: &Tree, snapshot: &str) -> Vec<String> {
    let snapshot = snapshot.replace("\\n", " ");
    let (joined, words): (String, HashSet<_>) = (words_in(&snapshot).collect(), words_in(&snapshot).collect());
    let broken = tree.texts.iter().filter(|text| !joined.contains(&words_in(text).collect::<String>()));
    broken.flat_map(|text| words_in(text)).filter(|word| !words.contains(word)).collect()
}

fn missing_controls(tree: &Tree, ours: &Reply) -> Vec<String> {
    let mut unmatched = HashMap::new();
    for it in ours.list("refs") {
        *unmatched
            .entry((it["role"].as_str().unwrap().to_owned(), squeeze(it["name"].as_str().unwrap())))
            .or_insert(0) += 1;
    }
    let is_missing = |(role, name): &&(String, String)| {
        let left = unmatched.get_mut(&(role.clone(), squeeze(name)));
        left.filter(|left| **left > 0).map(|left| *left -= 1).is_none()
    };
    tree.controls.iter().filter(is_missing).map(|(role, name)| format!("{role} {name:?}")).collect()
}

fn agrees(url: &str, what: &str, least: f64, total: usize, missing: &[String]) -> bool {
    println!("{url}: {} of {total} {what}, lacking {missing:?}", total - missing.len());
    total > 0 && missing.len() as f64 <= (1.0 - least) * total as f64
}

fn words_in(text: &str) -> impl Iterator<Item = String> {
    text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}

/// Without case, spacing, zero-width spaces or the glyphs of icon fonts.
fn squeeze(text: &str) -> String {
    let is_blank = |letter: char| letter.is_whitespace() || matches!(letter, '\u{200b}' | '\u{e000}'..='\u{f8ff}');
    text.to_lowercase().split(is_blank).collect()
}
