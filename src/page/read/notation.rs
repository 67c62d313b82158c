//! Reads the lines of a snapshot back into their parts. The script escapes page text that looks like notation.

use std::ops::Range;

use crate::contract::ElementId;

pub const ID_START: &str = "[el_";
const FLAGS: &str = "checked selected expanded collapsed pressed current disabled required invalid readonly focused \
    multiple draggable scrollable multiline active highlighted unseen busy painted";
const END_CHARS: usize = 14;

/// Whatever has an id: a control, or a part of the page.
pub struct Token<'a> {
    pub id: ElementId,
    pub role: &'a str,
    /// A JSON string, or empty if it has none.
    pub name: &'a str,
    /// Such as `checked` and `value="3"`.
    pub states: Vec<&'a str>,
    /// Where it is in its line.
    pub span: Range<usize>,
}

impl<'a> Token<'a> {
    pub fn has(&self, flag: &str) -> bool {
        self.states.contains(&flag)
    }

    pub fn value(&self) -> Option<String> {
        self.text_of("value=")
    }

    fn text_of(&self, key: &str) -> Option<String> {
        self.states.iter().find_map(|state| serde_json::from_str(state.strip_prefix(key)?).ok())
    }

    pub fn plain_name(&self) -> String {
        serde_json::from_str(self.name).unwrap_or_default()
    }

    fn at(line: &'a str, start: usize) -> Option<Self> {
        let (number, rest) = line[start + ID_START.len()..].split_once("] ")?;
        let (role, mut rest) = rest.split_at(rest.find(|it: char| !it.is_ascii_lowercase()).unwrap_or(rest.len()));
        let (mut name, mut states) = ("", Vec::new());
        if let Some((after, length)) = rest.strip_prefix(' ').and_then(|after| Some((after, string_length(after)?))) {
            (name, rest) = after.split_at(length);
        }
        while let Some((after, length)) = rest.strip_prefix(' ').and_then(|after| Some((after, state_length(after)?))) {
            states.push(&after[..length]);
            rest = &after[length..];
        }
        Some(Self { id: ElementId(number.parse().ok()?), role, name, states, span: start..line.len() - rest.len() })
    }
}

fn string_length(text: &str) -> Option<usize> {
    let mut is_escaped = false;
    let is_end = |byte: u8| {
        let is_end = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        is_end
    };
    Some(text.strip_prefix('"')?.bytes().position(is_end)? + 2)
}

fn state_length(text: &str) -> Option<usize> {
    let (key, rest) = text.split_at(text.find(|it: char| !it.is_ascii_lowercase()).unwrap_or(text.len()));
    match rest.strip_prefix('=').filter(|_| !key.is_empty()) {
        Some(value) => Some(key.len() + 1 + string_length(value).or(value.find(' ')).unwrap_or(value.len())),
        None => FLAGS.split_ascii_whitespace().any(|flag| flag == key).then_some(key.len()),
    }
}

pub fn tokens(line: &str) -> Vec<Token<'_>> {
    let mut end = 0;
    let starts = line.match_indices(ID_START).filter_map(|(start, _)| Token::at(line, start));
    starts
        .filter(|token| {
            token.span.start >= end && {
                end = token.span.end;
                true
            }
        })
        .collect()
}

pub fn ids(text: &str) -> impl Iterator<Item = ElementId> {
    text.split(ID_START).skip(1).filter_map(|rest| rest.split_once(']')?.0.parse().ok()).map(ElementId)
}

/// The line with each token written anew.
pub fn rewrite(line: &str, mut write: impl FnMut(&Token) -> String) -> String {
    let (mut written, mut end) = (String::new(), 0);
    for token in tokens(line) {
        written.extend([&line[end..token.span.start], &write(&token)]);
        end = token.span.end;
    }
    written + &line[end..]
}

pub fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

pub fn is_heading(line: &str) -> bool {
    line.trim_start().starts_with('#')
}

/// The id and role of the line's first token, if the line begins with that.
pub fn opener(line: &str) -> Option<(ElementId, &str)> {
    let (number, rest) = line.trim_start().strip_prefix(ID_START)?.split_once("] ")?;
    Some((ElementId(number.parse().ok()?), rest.split(' ').next()?))
}

/// The lines of each part that has one of these roles, with all that is in it. Outer parts come first.
pub fn parts(lines: &[&str], roles: &[&str]) -> Vec<Range<usize>> {
    let starts = (0..lines.len()).filter(|at| opener(lines[*at]).is_some_and(|(_, role)| roles.contains(&role)));
    let inside = |at: usize| lines[at + 1..].iter().take_while(|line| indent(line) > indent(lines[at])).count();
    starts.map(|at| at..at + 1 + inside(at)).collect()
}

/// For each line, whether it is in a part that has one of these roles.
pub fn are_in(lines: &[&str], roles: &[&str]) -> Vec<bool> {
    let mut part_indent = None;
    let is_in = |line: &&str| {
        let opens = opener(line).is_some_and(|(_, role)| roles.contains(&role));
        part_indent = part_indent.filter(|outer| indent(line) > *outer).or(opens.then(|| indent(line)));
        part_indent.is_some()
    };
    lines.iter().map(is_in).collect()
}

pub const DIALOG_ROLES: [&str; 2] = ["dialog", "alertdialog"];
/// What lies on top of the page, or asks for attention.
pub const TOP_ROLES: [&str; 3] = ["dialog", "alertdialog", "alert"];
/// What is the same on many pages of a site.
pub const BAR_ROLES: [&str; 5] = ["navigation", "banner", "contentinfo", "complementary", "search"];

/// The first and last words of a line, in quotes, by which a reader can find it again.
pub fn in_brief(line: &str) -> String {
    let words = rewrite(line, |it| {
        Some(it.plain_name()).filter(|name| !name.is_empty()).or(it.text_of("hint=")).unwrap_or(it.role.into())
    });
    let words = words.split_whitespace().filter(|word| !word.chars().all(|it| "|#-".contains(it)));
    let mut words: Vec<_> = words.collect::<Vec<_>>().join(" ").chars().collect();
    // Like lines often differ only at their end.
    if words.len() > 2 * END_CHARS {
        words.splice(END_CHARS..words.len() - END_CHARS, ['…']);
    }
    serde_json::Value::from(String::from_iter(words)).to_string().replace(ID_START, r"[el\u005f")
}

/// Such as `3 lines, from "Home" to "Help"`.
pub fn describe_run(lines: &[&str]) -> String {
    match lines {
        [first, .., last] => format!("{} lines, from {} to {}", lines.len(), in_brief(first), in_brief(last)),
        _ => format!("the line {}", in_brief(&lines.concat())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_read_back_into_its_tokens() {
        let line = r#" | [el_3] textbox "A \"b\" ] é" value="x y" min=1 focused | \checked [el_4] pane scrollable."#;
        let [field, pane] = &tokens(line)[..] else { panic!() };
        assert_eq!((field.plain_name(), field.value()), (r#"A "b" ] é"#.into(), Some("x y".into())));
        assert_eq!((field.states.len(), pane.name, &pane.states[..]), (3, "", &["scrollable"][..]));
        assert_eq!(rewrite(line, |token| token.role.into()), r" | textbox | \checked pane.");
    }
}
