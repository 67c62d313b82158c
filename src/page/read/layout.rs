//! Decides what of a snapshot goes into a reply: all of it, or what is new and what matters most.

use std::collections::HashSet;

use super::{
    budget::{self, Excerpt},
    comparison::Comparison,
    fold::{FoldRule, Piece, fold},
    notation::{self, BAR_ROLES, TOP_ROLES},
};

/// The text of a reply, and for each line of the whole snapshot, whether the caller has then still not read it.
pub struct Laid {
    pub part: Excerpt,
    pub unread: Vec<bool>,
}

/// The snapshot that the caller had before.
pub struct Earlier<'a> {
    pub comparison: Comparison<'a>,
    /// For each line of the new one.
    pub was_read: Vec<bool>,
    /// None if nothing is to be folded.
    pub fold: Option<FoldRule>,
}

pub fn lay_out(
    text: &str,
    on_screen: &[bool],
    earlier: Option<&Earlier>,
    offset: Option<usize>,
    max_chars: usize,
) -> Laid {
    let lines: Vec<_> = text.lines().collect();
    let folding = earlier.and_then(|earlier| Some((earlier, earlier.fold?)));
    let pieces = match folding {
        Some((earlier, rule)) => fold(&earlier.comparison, &earlier.was_read, rule),
        None => {
            (0..lines.len()).map(|at| Piece { text: lines[at].into(), lines: at..at + 1, is_folded: false }).collect()
        }
    };
    let (is_on_top, is_in_bar) = (notation::are_in(&lines, &TOP_ROLES), notation::are_in(&lines, &BAR_ROLES));
    let changes = folding.filter(|(_, rule)| !rule.is_new_page).map(|(earlier, _)| &earlier.comparison);
    let rank = |Piece { lines, .. }: &Piece| {
        // A piece with no lines says that some have gone.
        if lines.is_empty() {
            return Some(1);
        }
        let is_changed = changes.is_some_and(|changes| changes.is_changed(lines.start));
        let is_on_screen = lines.clone().any(|at| on_screen.get(at) == Some(&true));
        let reasons = [
            is_on_top[lines.start],
            is_changed && is_on_screen,
            is_changed,
            is_on_screen && !is_in_bar[lines.start],
            is_on_screen,
        ];
        reasons.into_iter().position(|applies| applies)
    };
    let texts: Vec<_> = pieces.iter().map(|piece| piece.text.as_str()).collect();
    let wanted = budget::choose(&texts, &pieces.iter().map(rank).collect::<Vec<_>>(), max_chars);
    let start_of = |line: usize| lines[..line].iter().map(|line| line.chars().count() + 1).sum::<usize>();
    // An offset counts in the whole snapshot, which is what a later call pages through.
    let in_whole = |mut offset: usize| {
        for piece in &pieces {
            match offset.checked_sub(piece.text.chars().count() + 1) {
                Some(further) => offset = further,
                None => return start_of(piece.lines.start) + if piece.is_folded { 0 } else { offset },
            }
        }
        start_of(lines.len())
    };
    let mut part = budget::fit(&texts.join("\n"), &wanted, offset, max_chars, in_whole);

    let shown: HashSet<_> = part.text.lines().collect();
    let is_unread = |at: usize| !shown.contains(lines[at]) && earlier.is_none_or(|earlier| !earlier.was_read[at]);
    let unread = (0..lines.len()).map(is_unread).collect();
    if let Some(first) = pieces
        .iter()
        .find(|piece| piece.is_folded && !piece.lines.is_empty())
        .filter(|_| text.chars().count() > max_chars)
    {
        let folded_from = start_of(first.lines.start);
        (part.truncated, part.next_offset) = (true, part.next_offset.or(Some(folded_from)));
    }
    Laid { part, unread }
}
