//! Replays what a real browser sent, from `tests/recordings/`.

use std::collections::{HashMap, VecDeque};

use serde::Deserialize;
use serde_json::Value;

use super::Event;
use crate::contract::TabId;
use crate::redact::Redactor;

/// The recorded server, as two sites.
pub const LOCAL: &str = "http://127.0.0.1:8000";
pub const FOREIGN: &str = "http://foreign.test:8000";

#[derive(Deserialize)]
#[serde(untagged)]
enum Line {
    Step { step: String },
    Event { on: Option<String>, method: String, params: Value },
}

/// Where an event came from. The default is the browser itself.
#[derive(Clone, Default)]
pub struct Target {
    pub session: String,
    /// Tabs are numbered from 1 as they open.
    pub tab: Option<TabId>,
    pub worker_url: Option<String>,
}

pub struct Recording {
    lines: VecDeque<Line>,
    targets: HashMap<String, Target>,
    tab_count: u64,
}

impl Recording {
    pub fn open(name: &str) -> Self {
        let path = format!("{}/tests/recordings/{name}.jsonl", env!("CARGO_MANIFEST_DIR"));
        let lines =
            std::fs::read_to_string(path).unwrap().lines().map(|it| serde_json::from_str(it).unwrap()).collect();
        Self { lines, targets: HashMap::new(), tab_count: 0 }
    }

    /// The events that are left before this step, which then is the current one.
    pub fn advance_to(&mut self, name: &str) -> Vec<(Target, Event)> {
        let mut events = Vec::new();
        loop {
            events.extend(std::iter::from_fn(|| self.next_in_step()));
            match self.lines.pop_front() {
                Some(Line::Step { step }) if step == name => return events,
                Some(_) => {}
                None => panic!("no step {name:?} is left"),
            }
        }
    }

    pub fn next_in_step(&mut self) -> Option<(Target, Event)> {
        let line = self.lines.pop_front_if(|line| matches!(line, Line::Event { .. }));
        let Some(Line::Event { on, method, params }) = line else { return None };
        let event = Event::parse(&method, &params.to_string(), &Redactor::default());
        let event = event.unwrap_or_else(|| panic!("{method} is unreadable, and may need recording again: {params}"));
        let target = on.map(|session| self.targets[&session].clone()).unwrap_or_default();
        if let Event::Attached(child) = &event {
            let info = &child.target_info;
            self.tab_count += u64::from(info.r#type == "page");
            let tab = if info.r#type == "page" { Some(TabId(self.tab_count)) } else { target.tab };
            let worker_url = info.r#type.ends_with("worker").then(|| info.url.clone());
            self.targets
                .insert(child.session_id.clone(), Target { session: child.session_id.clone(), tab, worker_url });
        }
        Some((target, event))
    }
}
