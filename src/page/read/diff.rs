//! What changed between two snapshots.

use std::collections::HashSet;

use super::{comparison::Comparison, notation};
use crate::contract::ElementId;

pub const NO_CHANGE: &str = "(no change)";
/// A line that went was read before, so its start is enough.
const MAX_GONE_CHARS: usize = 48;
const MAX_GONE_LINES: usize = 3;

/// The lines that went (`-`), that came or changed (`+`) and that moved (`~`), and the ids that were drawn anew.
/// None if it cannot be told which of several like lines has which new ids.
pub fn changes(comparison: &Comparison) -> Option<String> {
    let Comparison { before, after, before_keys, after_keys, earlier } = comparison;
    let (counts, paired): (_, HashSet<_>) = (comparison.counts(), earlier.iter().flatten().copied().collect());
    let is_single = |key: &str| counts[key] == [1, 1];
    let came: Vec<_> = (0..after.len()).filter(|at| earlier[*at].is_none()).collect();
    let went: Vec<_> = (0..before.len()).filter(|at| !paired.contains(at)).collect();
    let unsettled: HashSet<_> =
        came.iter().map(|at| &*after_keys[*at]).chain(went.iter().map(|at| &*before_keys[*at])).collect();
    let has_moves = unsettled.iter().any(|key| is_single(key));
    let reshown: HashSet<_> = came.iter().flat_map(|at| notation::ids(after[*at])).collect();
    // The id on a `+` line says which line it replaces.
    let is_gone =
        |at: &usize| !is_single(&before_keys[*at]) && !notation::ids(before[*at]).any(|id| reshown.contains(&id));
    let mut gone = went.iter().copied().filter(is_gone).peekable();

    let (mut lines, mut renumbered) = (Vec::new(), Vec::new());
    let mut next_paired = earlier.iter().flatten().copied().peekable();
    for at in 0..=after.len() {
        let limit = next_paired.peek().copied().unwrap_or(usize::MAX);
        let due: Vec<_> = std::iter::from_fn(|| gone.next_if(|old| *old < limit)).collect();
        due.chunk_by(|one, next| one + 1 == *next)
            .for_each(|run| write_gone(&mut lines, &before[run[0]..][..run.len()]));
        let Some(line) = after.get(at).map(|line| line.trim_start()) else { break };
        let key = &*after_keys[at];
        if earlier[at].is_none() && is_single(key) {
            let place = at.checked_sub(1).map(|above| format!("after {}", notation::in_brief(after[above])));
            let line = if key == after[at] { start_of(line) } else { line.into() };
            lines.push(format!("~ {line} [now {}]", place.unwrap_or("first".into())));
        } else if comparison.is_changed(at) {
            lines.push(format!("+ {line}"));
        } else {
            let ids = comparison.renumbered(at);
            if !ids.is_empty() && !is_single(key) && (has_moves || unsettled.contains(key)) {
                return None;
            }
            renumbered.extend(ids);
        }
        next_paired.next_if(|_| earlier[at].is_some());
    }
    lines.extend(renumbering(&renumbered));
    Some(if lines.is_empty() { NO_CHANGE.into() } else { lines.join("\n") })
}

fn write_gone(lines: &mut Vec<String>, run: &[&str]) {
    if run.len() > MAX_GONE_LINES {
        lines.push(format!("- [... {}]", notation::describe_run(run)));
    } else {
        lines.extend(run.iter().map(|line| format!("- {}", start_of(line.trim_start()))));
    }
}

/// It is cut at a space, so that no id is cut short into another.
fn start_of(line: &str) -> String {
    let Some((limit, _)) = line.char_indices().nth(MAX_GONE_CHARS) else { return line.into() };
    format!("{}…", &line[..line[..limit].rfind(' ').unwrap_or(limit)])
}

fn renumbering(pairs: &[(ElementId, ElementId)]) -> Option<String> {
    let runs = pairs.chunk_by(|(old, new), (next_old, next_new)| (old.0 + 1, new.0 + 1) == (next_old.0, next_new.0));
    let runs = runs.map(|run| match run {
        [(old, new), .., (last_old, last_new)] => format!("{old}..{last_old} are now {new}..{last_new}"),
        _ => format!("{} is now {}", run[0].0, run[0].1),
    });
    (!pairs.is_empty()).then(|| format!("[drawn anew: {}]", runs.collect::<Vec<_>>().join(", ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn diff(before: &str, after: &str) -> Option<String> {
        changes(&Comparison::of(before, after))
    }

    #[test]
    fn a_diff_says_each_change_once_and_briefly() {
        for (before, after, wanted) in [
            ("a\n b\nc", "a\n B\nc\nd", "- b\n+ B\n+ d"),
            ("a\n[el_1] link \"A\" focused", "a\n[el_1] link \"A\"", "(no change)"),
            ("[el_1] switch \"A\"", "[el_1] switch \"A\" checked", "+ [el_1] switch \"A\" checked"),
            ("a\nb\nc\nd\ne\nf", "a\nf", "- [... 4 lines, from \"b\" to \"e\"]"),
            (&format!("a\n{}", "word ".repeat(50)), "a", "- word word word word word word word word word…"),
            ("| Cup |\n| Lid |\n| Pot |", "| Lid |\n| Pot |\n| Cup |", "~ | Cup | [now after \"Pot\"]"),
            (
                "Saved\n[el_1] link \"A\" [el_2] link \"B\"\n[el_5] link \"C\"",
                "[el_6] link \"A\" [el_7] link \"B\"\n[el_8] link \"C\"",
                "- Saved\n[drawn anew: el_1..el_2 are now el_6..el_7, el_5 is now el_8]",
            ),
        ] {
            assert_eq!(diff(before, after).as_deref(), Some(wanted), "{before}");
        }
    }

    #[test]
    fn like_lines_are_not_renumbered_by_a_guess() {
        let cards = |cards: &[(&str, u8)]| {
            cards.iter().map(|(title, id)| format!("{title}\n[el_{id}] button \"Delete\"\n")).collect::<String>()
        };
        let before = cards(&[("A", 1), ("B", 2), ("C", 3)]);
        assert_eq!(diff(&before, &cards(&[("B", 4), ("C", 5)])), None);
        let same = cards(&[("A", 4), ("B", 5), ("C", 6)]);
        assert_eq!(diff(&before, &same).unwrap(), "[drawn anew: el_1..el_3 are now el_4..el_6]");
    }
}
