//! Runs the cases in `tests/cases`, whose README describes them.

use futures_util::{FutureExt, StreamExt, stream};
use serde::Deserialize;
use serde_json::Map;

use super::case_run::{CaseRun, Setting};
use crate::support::*;

const CASES_AT_ONCE: usize = 3;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    name: String,
    page: String,
    why: String,
    #[serde(default)]
    open: Map<String, Value>,
    steps: Vec<Value>,
}

macro_rules! kinds {
    ($($kind:ident)*) => {$(
        #[tokio::test]
        async fn $kind() {
            let (browser, rests) = (std::env::var("CASE_BROWSER").ok(), std::env::var("CASE_RESTS").is_ok());
            run_file(stringify!($kind), Setting { browser: browser.as_deref(), rests }).await;
        }
    )*};
}

kinds!(apps core dialogs drags frames hostile ids input model outcome points popups replay reporting reporting_apps seeing seeing_apps selects settling shadow snapshot targets turns typing within within_apps);

#[tokio::test]
async fn core_and_reporting_on_every_other_browser() {
    let listed = common_client().await.get("/v1/browsers").await.ok();
    let others = &listed.list("browsers")[1..];
    assert!(!others.is_empty(), "install both chromium-headless-shell and chromium: {listed:?}");
    for browser in others {
        for kind in ["core", "reporting"] {
            run_file(kind, Setting { browser: browser["browser_id"].as_str(), rests: kind == "core" }).await;
        }
    }
}

#[tokio::test]
async fn with_a_rest_before_every_call() {
    for kind in ["dialogs", "frames", "input", "popups", "selects", "settling"] {
        run_file(kind, Setting { browser: None, rests: true }).await;
    }
}

async fn run_file(kind: &str, setting: Setting<'_>) {
    let file = std::fs::read(project_path(&format!("tests/cases/{kind}.json"))).unwrap();
    let mut cases: Vec<Case> = serde_json::from_slice(&file).unwrap();
    cases.retain(|case| case.name.contains(&std::env::var("CASE").unwrap_or_default()));
    let site =
        Site::builder().folder(if kind.ends_with("apps") { super::APPS } else { "tests/cases/pages" }).start().await;
    let outcomes = stream::iter(&cases).map(|case| {
        let outcome = std::panic::AssertUnwindSafe(run_case(case, &site, setting)).catch_unwind();
        outcome.map(|outcome| outcome.err().map(|_| eprintln!("^ {}: {}\n", case.name, case.why)).map(|()| &case.name))
    });
    let failed: Vec<_> = outcomes.buffer_unordered(CASES_AT_ONCE).filter_map(std::future::ready).collect().await;
    assert!(failed.is_empty(), "failed: {failed:?}");
}

async fn run_case(case: &Case, site: &Site, setting: Setting<'_>) {
    let mut run = CaseRun::open(site, &case.page, setting, case.open.clone()).await;
    let _ = run.take_all(&case.steps).await;
    run.close().await;
}
