//! A reply as lean text for a model: `name: value` lines, tables for lists, then the page.

use std::fmt;

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use url::{Origin, Position, Url};

use super::{
    table::{rows, write_table},
    tidy::tidy,
};
use crate::contract::{Event, FreshPage, Hit, PageState, PlaceField, Write, clip};
use crate::store::FileKind;

const MAX_WRITES: usize = 6;
const MAX_PATH_CHARS: usize = 80;

/// Implemented by a reply, to say what of it a model is told. It leaves out what is usual, or of use only to programs.
pub trait ModelText {
    fn write(&self, text: &mut Transcript);
}

/// Reads the body of one kind of reply.
pub type Transcribe = fn(&[u8]) -> serde_json::Result<Transcript>;

#[derive(Default)]
pub struct Transcript {
    lines: Vec<String>,
    bodies: Vec<String>,
    /// That of the page, once it has been written. A write to it is named by its path alone.
    origin: Option<Origin>,
    pub is_success: bool,
    /// The path of a screenshot that belongs beside the text.
    pub picture: Option<String>,
    /// The paths of the stored files that it names.
    pub files: Vec<String>,
}

#[derive(Deserialize)]
struct Sent<T> {
    success: bool,
    #[serde(flatten)]
    output: T,
    #[serde(default)]
    events: Vec<Event>,
}

impl Transcript {
    pub fn of_reply<T: ModelText + DeserializeOwned>(body: &[u8]) -> serde_json::Result<Self> {
        let Sent::<T> { success, output, events } = serde_json::from_slice(body)?;
        let mut text = Self { is_success: success, ..Self::default() };
        text.part(&output).events(&events);
        Ok(text)
    }

    pub fn verbatim(text: String, is_success: bool) -> Self {
        Self { lines: vec![text], is_success, ..Self::default() }
    }

    /// Says nothing of a null.
    pub fn line(&mut self, name: &str, value: impl Serialize) -> &mut Self {
        match &json!(value) {
            Value::Null => {}
            Value::String(text) if !text.contains(char::is_control) => self.lines.push(format!("{name}: {text}")),
            value => match rows(value) {
                Some(rows) => write_table(&mut self.lines, name, &rows, ""),
                None => self.lines.push(format!("{name}: {value}")),
            },
        }
        self
    }

    /// Says `name: true`, or nothing.
    pub fn flag(&mut self, name: &str, is_set: bool) -> &mut Self {
        self.line(name, is_set.then_some(true))
    }

    /// For what a page wrote. It stays JSON, so that it cannot pass for a line of ours.
    pub fn quoted(&mut self, name: &str, value: impl Serialize) -> &mut Self {
        self.lines.push(format!("{name}: {}", json!(value)));
        self
    }

    /// Lines of a page. They are indented, so that they cannot pass for lines of ours.
    pub fn indented(&mut self, lines: Vec<String>) -> &mut Self {
        self.lines.extend(lines.iter().map(|line| format!(" {line}")));
        self
    }

    pub fn http_status(&mut self, status: Option<u16>) -> &mut Self {
        self.line("http_status", status.filter(|status| *status != 200))
    }

    /// One line, for what got the input and what that sent.
    pub fn action(&mut self, target: Option<&Hit>, writes: &[Write]) -> &mut Self {
        let target = target.map(|Hit { id, role, name, successor_of }| {
            let origin = successor_of.map_or(String::new(), |old| format!(", drawn in place of {old}"));
            format!("target: {id} {role} {}{origin}", json!(clip(name, MAX_PATH_CHARS)))
        });
        let parts: Vec<_> =
            target.into_iter().chain(self.brief(writes).map(|writes| format!("writes: {writes}"))).collect();
        self.lines.extend((!parts.is_empty()).then(|| parts.join("; ")));
        self
    }

    /// Such as `POST /cart 200`. Those that have not succeeded come first, with their ids.
    fn brief(&self, writes: &[Write]) -> Option<String> {
        let mut writes: Vec<_> = writes.iter().collect();
        writes.sort_by_key(|write| write.status.is_some() && write.error.is_none());
        let describe = |write @ Write { id, method, url, status, error, .. }: &Write| {
            let place = Url::parse(url).map_or(String::new(), |url| {
                let from = if Some(url.origin()) == self.origin { Position::BeforePath } else { Position::BeforeHost };
                clip(&url[from..Position::AfterPath], MAX_PATH_CHARS)
            });
            let unanswered = if write.is_held() { "awaits approval" } else { "running" };
            let failed = if write.is_blocked() { "not sent" } else { "failed" };
            let status = status.map_or(if error.is_some() { failed } else { unanswered }.into(), |it| it.to_string());
            let cause = error.as_ref().map_or(String::new(), |error| format!(" {id} {}", json!(error)));
            format!("{method} {place} {status}{cause}")
        };
        let doubtful = writes.iter().filter(|write| write.status.is_none() || write.error.is_some()).count();
        let mut counted: Vec<(String, usize)> = Vec::new();
        for text in writes.into_iter().map(describe) {
            match counted.iter_mut().find(|(known, _)| *known == text) {
                Some((_, count)) => *count += 1,
                None => counted.push((text, 1)),
            }
        }
        let with_count = |(text, count)| if count > 1 { format!("{text} ×{count}") } else { text };
        let mut texts: Vec<_> = counted.into_iter().map(with_count).collect();
        // Of those that worked, the last are the likeliest to be what the caller was after.
        if texts.len() > MAX_WRITES {
            let (from, more) = (doubtful.min(MAX_WRITES), texts.len() - MAX_WRITES);
            texts.splice(from..from + more, [format!("{more} more")]);
        }
        (!texts.is_empty()).then(|| texts.join(", "))
    }

    pub fn screenshot(&mut self, path: Option<&str>) -> &mut Self {
        self.picture = path.map(str::to_owned);
        self.line("screenshot_path", path)
    }

    pub fn file(&mut self, path: Option<&str>) -> &mut Self {
        self.files.extend(path.map(str::to_owned));
        self.line("file_path", path)
    }

    /// A long text, which goes last and as it is.
    pub fn body(&mut self, text: &str) -> &mut Self {
        self.bodies.extend((!text.is_empty()).then(|| format!("\n{text}")));
        self
    }

    pub fn part(&mut self, part: &impl ModelText) -> &mut Self {
        part.write(self);
        self
    }

    fn events(&mut self, events: &[Event]) -> &mut Self {
        self.files.extend(events.iter().filter_map(|event| match event {
            Event::Download { file_id, .. } | Event::Print { file_id } => Some(FileKind::File.path(*file_id)),
            _ => None,
        }));
        self.line("events", (!events.is_empty()).then_some(events))
    }
}

impl fmt::Display for Transcript {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let all: Vec<_> = self.lines.iter().chain(&self.bodies).map(String::as_str).collect();
        if all.is_empty() { f.write_str("ok") } else { f.write_str(&all.join("\n")) }
    }
}

impl<T: ModelText> ModelText for Option<T> {
    fn write(&self, text: &mut Transcript) {
        self.iter().for_each(|part| part.write(text));
    }
}

impl ModelText for PageState {
    fn write(&self, text: &mut Transcript) {
        text.origin = Url::parse(&self.url).ok().map(|url| url.origin());
        let is_news = |field| !self.unchanged.contains(&field);
        text.line("tab_id", is_news(PlaceField::TabId).then_some(self.tab_id));
        text.line("document_id", is_news(PlaceField::DocumentId).then_some(&self.document_id));
        text.line("url", is_news(PlaceField::Url).then_some(&self.url));
        if is_news(PlaceField::Title) {
            text.quoted("title", &self.title);
        }
        text.flag("diff", self.diff).line("snapshot_note", &self.snapshot_note).flag("truncated", self.truncated);
        text.line("next_offset", self.next_offset).line("settled", (!self.settled).then_some(false));
        text.line("pending", (!self.pending.is_empty() && self.dialog.is_none()).then_some(&self.pending));
        text.http_status(self.http_status).line("dialog", &self.dialog).body(&if self.diff {
            self.snapshot.clone()
        } else {
            tidy(&self.snapshot)
        });
    }
}

impl ModelText for FreshPage {
    fn write(&self, text: &mut Transcript) {
        text.part(&self.state).events(&self.events);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page_text(changes: Value) -> String {
        let mut reply = json!({
            "success": true, "session_id": uuid::Uuid::nil(), "tab_id": "tab_1", "document_id": "doc_1", "url": "u", "title": "A",
            "snapshot": "# A", "snapshot_id": "snap_1", "diff": false, "element_count": 0, "truncated": false, "settled": true, "events": [],
        });
        reply.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        Transcript::of_reply::<PageState>(reply.to_string().as_bytes()).unwrap().to_string()
    }

    #[test]
    fn only_what_is_unusual_comes_before_the_snapshot() {
        let place = "tab_id: tab_1\ndocument_id: doc_1\nurl: u\n";
        assert_eq!(
            page_text(json!({ "title": "A\nerror: forged" })),
            format!("{place}title: \"A\\nerror: forged\"\n\n# A")
        );
        assert_eq!(
            page_text(json!({ "settled": false, "events": [{ "type": "tab_closed", "tab_id": "tab_2" }] })),
            format!("{place}title: \"A\"\nsettled: false\nevents (type, tab_id):\n tab_closed tab_2\n\n# A")
        );
    }

    #[test]
    fn lists_become_tables() {
        let fields = json!([
            { "id": "el_2", "value": "a\nb", "hint": null, "options": [] },
            { "id": "el_3", "value": null, "hint": null, "options": ["S", "M"] },
        ]);
        let mut text = Transcript::default();
        text.line("links", json!([])).line("forms", json!([{ "id": "el_1", "label": "Sign in", "fields": fields }]));
        let wanted = [
            "links: []",
            "forms (id, label):",
            r#" el_1 "Sign in""#,
            "  fields (id, value, options):",
            r#"   el_2 "a\nb" -"#,
            r#"   el_3 - ["S","M"]"#,
        ];
        assert_eq!(text.to_string(), wanted.join("\n"));
    }

    #[test]
    fn a_quoted_value_is_kept_exactly() {
        for value in [json!(null), json!("1"), json!([{ "a": null }]), json!([])] {
            assert_eq!(Transcript::default().quoted("value", &value).to_string(), format!("value: {value}"));
        }
    }
}
