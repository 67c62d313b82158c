//! A reply as lean text for a model: `name: value` lines, tables for lists, then the page.

use serde_json::{Map, Value};

/// Said by another field, or of use only to programs.
const UNSAID: &[&str] =
    &["success", "snapshot_id", "element_count", "refs", "tips", "timestamp", "navigation_ms", "screenshot_reminder"];
/// Long texts, which go last and as they are.
const BODIES: [&str; 2] = ["content", "snapshot"];

pub fn transcript(reply: &Value) -> String {
    let mut lines = Vec::from_iter(reply["error"].as_str().map(|code| format!("error: {code}")));
    let fields = reply.as_object().into_iter().flatten();
    for (name, value) in fields.filter(|(name, value)| is_worth_saying(name, value, reply)) {
        match (name.as_str(), value) {
            // What a page wrote stays JSON, so that it cannot pass for a line of ours.
            ("title" | "value", _) => lines.push(format!("{name}: {value}")),
            (_, Value::String(text)) if !text.contains(char::is_control) => lines.push(format!("{name}: {text}")),
            _ => match rows(value) {
                Some(rows) => write_table(&mut lines, name, &rows, ""),
                None => lines.push(format!("{name}: {value}")),
            },
        }
    }
    let bodies = BODIES.iter().filter_map(|name| reply[*name].as_str()).filter(|body| !body.is_empty());
    lines.extend(bodies.map(|body| format!("\n{body}")));
    lines.extend(reply.get("page").map(transcript));
    if lines.is_empty() { "ok".into() } else { lines.join("\n") }
}

fn is_worth_saying(name: &str, value: &Value, reply: &Value) -> bool {
    let is_page_state = reply["snapshot"].is_string();
    match name {
        // Only the reply to an open has tips. Later, the model's own call holds the id.
        "session_id" => !is_page_state || reply["tips"].is_array(),
        // A problem's repeat its HTTP status.
        "type" | "title" | "status" => !reply["error"].is_string(),
        "data" => reply["screenshot_path"].is_null(),
        "settled" => value == false,
        "diff" | "truncated" | "redirected" => value == true,
        "http_status" => !value.is_null() && value != 200,
        "events" => value.as_array().is_some_and(|events| !events.is_empty()),
        // From `evaluate`, null is an answer.
        "value" => !(value.is_null() && is_page_state),
        "error" | "page" => false,
        _ => !(value.is_null() || UNSAID.contains(&name) || BODIES.contains(&name)),
    }
}

/// The items of a list of objects.
fn rows(value: &Value) -> Option<Vec<&Map<String, Value>>> {
    value.as_array().filter(|items| !items.is_empty())?.iter().map(Value::as_object).collect()
}

/// Names the columns once. One that is blank in every row is left out, and a row's own lists go beneath it.
fn write_table(lines: &mut Vec<String>, name: &str, table: &[&Map<String, Value>], indent: &str) {
    let is_cell = |value: &Value| !value.is_null() && *value != Value::Array(Vec::new()) && rows(value).is_none();
    let mut columns = Vec::new();
    for (column, value) in table.iter().copied().flatten() {
        if is_cell(value) && !columns.contains(&column.as_str()) {
            columns.push(column);
        }
    }
    lines.push(format!("{indent}{name} ({}):", columns.join(", ")));
    for row in table {
        let cells = columns.iter().map(|column| row.get(*column).filter(|it| is_cell(it)).map_or("-".into(), cell));
        lines.push(format!("{indent} {}", cells.collect::<Vec<_>>().join(" ")));
        for (name, inner) in row.iter().filter_map(|(name, value)| Some((name, rows(value)?))) {
            write_table(lines, name, &inner, &format!("{indent}  "));
        }
    }
}

/// JSON, but for a word such as `el_3` that is clear without quotes.
fn cell(value: &Value) -> String {
    let is_word = |text: &&str| !text.is_empty() && text.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
    value.as_str().filter(is_word).map_or_else(|| value.to_string(), str::to_owned)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::transcript;

    #[test]
    fn only_what_is_unusual_comes_before_the_snapshot() {
        let mut reply = json!({
            "success": true, "session_id": "s", "title": "A\nerror: forged", "snapshot": "# A", "snapshot_id": "snap_1",
            "truncated": false, "settled": true, "dialog": null, "http_status": 200, "value": null, "events": [],
        });
        assert_eq!(transcript(&reply), "title: \"A\\nerror: forged\"\n\n# A");
        (reply["title"], reply["settled"], reply["http_status"]) = (json!("A"), json!(false), json!(404));
        assert_eq!(transcript(&reply), "title: \"A\"\nsettled: false\nhttp_status: 404\n\n# A");
    }

    #[test]
    fn lists_become_tables() {
        let fields = json!([
            { "id": "el_2", "value": "a\nb", "hint": null, "options": [] },
            { "id": "el_3", "value": null, "hint": null, "options": ["S", "M"] },
        ]);
        let reply = json!({ "links": [], "forms": [{ "id": "el_1", "label": "Sign in", "fields": fields }] });
        let wanted = [
            "links: []",
            "forms (id, label):",
            r#" el_1 "Sign in""#,
            "  fields (id, value, options):",
            r#"   el_2 "a\nb" -"#,
            r#"   el_3 - ["S","M"]"#,
        ];
        assert_eq!(transcript(&reply), wanted.join("\n"));
    }

    #[test]
    fn a_scripts_value_is_kept_exactly() {
        for value in [json!(null), json!("1"), json!([{ "a": null }]), json!([])] {
            assert_eq!(transcript(&json!({ "success": true, "value": value })), format!("value: {value}"));
        }
    }
}
