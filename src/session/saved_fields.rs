//! Reads the values that format version 2 stored for a parked page, as entries.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::drafts::{Entry, name_of_field};
use crate::{
    contract::{ActionName, TabId, object_of},
    page::ExactTarget,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedDocument {
    fields: Vec<SavedField>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedField {
    identity: Identity,
    kind: String,
    label: String,
    /// A select has a JSON list of its options' values here.
    value: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Identity {
    row_texts: Vec<String>,
    /// From 0, among the fields that are alike.
    position: u32,
    count: u32,
}

impl SavedDocument {
    /// `url` is the tab's, also for a frame's document.
    pub fn into_entries(self, tab: TabId, url: &str) -> impl Iterator<Item = Entry> {
        self.fields.into_iter().map(move |SavedField { identity, kind, label, value }| {
            let (action, mut input, shown) = match &*kind {
                "check" if value == "true" => (ActionName::Check, json!({ "checked": true }), "checked".into()),
                "check" => (ActionName::Check, json!({ "checked": false }), "unchecked".into()),
                "select" => {
                    let values: Vec<String> = serde_json::from_str(&value).unwrap_or_default();
                    (ActionName::Select, json!({ "value": values }), values.join(", "))
                }
                _ => (ActionName::Fill, json!({ "value": value }), value),
            };
            input["action"] = json!(action);
            let within = Some(identity.row_texts.join(" | ")).filter(|texts| !texts.is_empty());
            let element = name_of_field("", &label, within.as_deref());
            // Radio buttons and checkboxes were counted by their values, which no target can name.
            let is_counted = identity.count > 1 && kind != "check";
            let position = is_counted.then_some([identity.position + 1, identity.count]);
            let label = Some(label).filter(|label| !label.is_empty());
            let target = label.map(|it| ExactTarget { element: Some(it), within, position, ..ExactTarget::default() });
            let input = Some(object_of(input));
            let (id, url, value) = (rand::random(), url.to_owned(), Some(shown));
            Entry {
                id,
                tab,
                url,
                document: None,
                element,
                value,
                target,
                field: None,
                group: None,
                action,
                input,
                variable: None,
            }
        })
    }
}
