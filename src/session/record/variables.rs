//! The texts that the agent has typed or chosen, and what a later target that repeats one has to do with it.
//! This is part of the stored checkpoint.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

const MAX_KEPT: usize = 200;
/// A longer text is in no name.
const MAX_REPEATED_CHARS: usize = 200;
/// A shorter text turns up by chance.
const TELLING_CHARS: usize = 3;
const SEARCH_WORDS: [&str; 4] = ["search", "filter", "find", "query"];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Variables(Vec<Variable>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Variable {
    text: String,
    key: String,
    is_search: bool,
    /// The document that it was typed into, and the highest id that had been given out there.
    typed_at: Option<(String, u64)>,
}

/// What a target that repeats a typed text should do when a replay has another.
#[derive(Clone, Copy, PartialEq)]
enum Relation {
    Follows,
    /// It has the text by chance.
    Stays,
    Unknown,
}

/// An element whose description may repeat typed texts.
pub struct Repeater<'a> {
    /// Its document, and its id there.
    pub at: Option<(&'a str, u64)>,
    /// The text is the name of a button or a field, which is rarely made from input.
    pub is_label: bool,
}

impl Variable {
    fn relation_to(&self, Repeater { at, is_label }: &Repeater, whole: &str) -> Relation {
        let was_there = self.typed_at.as_ref().zip(*at).is_some_and(|(then, now)| then.0 == now.0 && now.1 <= then.1);
        let is_telling = self.text.chars().count() >= TELLING_CHARS && self.text.contains(char::is_alphabetic);
        if *is_label && (was_there || self.starts(whole) == Some("")) {
            Relation::Stays
        } else if self.is_search || (is_telling && !was_there) {
            Relation::Follows
        } else if was_there && !is_telling {
            Relation::Stays
        } else {
            Relation::Unknown
        }
    }

    /// What follows it, if the text begins with it as whole words, in any capitals.
    fn starts<'a>(&self, text: &'a str) -> Option<&'a str> {
        let mut rest = text.chars();
        let is_same =
            self.text.chars().all(|own| rest.next().is_some_and(|it| it.to_lowercase().eq(own.to_lowercase())));
        Some(rest.as_str()).filter(|rest| is_same && !rest.starts_with(char::is_alphanumeric))
    }

    fn mark(&self) -> String {
        mark_of(&self.key)
    }
}

/// How a variable stands in a stored command.
pub fn mark_of(key: &str) -> String {
    format!("{{{{#{key}}}}}")
}

impl Variables {
    /// Returns the new variable's key. Without a text, it is a password's. `field` is the role and the name.
    pub fn add(&mut self, text: Option<&str>, field: &str, typed_at: Option<(String, u64)>) -> String {
        let key = format!("{:08x}", rand::random::<u32>());
        let is_repeatable =
            |text: &&str| text.chars().count() <= MAX_REPEATED_CHARS && text.contains(char::is_alphanumeric);
        if let Some(text) = text.map(str::trim).filter(is_repeatable) {
            self.0.retain(|earlier| earlier.text != text);
            self.0.drain(..self.0.len().saturating_sub(MAX_KEPT - 1));
            let is_search = SEARCH_WORDS.iter().any(|word| field.to_lowercase().contains(word));
            self.0.push(Variable { text: text.to_owned(), key: key.clone(), is_search, typed_at });
        }
        key
    }

    /// For a text that is only compared, where a variable too many stops a replay and does no harm.
    pub fn mark_in(&self, text: &str) -> String {
        self.replace_in(text, |variable| Some(variable.mark()))
    }

    /// For a text that picks a target. Each variable that must keep its text for that is added to `tied`.
    pub fn mark_in_target(&self, text: &str, repeater: &Repeater, tied: &mut Vec<[String; 2]>) -> String {
        let mut tie = |variable: &Variable| {
            let pair = [variable.mark(), variable.text.clone()];
            tied.extend((!tied.contains(&pair)).then_some(pair));
        };
        let marked = self.replace_in(text, |variable| {
            let relation = variable.relation_to(repeater, text);
            if relation == Relation::Unknown {
                tie(variable);
            }
            (relation == Relation::Follows).then(|| variable.mark())
        });
        // A search also finds a part of a word, for which no variable can stand.
        let is_found_by = |it: &&Variable| it.is_search && text.to_lowercase().contains(&it.text.to_lowercase());
        let search = self.0.last().filter(is_found_by).filter(|it| !repeater.is_label && !marked.contains(&it.mark()));
        search.into_iter().for_each(tie);
        marked
    }

    /// Whether a part of an address may be made from a typed text.
    pub fn is_source_of(&self, part: &str) -> bool {
        let words = self.0.iter().filter_map(|it| it.text.split(|it: char| !it.is_alphanumeric()).next());
        words.filter(|word| word.len() >= TELLING_CHARS).any(|word| part.to_lowercase().contains(&word.to_lowercase()))
    }

    fn replace_in(&self, text: &str, mut stand_in: impl FnMut(&Variable) -> Option<String>) -> String {
        let mut longest_first: Vec<_> = self.0.iter().rev().collect();
        longest_first.sort_by_key(|it| Reverse(it.text.len()));
        let (mut marked, mut rest, mut is_in_word) = (String::new(), text, false);
        while let Some(first) = rest.chars().next() {
            let mut found = longest_first.iter().filter(|_| !is_in_word).filter_map(|it| Some((it, it.starts(rest)?)));
            if let Some((variable, after)) = found.next() {
                let own = &rest[..rest.len() - after.len()];
                marked += &stand_in(variable).unwrap_or_else(|| own.to_owned());
                rest = after;
            } else {
                marked.push(first);
                (rest, is_in_word) = (&rest[first.len_utf8()..], first.is_alphanumeric());
            }
        }
        marked
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What becomes of a target's text, where the element has this id and 10 ids were out at the typing.
    fn relate(typed: &str, field: &str, text: &str, id: u64) -> (String, usize) {
        let (mut variables, mut tied) = (Variables::default(), Vec::new());
        let key = variables.add(Some(typed), field, Some(("doc".into(), 10)));
        let marked = variables.mark_in_target(text, &Repeater { at: Some(("doc", id)), is_label: false }, &mut tied);
        (marked.replace(&mark_of(&key), "X"), tied.len())
    }

    #[test]
    fn a_target_follows_a_typed_text_only_where_it_came_of_it() {
        assert_eq!(relate("ann lee", "textbox Search", "Ann Lee | 5", 3), ("X | 5".into(), 0));
        assert_eq!(relate("Ada", "textbox Customer", "Ada | Adam", 11), ("X | Adam".into(), 0));
        assert_eq!(relate("100", "textbox Amount", "Invoice 100", 3), ("Invoice 100".into(), 0));
        assert_eq!(relate("100", "textbox Amount", "Invoice 100", 11), ("Invoice 100".into(), 1));
        assert_eq!(relate("Ada", "textbox Note", "Ada", 3), ("Ada".into(), 1));
        assert_eq!(relate("ann", "searchbox", "Joanna", 11), ("Joanna".into(), 1));
    }
}
