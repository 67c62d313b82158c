//! Pairs the lines of two snapshots, also where the page was drawn anew and its ids have changed.

use std::{
    borrow::Cow,
    collections::{HashMap, HashSet},
    time::Duration,
};

use similar::{DiffOp, TextDiff};

use super::notation::{self, ID_START};
use crate::contract::ElementId;

pub struct Comparison<'a> {
    pub before: Vec<&'a str>,
    pub after: Vec<&'a str>,
    /// What each line is compared by.
    pub before_keys: Vec<Cow<'a, str>>,
    pub after_keys: Vec<Cow<'a, str>>,
    /// For each line of `after`, the line of `before` that reads the same in the same place.
    pub earlier: Vec<Option<usize>>,
}

impl<'a> Comparison<'a> {
    pub fn of(before: &'a str, after: &'a str) -> Self {
        let old_ids: HashSet<_> = notation::ids(before).collect();
        let lasting: HashSet<_> = notation::ids(after).filter(|id| old_ids.contains(id)).collect();
        let (before, after): (Vec<_>, Vec<_>) = (before.lines().collect(), after.lines().collect());
        let [before_keys, after_keys] =
            [&before, &after].map(|lines| lines.iter().map(|line| key(line, &lasting)).collect::<Vec<_>>());
        let [old, new] = [&before_keys, &after_keys].map(|keys| keys.iter().map(|key| &**key).collect::<Vec<_>>());
        let mut earlier = vec![None; after.len()];
        for op in TextDiff::configure().timeout(Duration::from_millis(200)).diff_slices(&old, &new).ops() {
            if let DiffOp::Equal { old_index, new_index, len } = *op {
                (0..len).for_each(|step| earlier[new_index + step] = Some(old_index + step));
            }
        }
        Self { before, after, before_keys, after_keys, earlier }
    }

    /// Gaining the focus is news, and losing it is not.
    pub fn is_changed(&self, at: usize) -> bool {
        let focus = |line: &str| {
            line.contains(" focused").then(|| notation::tokens(line).iter().position(|it| it.has("focused"))).flatten()
        };
        self.earlier[at].is_none_or(|old| focus(self.after[at]).is_some_and(|now| Some(now) != focus(self.before[old])))
    }

    /// The old and the new id of each element of the line that was drawn anew.
    pub fn renumbered(&self, at: usize) -> Vec<(ElementId, ElementId)> {
        let old = self.earlier[at].map_or("", |old| self.before[old]);
        notation::ids(old).zip(notation::ids(self.after[at])).filter(|(old, new)| old != new).collect()
    }

    /// For each key, how many lines have it before and after.
    pub fn counts(&self) -> HashMap<&str, [usize; 2]> {
        let mut counts = HashMap::<_, [usize; 2]>::new();
        for (side, keys) in [&self.before_keys, &self.after_keys].into_iter().enumerate() {
            keys.iter().for_each(|key| counts.entry(&**key).or_default()[side] += 1);
        }
        counts
    }
}

/// The line without the focus, and without the numbers of the ids that only one side has.
fn key<'a>(line: &'a str, lasting: &HashSet<ElementId>) -> Cow<'a, str> {
    if !line.contains(" focused") && notation::ids(line).all(|id| lasting.contains(&id)) {
        return line.into();
    }
    Cow::Owned(notation::rewrite(line, |token| {
        let id = if lasting.contains(&token.id) { format!("[{}]", token.id) } else { ID_START.into() };
        let states = token.states.iter().copied().filter(|state| *state != "focused");
        let parts = [&id, token.role, token.name].into_iter().chain(states).filter(|part| !part.is_empty());
        parts.collect::<Vec<_>>().join(" ")
    }))
}
