//! Compares snapshots with Chromium's own accessibility tree.

use std::collections::HashMap;

use serde::Deserialize;

use crate::support::*;

const OWN_PAGES: [&str; 5] = [
    "/snapshot-structure.html",
    "/target-plain.html",
    "/type-masks.html",
    "/select-widgets.html",
    "/text-icon-only-buttons.html",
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
    let (own, apps) = (Site::start().await, Site::builder().folder(super::APPS).start().await);
    let client = common_client().await.with_scopes(&["internal"]);
    let mut urls = vec![format!("{}/docs", client.url)];
    urls.extend(OWN_PAGES.map(|path| own.url(path)).into_iter().chain(APP_PAGES.map(|path| apps.url(path))));
    let browser = which::which("chromium-headless-shell").or_else(|_| which::which("chromium")).unwrap();
    let printed = urls.iter().fold(node("tests/web/oracle.js").arg(browser), Script::arg).run().await;

    for (url, tree) in urls.iter().zip(serde_json::from_str::<Vec<Tree>>(&printed).unwrap()) {
        let session = client.open_with(json!({"url": url, "settle_ms": 30_000})).await;
        let ours = session.call("snapshot", json!({"max_chars": 2_000_000})).await.ok();
        assert_agree(url, "controls", 0.98, tree.controls.len(), &missing_controls(&tree, &ours));
        let words: Vec<_> = tree.texts.iter().flat_map(|text| words_in(text)).collect();
        let squeezed = squeeze(ours.snapshot());
        let is_missing = |word: &&String| !squeezed.contains(*word);
        assert_agree(url, "words", 0.99, words.len(), &words.iter().filter(is_missing).cloned().collect::<Vec<_>>());
    }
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

fn assert_agree(url: &str, what: &str, least: f64, total: usize, missing: &[String]) {
    println!("{url}: {} of {total} {what}", total - missing.len());
    assert!(total > 0 && missing.len() as f64 <= (1.0 - least) * total as f64, "{url} lacks these {what}: {missing:?}");
}

fn words_in(text: &str) -> impl Iterator<Item = String> {
    text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}

/// Without case, spacing or zero-width spaces.
fn squeeze(text: &str) -> String {
    text.to_lowercase().split(|letter: char| letter.is_whitespace() || letter == '\u{200b}').collect()
}
