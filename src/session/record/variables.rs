//! The texts that the agent has typed, so that a later target which repeats one follows its variable.

use std::cmp::Reverse;

const MAX_KEPT: usize = 200;
/// A shorter text turns up by chance, and a longer one in no name.
const REPEATABLE_CHARS: std::ops::RangeInclusive<usize> = 3..=200;

/// Each text with its variable's key.
#[derive(Default)]
pub struct Variables(Vec<(String, String)>);

impl Variables {
    /// Returns the new variable's key. Without a text, it is a password's.
    pub fn add(&mut self, text: Option<&str>) -> String {
        let key = format!("{:08x}", rand::random::<u32>());
        if let Some(text) = text.map(str::trim).filter(|text| REPEATABLE_CHARS.contains(&text.chars().count())) {
            self.0.retain(|(earlier, _)| earlier != text);
            self.0.drain(..self.0.len().saturating_sub(MAX_KEPT - 1));
            self.0.push((text.to_owned(), key.clone()));
        }
        key
    }

    /// Puts `{{#KEY}}` where a typed text stands as whole words.
    pub fn mark_in(&self, text: &str) -> String {
        let mut longest_first: Vec<_> = self.0.iter().collect();
        longest_first.sort_by_key(|(typed, _)| Reverse(typed.len()));
        let (mut marked, mut rest, mut is_in_word) = (String::new(), text, false);
        while let Some(first) = rest.chars().next() {
            let ends_word = |after: &&str| !after.starts_with(char::is_alphanumeric);
            let mut found = longest_first
                .iter()
                .filter_map(|(typed, key)| Some((rest.strip_prefix(typed).filter(ends_word)?, key)));
            if let Some((after, key)) = found.next().filter(|_| !is_in_word) {
                marked += &format!("{{{{#{key}}}}}");
                rest = after;
            } else {
                marked.push(first);
                (rest, is_in_word) = (&rest[first.len_utf8()..], first.is_alphanumeric());
            }
        }
        marked
    }
}
