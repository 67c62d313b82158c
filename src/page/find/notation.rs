//! Tells the snapshot's own notation from page text. The script escapes page text that looks like it.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;

const STRING: &str = r#""(?:[^"\\]|\\.)*""#;
const STATES: &str = "checked|selected|expanded|collapsed|pressed|current|disabled|required|invalid|readonly|focused|\
                      multiple|draggable|scrollable|multiline|active|highlighted|unseen|busy|painted";
/// The states whose values a person sees.
const SEEN_STATES: [&str; 4] = ["value", "text", "placeholder", "options"];

pub fn fixed_regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is a constant")
}

/// A control, container or picture, with its name and states.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let start = format!(
        r"\[el_[0-9]+!?\] [a-z]+(?: {STRING})?|(?-u:\b)(?:(?:img|unseen|progressbar|meter) |column=){STRING}|sort=(?:a|de)scending"
    );
    fixed_regex(&format!(r"(?:{start})(?: (?:[a-z]+=(?:{STRING}|[-a-z0-9/~?,.]*[a-z0-9?])|(?:{STATES})(?-u:\b)))*"))
});
static NAMED_STRING: LazyLock<Regex> = LazyLock::new(|| fixed_regex(&format!("(?:[a-z]+=)?{STRING}")));

pub fn tokens(line: &str) -> impl Iterator<Item = Range<usize>> {
    TOKEN.find_iter(line).map(|token| token.range())
}

/// The insides of the JSON strings in a token that hold page text.
pub fn seen_strings(token: &str) -> impl Iterator<Item = Range<usize>> {
    NAMED_STRING.find_iter(token).filter_map(|found| {
        let (state, _) = found.as_str().split_once('"')?;
        let is_seen = state.strip_suffix('=').is_none_or(|state| SEEN_STATES.contains(&state));
        is_seen.then(|| found.start() + state.len() + 1..found.end() - 1)
    })
}

/// A heading's level and text.
pub fn heading(line: &str) -> Option<(usize, &str)> {
    let text = line.trim_start_matches('#');
    Some((line.len() - text.len(), text.strip_prefix(' ')?)).filter(|(level, _)| *level > 0)
}

/// Where the bars of a table's row are. There are none in any other line.
pub fn cell_bars(line: &str) -> Vec<usize> {
    if !line.trim_start_matches("- ").starts_with('|') {
        return Vec::new();
    }
    let tokens: Vec<_> = tokens(line).collect();
    let is_in_token =
        |at: usize| tokens.get(tokens.partition_point(|it| it.end <= at)).is_some_and(|it| it.start <= at);
    line.match_indices('|').map(|(at, _)| at).filter(|&at| !line[..at].ends_with('\\') && !is_in_token(at)).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_states_are_those_that_the_script_escapes() {
        assert!(include_str!("../script/read/lines.js").contains(&format!("(?:{})", super::STATES)));
    }
}
