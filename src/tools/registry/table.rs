//! A list of objects as a table of text.

use serde_json::{Map, Value};

/// The items of a list of objects.
pub fn rows(value: &Value) -> Option<Vec<&Map<String, Value>>> {
    value.as_array().filter(|items| !items.is_empty())?.iter().map(Value::as_object).collect()
}

/// Names the columns once. One that is blank in every row is left out, and a row's own lists go beneath it.
pub fn write_table(lines: &mut Vec<String>, name: &str, table: &[&Map<String, Value>], indent: &str) {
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
