//! What a recorded run saw at a step, which a replay must see too.

use serde::{Deserialize, Serialize};
use serde_json::json;
use url::Url;

use crate::{
    contract::{JsonObject, Write, object_of},
    page::{ExactTarget, Seen},
};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Expected {
    /// Typed texts that the target repeats, where nothing says whether it should follow their variables: each as the
    /// replay has it, and as the run had.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub typed: Vec<[String; 2]>,
    #[serde(skip_serializing_if = "Seen::is_empty")]
    pub target: Seen,
    /// What the dialog that is answered asks: the browser's, or the page's own for a key that has no target.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dialog: Option<String>,
    /// Texts that the caller waited for. `#` stands for any number.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub shows: Vec<String>,
    /// What the page's own site accepted, such as `POST /orders/*/pay 2xx`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub writes: Vec<String>,
    /// Another page was loaded.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub leaves: bool,
    /// Whether the browser refused to send a form.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocked: Option<bool>,
    /// The select did not show its choice, so that is no sign of a failure.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unshown: bool,
    /// The command's texts have `{{!` for the page's own `{{`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub escaped: bool,
}

impl Expected {
    /// The command that gives `input` to the target, and expects this.
    pub fn command(mut self, input: JsonObject, target: Option<ExactTarget>) -> JsonObject {
        let mut command = JsonObject::from_iter(input.get_key_value("action").map(|(k, v)| (k.clone(), v.clone())));
        if let Some(mut target) = target {
            self.target = target.expect.take().unwrap_or_default();
            command.extend(object_of(json!(target)));
            command.insert("exact".into(), true.into());
        }
        command.extend(input);
        command.extend(Some(json!(self)).filter(|it| *it != json!({})).map(|it| ("expect".into(), it)));
        command
    }
}

fn path_of(write: &Write) -> String {
    Url::parse(&write.url).map(|url| url.path().to_owned()).unwrap_or_default()
}

/// None for a write that failed. The parts of its path that name a thing, and so differ between runs, become `*`.
pub(super) fn write_pattern(write: &Write, names_a_thing: impl Fn(&str) -> bool) -> Option<String> {
    let outcome = match write.status {
        Some(status @ ..400) => format!(" {}xx", status / 100),
        None if write.error.is_none() => String::new(),
        _ => return None,
    };
    // Which address a form has may depend on whether a draft was saved first. That it led on says more.
    if outcome == " 3xx" {
        return Some(format!("{} *{outcome}", write.method));
    }
    let path = path_of(write);
    let varies = |part: &str| part.contains(|it: char| it.is_ascii_digit()) || names_a_thing(part);
    let parts: Vec<_> = path.split('/').map(|part| if varies(part) { "*" } else { part }).collect();
    Some(format!("{} {}{outcome}", write.method, parts.join("/")))
}

pub fn fits_pattern(write: &Write, pattern: &str) -> bool {
    let (mut words, path) = (pattern.split(' '), path_of(write));
    let (method, wanted, outcome) = (words.next(), words.next().unwrap_or_default(), words.next());
    let is_at_path = wanted == "*"
        || wanted.split('/').count() == path.split('/').count()
            && wanted.split('/').zip(path.split('/')).all(|(wanted, part)| wanted == "*" || wanted == part);
    let has_outcome = |wanted: &str| write.status.is_some_and(|status| wanted == format!("{}xx", status / 100));
    method == Some(&write.method) && is_at_path && outcome.is_none_or(has_outcome)
}

/// The text in lower case, with `#` for each number.
pub fn shape_of(text: &str) -> String {
    let mut shape = String::new();
    for character in text.to_lowercase().chars() {
        if !character.is_ascii_digit() {
            shape.push(character);
        } else if shape.ends_with("#.") || shape.ends_with("#,") {
            shape.pop();
        } else if !shape.ends_with('#') {
            shape.push('#');
        }
    }
    shape
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::contract::RequestId;

    #[test]
    fn a_write_is_known_by_its_method_its_fixed_words_and_its_kind_of_answer() {
        let write = |path: &str, status| {
            let url = format!("https://shop.test{path}");
            Write { id: RequestId(1), method: "POST".into(), url, status: Some(status), error: None, approval_id: None }
        };
        let pattern = write_pattern(&write("/users/ann/orders/17/pay?t=1", 200), |part| part == "ann").unwrap();
        assert_eq!(pattern, "POST /users/*/orders/*/pay 2xx");
        assert!(fits_pattern(&write("/users/bob/orders/9/pay", 204), &pattern));
        assert!(!fits_pattern(&write("/users/bob/orders/9/pay", 302), &pattern));
        assert!(!fits_pattern(&write("/users/bob/orders/9/cancel", 200), &pattern));
        assert!(fits_pattern(&write("/add", 302), &write_pattern(&write("/7/edit", 302), |_| false).unwrap()));
        assert_eq!(write_pattern(&write("/pay", 409), |_| false), None);
    }

    #[test]
    fn numbers_of_any_size_have_one_shape() {
        assert_eq!(shape_of("Total: 1,250.00, of 3."), "total: #, of #.");
        assert_eq!(shape_of("total: #, of #."), "total: #, of #.");
    }
}
