//! Runs the cases in `tests/cases`, whose README describes them.

use futures_util::{FutureExt, StreamExt, stream};
use serde::Deserialize;
use serde_json::Map;

use crate::support::*;

const CASES_AT_ONCE: usize = 3;
/// Long enough for a busy machine. A case that waits them out has failed.
const PATIENT: [(&str, u64); 2] = [("timeout_ms", 20_000), ("settle_ms", 10_000)];
const REFUSAL_TIMEOUT_MS: u64 = 300;
const TOOLS_THAT_WAIT: [&str; 6] = ["act", "click", "dialog", "navigate", "snapshot", "type"];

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

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
enum Step {
    Call { call: String, with: Map<String, Value>, error: Option<String>, settled: Option<bool> },
    Remember { remember: String, r#as: String },
    Event { event: String },
    Reply { reply: Value },
    Says { says: String },
    Look { see: Option<Vec<String>>, not: Option<Vec<String>> },
}

macro_rules! kinds {
    ($($kind:ident)*) => {$(
        #[tokio::test]
        async fn $kind() {
            run_file(stringify!($kind), std::env::var("CASE_BROWSER").ok()).await;
        }
    )*};
}

kinds!(apps core dialogs drags frames hostile ids popups selects settling shadow snapshot targets typing);

#[tokio::test]
async fn core_on_every_other_browser() {
    let listed = common_client().await.get("/v1/browsers").await.ok();
    let others = &listed.list("browsers")[1..];
    assert!(!others.is_empty(), "install both chromium-headless-shell and chromium: {listed:?}");
    for browser in others {
        run_file("core", browser["browser_id"].as_str().map(str::to_owned)).await;
    }
}

async fn run_file(kind: &str, browser: Option<String>) {
    let file = std::fs::read(project_path(&format!("tests/cases/{kind}.json"))).unwrap();
    let mut cases: Vec<Case> = serde_json::from_slice(&file).unwrap();
    cases.retain(|case| case.name.contains(&std::env::var("CASE").unwrap_or_default()));
    let site = Site::builder().folder(if kind == "apps" { super::APPS } else { "tests/cases/pages" }).start().await;
    let outcomes = stream::iter(&cases).map(|case| {
        let outcome = std::panic::AssertUnwindSafe(run_case(case, &site, browser.as_deref())).catch_unwind();
        outcome.map(|outcome| outcome.err().map(|_| eprintln!("^ {}: {}\n", case.name, case.why)).map(|()| &case.name))
    });
    let failed: Vec<_> = outcomes.buffer_unordered(CASES_AT_ONCE).filter_map(std::future::ready).collect().await;
    assert!(failed.is_empty(), "failed: {failed:?}");
}

async fn run_case(case: &Case, site: &Site, browser: Option<&str>) {
    let mut body = patient(case.open.clone());
    body["url"] = site.url(&format!("/{}", case.page)).into();
    body["browser_id"] = browser.into();
    let session = common_client().await.open_with(body).await;
    let may_be_busy = !case.open.is_empty() || session.opened["dialog"].is_object();
    assert!(session.opened["settled"] == true || may_be_busy, "not settled: {:?}", session.opened);
    let (mut latest, mut shown) = (session.opened.clone(), session.opened.clone());
    let mut names = std::collections::HashMap::from([("$site".to_owned(), site.url(""))]);
    for step in &case.steps {
        let used = names.iter().filter(|(name, _)| step["as"] != **name);
        let written = used.fold(step.to_string(), |text, (name, value)| text.replace(name, value));
        match serde_json::from_str(&written).unwrap() {
            Step::Call { call, mut with, error, settled } => {
                if error.is_some() {
                    with.entry("timeout_ms").or_insert(REFUSAL_TIMEOUT_MS.into());
                }
                let mut body = if TOOLS_THAT_WAIT.contains(&call.as_str()) { patient(with) } else { with.into() };
                latest = session.call(&call, body.clone()).await;
                // A busy machine can use up a refusal's short time before the page has answered at all.
                if error.is_some() && latest.error() == Some("timeout") {
                    body["timeout_ms"] = (20 * REFUSAL_TIMEOUT_MS).into();
                    latest = session.call(&call, body).await;
                }
                assert_eq!(latest.error(), error.as_deref(), "{step}: {latest:?}");
                let may_be_busy = settled == Some(false) || latest["dialog"].is_object();
                assert!(latest["settled"] != false || may_be_busy, "{step} did not settle: {latest:?}");
                if latest["snapshot"].is_string() {
                    shown = latest.clone().lacks("WRONG");
                }
            }
            Step::Remember { remember, r#as } => drop(names.insert(r#as, shown.id_of(&remember))),
            Step::Event { event } => drop(latest.event(&event)),
            Step::Reply { reply } => assert!(includes(&latest.json, &reply), "{step}: {latest:?}"),
            Step::Says { says } => assert!(latest.text().contains(&says), "{step}: {latest:?}"),
            Step::Look { see, not } => {
                shown = see.iter().flatten().fold(shown, |shown, text| shown.shows(text));
                shown = not.iter().flatten().fold(shown, |shown, text| shown.lacks(text));
            }
        }
    }
    session.close().await;
}

fn patient(mut body: Map<String, Value>) -> Value {
    for (name, milliseconds) in PATIENT {
        body.entry(name).or_insert(milliseconds.into());
    }
    body.into()
}

fn includes(whole: &Value, part: &Value) -> bool {
    match (whole, part) {
        (_, Value::Object(fields)) => fields.iter().all(|(name, field)| includes(&whole[name], field)),
        (Value::Array(all), Value::Array(some)) => some.iter().all(|item| all.iter().any(|it| includes(it, item))),
        _ => whole == part,
    }
}
