//! Takes the steps of one page case.

use std::collections::HashMap;

use regex::Regex;
use serde::Deserialize;
use serde_json::Map;

use crate::support::*;

/// Long enough for a busy machine. A case that waits them out has failed.
const PATIENT: [(&str, u64); 2] = [("timeout_ms", 20_000), ("settle_ms", 10_000)];
const REFUSAL_TIMEOUT_MS: u64 = 300;
const TOOLS_THAT_WAIT: [&str; 6] = ["act", "click", "dialog", "navigate", "snapshot", "type"];

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
enum Step {
    Call { call: String, with: Map<String, Value>, error: Option<String>, settled: Option<bool> },
    Remember { remember: String, r#as: String },
    Event { event: String },
    Reply { reply: Value },
    Says { says: String },
    SaysNot { says_not: String },
    Matches { matches: String },
    File { file: String, r#as: String },
    Fetched { fetched: String },
    Pixel { pixel: (usize, isize), is: [u8; 3] },
    Reopen { reopen: Map<String, Value> },
    Beside { beside: Map<String, Value> },
    Look { see: Option<Vec<String>>, not: Option<Vec<String>> },
}

#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub browser: Option<&'a str>,
    /// The session rests before every call.
    pub rests: bool,
}

pub struct CaseRun {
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

impl CaseRun {
    pub async fn open(site: &Site, page: &str, setting: Setting<'_>, options: Map<String, Value>) -> Self {
        let base = Map::from_iter([
            ("url".into(), site.url(&format!("/{page}")).into()),
            ("browser_id".into(), setting.browser.into()),
            ("rest_after_ms".into(), setting.rests.then_some(1).into()),
        ]);
        let names = [("$site", site.url("")), ("$port", site.port.to_string()), ("$run", unique("run"))];
        let names = names.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
        let session = open(&base, serde_json::from_str(&fill_in(&options.into(), &names)).unwrap()).await;
        Self { base, names, latest: session.opened.clone(), shown: session.opened.clone(), session, others: Vec::new() }
    }

    pub async fn take(&mut self, step: &Value) {
        let (latest, client) = (self.latest.clone(), self.session.client.clone());
        match serde_json::from_str(&fill_in(step, &self.names)).unwrap() {
            Step::Call { call, with, error, settled } => {
                self.latest = self.call(&call, with, error.is_some()).await;
                let latest = &self.latest;
                assert_eq!(latest.error(), error.as_deref(), "{step}: {latest:?}");
                let may_be_busy = settled == Some(false) || latest["dialog"].is_object();
                assert!(latest["settled"] != false || may_be_busy, "{step} did not settle: {latest:?}");
                if latest["snapshot"].is_string() {
                    self.shown = latest.clone().lacks("WRONG");
                }
            }
            Step::Remember { remember, r#as } => drop(self.names.insert(r#as, self.shown.id_of(&remember))),
            Step::Event { event } => drop(latest.event(&event)),
            Step::Reply { reply } => assert!(includes(&latest.json, &reply), "{step}: {latest:?}"),
            Step::Says { says } => assert!(latest.text().contains(&says), "{step}: {latest:?}"),
            Step::SaysNot { says_not } => assert!(!latest.text().contains(&says_not), "{step}: {latest:?}"),
            Step::Matches { matches } => {
                let text = self.shown.snapshot().split_whitespace().collect::<Vec<_>>().join(" ");
                assert!(Regex::new(&matches).unwrap().is_match(&text), "{step}:\n{}", self.shown.snapshot());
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
            Step::Look { see, not } => {
                let shown = see.iter().flatten().fold(self.shown.clone(), |shown, text| shown.shows(text));
                not.iter().flatten().fold(shown, |shown, text| shown.lacks(text));
            }
        }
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
        let mut body = if TOOLS_THAT_WAIT.contains(&tool) { patient(with) } else { with.into() };
        let reply = self.session.call(tool, body.clone()).await;
        // A busy machine can use up a refusal's short time before the page has answered at all.
        if is_refusal && reply.error() == Some("timeout") {
            body["timeout_ms"] = (20 * REFUSAL_TIMEOUT_MS).into();
            return self.session.call(tool, body).await;
        }
        reply
    }

    /// Returns the session that it replaces.
    fn go_on_in(&mut self, session: Session) -> Session {
        (self.latest, self.shown) = (session.opened.clone(), session.opened.clone());
        std::mem::replace(&mut self.session, session)
    }
}

async fn open(base: &Map<String, Value>, options: Map<String, Value>) -> Session {
    let has_options = !options.is_empty();
    let session = common_client().await.open_with(patient(base.clone().into_iter().chain(options).collect())).await;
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
