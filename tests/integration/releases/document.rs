//! Today's OpenAPI document has all that a released one had, and asks for nothing more.

use std::collections::BTreeSet;

use crate::support::*;

#[tokio::test]
async fn the_api_keeps_all_that_each_release_described() {
    let today = tabyard(&["openapi"]).run().await.parse().unwrap();
    for release in [1, 2] {
        let breaks = breaks(&released(release), &today);
        assert!(breaks.is_empty(), "release {release}: {breaks:#?}");
    }
}

#[test]
fn each_kind_of_break_is_noticed() {
    let click = "/paths/~1v1~1sessions~1{session_id}~1click";
    let cases = [
        (click.to_owned(), json!({}), "lost: post /v1/sessions/{session_id}/click"),
        ("/paths/~1v1~1sessions/get/parameters".to_owned(), json!([]), "lost: get /v1/sessions query thread_id"),
        (
            "/paths/~1v1~1sessions/get/parameters/0/required".to_owned(),
            json!(true),
            "newly required: get /v1/sessions query ",
        ),
        (format!("{click}/post/requestBody/content/application~1json/schema"), json!({}), "json.element"),
        (format!("{click}/post/responses/200/content/application~1json/schema"), json!({}), "json.snapshot"),
        ("/components/schemas/CloseReason/enum".to_owned(), json!([]), "close_reason = "),
        ("/components/schemas/ErrorCode".to_owned(), json!({}), "error = \"stale_ref\""),
    ];
    let released = released(1);
    for (pointer, replacement, expected) in cases {
        let mut changed = released.clone();
        *changed.pointer_mut(&pointer).unwrap_or_else(|| panic!("no {pointer}")) = replacement;
        assert!(breaks(&released, &changed).iter().any(|found| found.contains(expected)), "{pointer}: {expected}");
    }
}

#[test]
fn a_new_request_field_breaks_callers_only_if_they_must_send_it() {
    let document = |schema: Value| json!({ "paths": { "/": { "post": { "requestBody": { "content": { "json": { "schema": schema } } } } } } });
    let old = document(json!({ "properties": { "url": {} } }));
    let optional = document(json!({ "properties": { "url": {}, "login": { "required": ["user"] } } }));
    let required = document(json!({ "properties": { "url": {}, "login": {} }, "required": ["url", "login"] }));
    assert_eq!(breaks(&old, &optional), [""; 0]);
    assert_eq!(
        breaks(&old, &required),
        ["newly required: post / takes json.login", "newly required: post / takes json.url"]
    );
}

fn released(number: u32) -> Value {
    std::fs::read_to_string(project_path(&format!("tests/releases/{number}/openapi.json"))).unwrap().parse().unwrap()
}

fn breaks(old: &Value, new: &Value) -> Vec<String> {
    let (old, new) = (Outline::of(old), Outline::of(new));
    let lost = old.offers.difference(&new.offers).map(|place| format!("lost: {place}"));
    // What is required within something new binds no old caller.
    let demands = new.demands.difference(&old.demands).filter(|(within, _)| old.offers.contains(within));
    lost.chain(demands.map(|(within, name)| format!("newly required: {within}{name}"))).collect()
}

/// A document as places, such as `post /v1/sessions takes application/json.url`. How its schemas are named and
/// composed makes no difference to callers, nor to this.
struct Outline<'a> {
    document: &'a Value,
    offers: BTreeSet<String>,
    /// A place in a request, and what must be sent in it.
    demands: BTreeSet<(String, String)>,
    /// The references being followed, since a schema can hold itself.
    entered: Vec<&'a str>,
}

impl<'a> Outline<'a> {
    fn of(document: &'a Value) -> Self {
        let mut outline = Self { document, offers: BTreeSet::new(), demands: BTreeSet::new(), entered: Vec::new() };
        for (path, methods) in entries(&document["paths"]) {
            entries(methods).for_each(|(method, operation)| outline.operation(&format!("{method} {path}"), operation));
        }
        outline
    }

    fn operation(&mut self, route: &str, operation: &'a Value) {
        // Generated clients name their methods by the id.
        self.offers.extend([route.to_owned(), format!("{route} is {}", operation["operationId"])]);
        for parameter in items(&operation["parameters"]) {
            let parameter = self.target(parameter);
            let name = format!(" {} {}", parameter["in"].as_str().unwrap(), parameter["name"].as_str().unwrap());
            self.schema(&format!("{route}{name}"), &parameter["schema"], true);
            if parameter["required"] == true {
                self.demands.insert((route.to_owned(), name));
            }
        }
        let body = self.target(&operation["requestBody"]);
        if body["required"] == true {
            self.demands.insert((route.to_owned(), " body".to_owned()));
        }
        for (kind, content) in entries(&body["content"]) {
            self.schema(&format!("{route} takes {kind}"), &content["schema"], true);
        }
        for (status, reply) in entries(&operation["responses"]) {
            let (place, reply) = (format!("{route} gives {status}"), self.target(reply));
            self.offers.extend(entries(&reply["headers"]).map(|(name, _)| format!("{place} header {name}")));
            for (kind, content) in entries(&reply["content"]) {
                self.schema(&format!("{place} {kind}"), &content["schema"], false);
            }
            self.offers.insert(place);
        }
    }

    fn schema(&mut self, place: &str, schema: &'a Value, is_request: bool) {
        self.offers.insert(place.to_owned());
        if let Some(reference) = schema["$ref"].as_str().filter(|reference| !self.entered.contains(reference)) {
            self.entered.push(reference);
            self.schema(place, self.target(schema), is_request);
            self.entered.pop();
        }
        // A reply that is no longer ever null breaks nobody.
        let types = items(&schema["type"]).chain([&schema["type"]]).filter_map(Value::as_str);
        self.offers.extend(types.filter(|kind| is_request || *kind != "null").map(|kind| format!("{place}: {kind}")));
        self.offers.extend(values(schema).map(|value| format!("{place} = {value}")));
        for name in items(&schema["required"]).filter(|_| is_request) {
            self.demands.insert((place.to_owned(), format!(".{}", name.as_str().unwrap())));
        }
        for (name, field) in entries(&schema["properties"]) {
            self.schema(&format!("{place}.{name}"), field, is_request);
        }
        for inner in [&schema["items"], &schema["additionalProperties"]].into_iter().filter(|it| it.is_object()) {
            self.schema(&format!("{place}[]"), inner, is_request);
        }
        items(&schema["allOf"]).for_each(|part| self.schema(place, part, is_request));
        for variant in items(&schema["oneOf"]).chain(items(&schema["anyOf"])) {
            let tag = self.tag(variant).map(|tag| format!("({tag})")).unwrap_or_default();
            self.schema(&format!("{place}{tag}"), variant, is_request);
        }
    }

    /// The value of the field that tells a variant from the others.
    fn tag(&self, variant: &'a Value) -> Option<&'a Value> {
        let variant = self.target(variant);
        let own = entries(&variant["properties"]).find_map(|(_, field)| match values(field).collect::<Vec<_>>()[..] {
            [only] => Some(only),
            _ => None,
        });
        own.or_else(|| items(&variant["allOf"]).find_map(|part| self.tag(part)))
    }

    fn target(&self, value: &'a Value) -> &'a Value {
        value["$ref"].as_str().map_or(value, |reference| self.document.pointer(&reference[1..]).unwrap())
    }
}

fn values(schema: &Value) -> impl Iterator<Item = &Value> {
    items(&schema["enum"]).chain(schema.get("const"))
}

fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
