//! Takes the steps of one page case.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::panic::AssertUnwindSafe;

use futures_util::FutureExt;
use regex::Regex;
use serde::Deserialize;
use serde_json::Map;

use crate::support::*;

const REFUSAL_TIMEOUT_MS: u64 = 300;
const LONGER_TIMEOUTS_MS: [u64; 2] = [6_000, 30_000];
const LOAD_MS: u64 = 15_000;
/// For an action that must settle. A busy machine can stretch a page's work past the default wait.
const ACTION_MS: u64 = 6_000;
const SETTLING_TOOLS: [&str; 3] = ["click", "type", "act"];
const OUTCOMES: [&str; 3] = ["value_not_kept", "write_failed", "not_settled"];
/// The fields of a reply that repeat the page, which `tells` passes over.
const PAGE_FIELDS: [&str; 3] = ["snapshot", "url", "title"];

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
enum Step {
    Call { call: String, with: Map<String, Value>, error: Option<String>, settled: Option<bool> },
    CallOrRefusal { call: String, with: Map<String, Value>, or_error: bool },
    Any { any: Vec<Vec<Value>> },
    Remember { remember: String, r#as: String },
    Event { event: String },
    Reply { reply: Value },
    Says { says: String },
    SaysNot { says_not: String },
    Tells { tells: String },
    TellsNot { tells_not: String },
    Reads { reads: String },
    ReadsNot { reads_not: String },
    Matches { matches: String },
    File { file: String, r#as: String },
    Fetched { fetched: String },
    Pixel { pixel: (usize, isize), is: [u8; 3] },
    Reopen { reopen: Map<String, Value> },
    Beside { beside: Map<String, Value> },
    Kept { kept: String },
    Close { close: bool },
    Replay { replay: String, error: Option<String> },
    Look { see: Option<Vec<String>>, not: Option<Vec<String>> },
}

#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub browser: Option<&'a str>,
    /// The session rests before every call.
    pub rests: bool,
}

pub struct CaseRun<'a> {
    site: &'a Site,
    /// What every open of the case has in common.
    base: Map<String, Value>,
    names: HashMap<String, String>,
    session: Session,
    /// Sessions that stay open beside it.
    others: Vec<Session>,
    latest: Reply,
    /// The latest reply that had a snapshot.
    shown: Reply,
}

impl<'a> CaseRun<'a> {
    pub async fn open(site: &'a Site, page: &str, setting: Setting<'_>, options: Map<String, Value>) -> Self {
        // On a busy machine, a load can outlast the default wait. Work without end is still told apart.
        let is_given_time = options.is_empty() || page.contains('/') || setting.browser.is_some();
        let base = Map::from_iter([
            ("url".into(), site.url(&format!("/{page}")).into()),
            ("settle_ms".into(), is_given_time.then_some(LOAD_MS).into()),
            ("browser_id".into(), setting.browser.into()),
            ("rest_after_ms".into(), setting.rests.then_some(1).into()),
        ]);
        let names = [("$site", site.url("")), ("$port", site.port.to_string()), ("$run", unique("run"))];
        let names = names.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
        let session = open(&base, serde_json::from_str(&fill_in(&options.into(), &names)).unwrap()).await;
        Self {
            site,
            base,
            names,
            latest: session.opened.clone(),
            shown: session.opened.clone(),
            session,
            others: Vec::new(),
        }
    }

    /// Breaks if a step has ended the case as passed.
    pub async fn take_all(&mut self, steps: &[Value]) -> ControlFlow<()> {
        for step in steps {
            self.take(step).await?;
        }
        ControlFlow::Continue(())
    }

    async fn take(&mut self, step: &Value) -> ControlFlow<()> {
        let (latest, client) = (self.latest.clone(), self.session.client.clone());
        match serde_json::from_str(&fill_in(step, &self.names)).unwrap() {
            Step::Call { call, mut with, error, settled } => {
                if error.is_none() && settled != Some(false) && SETTLING_TOOLS.contains(&call.as_str()) {
                    with.entry("settle_ms").or_insert(ACTION_MS.into());
                }
                // These come at once, or only after input that must not be sent twice.
                let is_waited_for = error.as_deref().is_some_and(|code| !OUTCOMES.contains(&code));
                let reply = self.call(&call, with, is_waited_for).await;
                assert_eq!(reply.error(), error.as_deref(), "{step}: {reply:?}");
                self.accept(step, reply, settled != Some(false));
            }
            Step::CallOrRefusal { call, with, or_error } => {
                let reply = self.call(&call, with, false).await;
                let is_refused = reply.error().is_some();
                assert!(or_error || !is_refused, "{step}: {reply:?}");
                self.accept(step, reply, !is_refused);
                if is_refused {
                    return ControlFlow::Break(());
                }
            }
            Step::Any { any } => {
                for steps in &any {
                    if let Ok(flow) = AssertUnwindSafe(Box::pin(self.take_all(steps))).catch_unwind().await {
                        return flow;
                    }
                }
                panic!("none holds: {step}");
            }
            Step::Remember { remember, r#as } => drop(self.names.insert(r#as, self.shown.id_of(&remember))),
            Step::Event { event } => drop(latest.event(&event)),
            Step::Reply { reply } => assert!(includes(&latest.json, &reply), "{step}: {latest:?}"),
            Step::Says { says } => assert!(latest.text().contains(&says), "{step}: {latest:?}"),
            Step::SaysNot { says_not } => assert!(!latest.text().contains(&says_not), "{step}: {latest:?}"),
            Step::Tells { tells } => assert!(is_match(&tells, &told(&latest)), "{step}: {latest:?}"),
            Step::TellsNot { tells_not } => assert!(!is_match(&tells_not, &told(&latest)), "{step}: {latest:?}"),
            Step::Reads { reads } => assert!(is_match(&reads, latest.str("content")), "{step}: {latest:?}"),
            Step::ReadsNot { reads_not } => assert!(!is_match(&reads_not, latest.str("content")), "{step}: {latest:?}"),
            Step::Matches { matches } => {
                let text = self.shown.snapshot().split_whitespace().collect::<Vec<_>>().join(" ");
                assert!(is_match(&matches, &text), "{step}:\n{}", self.shown.snapshot());
            }
            Step::File { file, r#as } => {
                let stored = client.send_file(&file, "small file").await.ok();
                self.names.insert(r#as, stored.str("file_id").to_owned());
            }
            Step::Fetched { fetched } => {
                let file = client.get(latest.event("download")["file_path"].as_str().unwrap()).await.ok();
                assert!(file.text().contains(&fetched), "{step}: {file:?}");
            }
            Step::Pixel { pixel: (x, y), is } => {
                assert_eq!(colour_at(&client.get(latest.str("screenshot_path")).await.body, x, y), is, "{step}");
            }
            Step::Reopen { reopen } => {
                self.session.close().await;
                self.go_on_in(open(&self.base, reopen).await);
            }
            Step::Beside { beside } => {
                let first = self.go_on_in(open(&self.base, beside).await);
                self.others.push(first);
            }
            Step::Kept { kept } => {
                assert!(self.site.kept().iter().any(|body| is_match(&kept, body)), "{step}: {:?}", self.site.kept());
            }
            Step::Close { close } => {
                assert!(close, "{step}");
                self.latest = self.session.close().await.ok();
            }
            Step::Replay { replay, error } => {
                let script = client.get(&format!("{}/script", self.session.path())).await.ok();
                let page = Map::from_iter([("url".into(), self.site.url(&format!("/{replay}")).into())]);
                let first = self.go_on_in(open(&self.base, page).await);
                self.others.push(first);
                let body = json!({ "commands": script["commands"], "variables": script["recorded"] });
                let reply = self.session.call("act", body).await;
                assert_eq!(reply.error(), error.as_deref(), "{script:?}: {reply:?}");
                self.accept(step, reply, true);
            }
            Step::Look { see, not } => {
                let shown = see.iter().flatten().fold(self.shown.clone(), |shown, text| shown.shows(text));
                not.iter().flatten().fold(shown, |shown, text| shown.lacks(text));
            }
        }
        ControlFlow::Continue(())
    }

    pub async fn close(self) {
        for session in self.others.iter().chain([&self.session]) {
            session.close().await;
        }
    }

    async fn call(&self, tool: &str, mut with: Map<String, Value>, is_refusal: bool) -> Reply {
        if self.base["rest_after_ms"].is_number() {
            self.session.wait_until("resting").await;
        }
        if is_refusal {
            with.entry("timeout_ms").or_insert(REFUSAL_TIMEOUT_MS.into());
        }
        let mut body = Value::from(with);
        let mut reply = self.session.call(tool, body.clone()).await;
        // A busy machine can use up a refusal's short time before the page has answered at all.
        for timeout_ms in LONGER_TIMEOUTS_MS {
            if is_refusal && reply.error() == Some("timeout") {
                body["timeout_ms"] = timeout_ms.into();
                reply = self.session.call(tool, body.clone()).await;
            }
        }
        reply
    }

    /// Makes a call's reply the latest.
    fn accept(&mut self, step: &Value, reply: Reply, must_settle: bool) {
        let may_be_busy = !must_settle || reply["dialog"].is_object();
        assert!(reply["settled"] != false || may_be_busy, "{step} did not settle: {reply:?}");
        if reply["snapshot"].is_string() {
            self.shown = reply.clone().lacks("WRONG");
        }
        self.latest = reply;
    }

    /// Returns the session that it replaces.
    fn go_on_in(&mut self, session: Session) -> Session {
        (self.latest, self.shown) = (session.opened.clone(), session.opened.clone());
        std::mem::replace(&mut self.session, session)
    }
}

async fn open(base: &Map<String, Value>, options: Map<String, Value>) -> Session {
    let has_options = !options.is_empty();
    let session = common_client().await.open_with(base.clone().into_iter().chain(options).collect()).await;
    let may_be_busy = has_options || session.opened["dialog"].is_object();
    assert!(session.opened["settled"] == true || may_be_busy, "not settled: {:?}", session.opened);
    session
}

fn fill_in(step: &Value, names: &HashMap<String, String>) -> String {
    let value_of = |found: &regex::Captures| {
        names.get(&found[0]).filter(|_| step["as"] != found[0]).cloned().unwrap_or(found[0].into())
    };
    Regex::new(r"\$\w+").unwrap().replace_all(&step.to_string(), value_of).into_owned()
}

/// A negative `y` counts from the bottom.
fn colour_at(png: &[u8], x: usize, y: isize) -> [u8; 3] {
    let mut reader = png::Decoder::new(std::io::Cursor::new(png)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let picture = reader.next_frame(&mut pixels).unwrap();
    let row = y.rem_euclid(picture.height as isize).cast_unsigned();
    pixels[row * picture.line_size + x * picture.color_type.samples()..][..3].try_into().unwrap()
}

fn is_match(pattern: &str, text: &str) -> bool {
    Regex::new(pattern).unwrap().is_match(text)
}

/// What a reply says beside the page, as indented JSON.
fn told(reply: &Reply) -> String {
    let mut fields = reply.json.as_object().unwrap().clone();
    fields.retain(|name, _| !PAGE_FIELDS.contains(&name.as_str()));
    serde_json::to_string_pretty(&fields).unwrap()
}

fn includes(whole: &Value, part: &Value) -> bool {
    match (whole, part) {
        (_, Value::Object(fields)) => fields.iter().all(|(name, field)| includes(&whole[name], field)),
        (Value::Array(all), Value::Array(some)) => some.iter().all(|item| all.iter().any(|it| includes(it, item))),
        _ => whole == part,
    }
}
