//! Runs the cases in `tests/cases`, whose README describes them.

use futures_util::{FutureExt, StreamExt, stream};
use serde::Deserialize;
use serde_json::Map;

use super::case_run::CaseRun;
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
            run_file(stringify!($kind), std::env::var("CASE_BROWSER").ok()).await;
        }
    )*};
}

kinds!(apps core dialogs drags frames hostile ids input points popups reporting reporting_apps seeing seeing_apps selects settling shadow snapshot targets typing within within_apps);

#[tokio::test]
async fn core_and_reporting_on_every_other_browser() {
    let listed = common_client().await.get("/v1/browsers").await.ok();
    let others = &listed.list("browsers")[1..];
    assert!(!others.is_empty(), "install both chromium-headless-shell and chromium: {listed:?}");
    for browser in others {
        for kind in ["core", "reporting"] {
            run_file(kind, browser["browser_id"].as_str().map(str::to_owned)).await;
        }
    }
}

async fn run_file(kind: &str, browser: Option<String>) {
    let file = std::fs::read(project_path(&format!("tests/cases/{kind}.json"))).unwrap();
    let mut cases: Vec<Case> = serde_json::from_slice(&file).unwrap();
    cases.retain(|case| case.name.contains(&std::env::var("CASE").unwrap_or_default()));
    let site =
        Site::builder().folder(if kind.ends_with("apps") { super::APPS } else { "tests/cases/pages" }).start().await;
    let outcomes = stream::iter(&cases).map(|case| {
        let outcome = std::panic::AssertUnwindSafe(run_case(case, &site, browser.as_deref())).catch_unwind();
        outcome.map(|outcome| outcome.err().map(|_| eprintln!("^ {}: {}\n", case.name, case.why)).map(|()| &case.name))
    });
    let failed: Vec<_> = outcomes.buffer_unordered(CASES_AT_ONCE).filter_map(std::future::ready).collect().await;
    assert!(failed.is_empty(), "failed: {failed:?}");
}

async fn run_case(case: &Case, site: &Site, browser: Option<&str>) {
    let mut run = CaseRun::open(site, &case.page, browser, case.open.clone()).await;
    for step in &case.steps {
        run.take(step).await;
    }
    run.close().await;
}
