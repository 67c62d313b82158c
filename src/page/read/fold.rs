//! Puts one line in place of each run of lines that the caller has already read.

use std::collections::HashMap;

use super::{
    comparison::Comparison,
    notation::{self, BAR_ROLES, TOP_ROLES},
};

/// A shorter run would save too little.
const LEAST_FOLDED_CHARS: usize = 200;
const NAMED_BY_TEXT: [&str; 7] = ["link", "button", "menu", "menuitem", "clickable", "group", "tab"];

/// A line of a reply, and the lines of the whole snapshot that it stands for.
pub struct Piece {
    pub text: String,
    pub lines: std::ops::Range<usize>,
    pub is_folded: bool,
}

#[derive(Clone, Copy)]
pub struct FoldRule {
    /// The page is another than before, and its bars may be folded although their ids are new.
    pub is_new_page: bool,
    pub keeps_dialogs: bool,
}

/// `was_read` says of each line of the new snapshot whether the caller has read what it says.
pub fn fold(comparison: &Comparison, was_read: &[bool], rule: FoldRule) -> Vec<Piece> {
    let lines = &comparison.after;
    let is_on_top = notation::are_in(lines, if rule.keeps_dialogs { &TOP_ROLES } else { &["alert"] });
    let (is_in_bar, counts) = (notation::are_in(lines, &BAR_ROLES), comparison.counts());
    let may_fold = |at: usize| match rule.is_new_page {
        true => is_in_bar[at] || (counts[&*comparison.after_keys[at]][1] == 1 && is_nameable(lines[at])),
        false => comparison.renumbered(at).is_empty(),
    };
    let mut is_folded: Vec<_> = (0..lines.len())
        .map(|at| was_read[at] && !comparison.is_changed(at) && !is_on_top[at] && may_fold(at))
        .collect();
    unfold_surroundings(comparison, &mut is_folded, !rule.is_new_page);

    // A run ends where lines have gone, so that its first and last words say exactly what it holds.
    let follows = |one: usize, next: usize| comparison.earlier[one].map(|old| old + 1) == comparison.earlier[next];
    let (places, mut pieces): (Vec<_>, _) = ((0..lines.len()).collect(), Vec::new());
    for run in places.chunk_by(|one, next| is_folded[*one] && is_folded[*next] && follows(*one, *next)) {
        let range = run[0]..run[0] + run.len();
        let texts = &lines[range.clone()];
        pieces.extend(gone_before(comparison, &counts, range.start).filter(|_| !rule.is_new_page));
        if is_folded[run[0]] && texts.iter().map(|line| line.len()).sum::<usize>() >= LEAST_FOLDED_CHARS {
            let has_new_ids = run.iter().any(|at| !comparison.renumbered(*at).is_empty());
            let advice = if has_new_ids { "; new ids, so use their texts" } else { "" };
            let indent = " ".repeat(notation::indent(texts[0]));
            let text = format!("{indent}[... as before: {}{advice}]", notation::describe_run(texts));
            pieces.push(Piece { text, lines: range, is_folded: true });
        } else {
            pieces.extend(range.map(|at| Piece { text: lines[at].into(), lines: at..at + 1, is_folded: false }));
        }
    }
    pieces.extend(gone_before(comparison, &counts, lines.len()).filter(|_| !rule.is_new_page));
    if !pieces.iter().any(|piece| piece.is_folded && !piece.lines.is_empty()) {
        pieces.retain(|piece| !piece.lines.is_empty());
    }
    pieces
}

/// Names the lines that have gone from just before the line `at`, with nothing in their place. Between folds, nothing else
/// would show that.
fn gone_before(comparison: &Comparison, counts: &HashMap<&str, [usize; 2]>, at: usize) -> Option<Piece> {
    let Comparison { before, before_keys, earlier, .. } = comparison;
    let start = at.checked_sub(1).map_or(Some(0), |above| Some(earlier[above]? + 1))?;
    let end = earlier.get(at).copied().unwrap_or(Some(before.len()))?;
    let has_gone = (start..end).map(|old| counts[&*before_keys[old]]).any(|[had, has]| has < had);
    let text = has_gone.then(|| format!("[... gone: {}]", notation::describe_run(&before[start..end])))?;
    Some(Piece { text, lines: at..at, is_folded: true })
}

/// Whether a caller can do without its ids. Rows and fields are too often alike.
fn is_nameable(line: &str) -> bool {
    let is_row = line.trim_start().starts_with('|');
    !is_row && !notation::is_heading(line) && notation::tokens(line).iter().all(|it| NAMED_BY_TEXT.contains(&it.role))
}

/// Shows where each change is: the parts that it is in, and with `has_neighbours`, its heading and the lines beside it.
fn unfold_surroundings(comparison: &Comparison, is_folded: &mut [bool], has_neighbours: bool) {
    let Comparison { after: lines, earlier, .. } = comparison;
    let is_shown: Vec<_> = is_folded.iter().map(|is_folded| !is_folded).collect();
    let (mut outer, mut heading) = (Vec::<usize>::new(), None);
    for (at, line) in lines.iter().enumerate() {
        outer.retain(|part| notation::indent(lines[*part]) < notation::indent(line));
        heading = notation::is_heading(line).then_some(at).or(heading);
        let follows_gap = at > 0 && earlier[at - 1].zip(earlier[at]).is_some_and(|(one, next)| one + 1 != next);
        if is_shown[at] {
            outer.iter().for_each(|part| is_folded[*part] = false);
        }
        if has_neighbours && (is_shown[at] || follows_gap) {
            let beside = at.saturating_sub(1)..lines.len().min(at + 1 + usize::from(is_shown[at]));
            let short = beside.chain(heading).filter(|near| lines[*near].len() < LEAST_FOLDED_CHARS);
            short.for_each(|near| is_folded[near] = false);
        }
        outer.push(at);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page(first_id: usize, rows: &[&str]) -> String {
        let links = (1..=12).map(|at| format!(" [el_{}] link \"Shelf {at}\"\n", first_id + at));
        let rows = rows.iter().map(|row| format!("\n | {row} |"));
        let (links, rows, main) = (links.collect::<String>(), rows.collect::<String>(), first_id + 13);
        format!("[el_{first_id}] navigation\n{links}[el_{main}] main\n # Orders{rows}")
    }

    fn folded(before: &str, after: &str, was_read: bool, is_new_page: bool) -> String {
        let comparison = Comparison::of(before, after);
        let rule = FoldRule { is_new_page, keeps_dialogs: false };
        let pieces = fold(&comparison, &vec![was_read; comparison.after.len()], rule);
        pieces.into_iter().map(|piece| piece.text).collect::<Vec<_>>().join("\n")
    }

    #[test]
    fn what_was_read_is_folded_and_a_change_keeps_its_place() {
        let (before, after) = (page(1, &["Cup", "Lid"]), page(1, &["Cup", "Pot"]));
        let wanted = "[... as before: 13 lines, from \"navigation\" to \"Shelf 12\"]\n[el_14] main\n # Orders\n | Cup |\n | Pot |";
        assert_eq!(folded(&before, &after, true, false), wanted);
        assert_eq!(folded(&before, &after, false, false), after);
        let shorter = folded(&before, &page(1, &["Cup"]), true, false);
        assert!(shorter.ends_with("to \"Cup\"]\n[... gone: the line \"Lid\"]"), "{shorter}");
    }

    #[test]
    fn new_ids_are_folded_only_around_a_new_page() {
        let (before, after) = (page(1, &["Cup"]), page(20, &["Cup"]));
        assert_eq!(folded(&before, &after, true, false), after);
        let next_page = folded(&before, &after, true, true);
        assert!(
            next_page.ends_with("; new ids, so use their texts]\n[el_33] main\n # Orders\n | Cup |"),
            "{next_page}"
        );
    }
}
