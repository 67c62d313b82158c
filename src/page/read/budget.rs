//! Cuts a long text to a caller's budget. Sizes and offsets count characters.

use std::ops::Range;

/// Room for one note that says what was cut.
const NOTE_CHARS: usize = 56;

#[derive(Debug, PartialEq)]
pub struct Excerpt {
    pub text: String,
    pub next_offset: Option<usize>,
    pub truncated: bool,
}

/// At most `max_chars` of `text`, in reading order from `offset`, with no note.
pub fn excerpt(text: &str, offset: usize, max_chars: usize) -> Excerpt {
    let rest = &text[byte_at(text, offset)..];
    let (kept, used) = head(rest, max_chars);
    let next_offset = (used < rest.len()).then(|| offset + rest[..used].chars().count());
    Excerpt { text: kept.to_owned(), next_offset, truncated: next_offset.is_some() }
}

/// The lines that a cut should keep. Those of a lower rank come first, and those without one get what is left over.
pub fn choose(lines: &[&str], ranks: &[Option<usize>], max_chars: usize) -> Vec<bool> {
    let mut order: Vec<_> = (0..lines.len()).filter(|at| ranks[*at].is_some()).collect();
    if order.iter().all(|at| ranks[*at] == ranks[order[0]]) {
        return ranks.iter().map(Option::is_some).collect();
    }
    order.sort_by_key(|at| ranks[*at]);
    let (mut chosen, mut room) = (vec![false; lines.len()], max_chars.saturating_sub(4 * NOTE_CHARS));
    for at in order {
        let gap = if at > 0 && chosen[at - 1] { 0 } else { GAP.len() };
        let Some(left) = room.checked_sub(lines[at].chars().count() + 1 + gap) else { break };
        (chosen[at], room) = (true, left);
    }
    chosen
}

/// A page of a snapshot. Without an offset, the `wanted` lines are kept wherever they come in the reading order.
/// `in_whole` turns an offset in `text` into the one that the caller is given.
pub fn fit(
    text: &str,
    wanted: &[bool],
    offset: Option<usize>,
    max_chars: usize,
    in_whole: impl Fn(usize) -> usize,
) -> Excerpt {
    let cut = |offset, max_chars| {
        let part = excerpt(text, offset, max_chars);
        Excerpt { next_offset: part.next_offset.map(&in_whole), ..part }
    };
    let start = offset.unwrap_or(0);
    let whole = excerpt(text, start, max_chars);
    if !whole.truncated {
        return whole;
    }
    let plain = cut(start, max_chars.saturating_sub(NOTE_CHARS).max(max_chars.min(NOTE_CHARS / 2)));
    let lines = line_ranges(text);
    let seen = lines.iter().zip(wanted).filter(|(_, is_wanted)| **is_wanted).map(|(line, _)| line.clone());
    let seen: Vec<_> = seen.collect();
    // A screen that begins with the page needs no place of its own, since reading order brings it first.
    let (opening, seen) = seen.split_at(seen.iter().zip(&lines).take_while(|(seen, line)| seen == line).count());
    let opening_chars = text[..opening.last().map_or(0, |last| last.end)].chars().count();
    let is_seen_kept = seen.last().is_none_or(|last| last.end <= plain.text.len());
    if offset.is_some() || is_seen_kept || max_chars < 4 * NOTE_CHARS + opening_chars {
        let noted = format!("{}\n{}", plain.text, note(plain.next_offset.unwrap_or(start)));
        return Excerpt { text: if noted.chars().count() <= max_chars { noted } else { plain.text }, ..plain };
    }

    let mut room = max_chars - 2 * NOTE_CHARS - opening_chars;
    let mut kept = Vec::new();
    for line in seen {
        let (part, _) = head(&text[line.clone()], room.saturating_sub(GAP.len() + 1));
        room = room.saturating_sub(part.chars().count() + 1 + if follows(kept.last(), line) { 0 } else { GAP.len() });
        kept.push(line.start..line.start + part.len());
        if part.len() < line.len() {
            break;
        }
    }
    // What follows the screen is likelier to be wanted than the top of the page, so it gets half of what is left.
    let mut room_after = room / 2;
    let end = kept.last().map_or(0, |last| last.end);
    for line in lines.iter().skip_while(|line| line.start <= end) {
        let size = text[line.clone()].chars().count() + 1;
        if size > room_after || !follows(kept.last(), line) {
            break;
        }
        (room, room_after) = (room - size, room_after - size);
        kept.push(line.clone());
    }

    let top = cut(0, opening_chars + room);
    let mut joined = format!("{}\n{}", top.text, note(top.next_offset.unwrap_or(0)));
    let mut previous = None;
    for line in kept.iter().filter(|line| line.end > top.text.len()) {
        if previous.is_some() && !follows(previous, line) {
            joined.push_str(GAP);
        }
        joined.extend(["\n", &text[line.clone()]]);
        previous = Some(line);
    }
    if previous.is_some_and(|last| last.end < text.len()) {
        joined.push_str(GAP);
    }
    Excerpt { text: joined, ..top }
}

const GAP: &str = "\n[...]";

fn note(next_offset: usize) -> String {
    format!("[... cut; snapshot with offset={next_offset} goes on]")
}

fn follows(previous: Option<&Range<usize>>, line: &Range<usize>) -> bool {
    previous.is_some_and(|previous| previous.end + 1 == line.start)
}

fn line_ranges(text: &str) -> Vec<Range<usize>> {
    let mut start = 0;
    let range_of = |line: &str| {
        let range = start..start + line.len();
        start = range.end + 1;
        range
    };
    text.split('\n').map(range_of).collect()
}

fn byte_at(text: &str, chars: usize) -> usize {
    text.char_indices().nth(chars).map_or(text.len(), |(at, _)| at)
}

/// The start of `text` that fits, and the bytes that it uses up. Only a line longer than the whole budget is split:
/// before an element if it has one, else at a space.
fn head(text: &str, max_chars: usize) -> (&str, usize) {
    let limit = byte_at(text, max_chars);
    if limit == text.len() {
        return (text, limit);
    }
    let reach = &text[..byte_at(text, max_chars + 1)];
    let cut = reach.rfind('\n').or_else(|| reach.rfind(" [el_").filter(|at| *at > 8)).or_else(|| reach.rfind(' '));
    match cut.filter(|at| *at > 0) {
        Some(at) => (&text[..at], at + 1),
        None => (&text[..limit], limit),
    }
}

#[cfg(test)]
mod tests {
    use proptest::{
        prelude::*,
        test_runner::{Config, RngSeed},
    };

    use super::*;

    fn fit(text: &str, wanted: &[bool], offset: Option<usize>, max_chars: usize) -> Excerpt {
        super::fit(text, wanted, offset, max_chars, |offset| offset)
    }

    fn page() -> String {
        (0..200).map(|line| format!("line {line} é")).collect::<Vec<_>>().join("\n")
    }

    #[test]
    fn a_cut_keeps_the_screen_and_says_where_to_go_on() {
        let on_screen: Vec<_> = (0..200).map(|line| (150..155).contains(&line)).collect();
        let cut = fit(&page(), &on_screen, None, 400);
        assert!(cut.text.starts_with("line 0 é\n") && cut.text.contains("line 150 é\nline 151 é"), "{}", cut.text);
        assert!(cut.text.contains(&format!("offset={}", cut.next_offset.unwrap())));
        assert!(!fit(&page(), &on_screen, Some(0), 400).text.contains("line 150"));
    }

    #[test]
    fn a_screen_at_the_top_is_read_once_and_in_order() {
        let too_long: Vec<_> = (0..200).map(|line| line < 100).collect();
        assert_eq!(fit(&page(), &too_long, None, 400), fit(&page(), &too_long, Some(0), 400));

        let with_a_bar: Vec<_> = (0..200).map(|line| !(10..150).contains(&line)).collect();
        let cut = fit(&page(), &with_a_bar, None, 400);
        let (top, rest) = cut.text.split_once("\n[... cut").unwrap();
        assert!(page().starts_with(top) && top.contains("line 9 é"), "{}", cut.text);
        assert!(rest.contains("line 150 é") && !rest.contains("line 0 é"), "{}", cut.text);
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn paging_keeps_to_the_budget_and_loses_no_word(
            lines in prop::collection::vec(("[a-zé🚀]{1,9}( [a-z]{1,9}){0,30}", any::<bool>()), 1..40),
            max_chars in 100_usize..900,
        ) {
            let (lines, on_screen): (Vec<String>, Vec<bool>) = lines.into_iter().unzip();
            let text = lines.join("\n");
            let (mut read, mut page) = (String::new(), fit(&text, &on_screen, None, max_chars));
            loop {
                prop_assert!(page.text.chars().count() <= max_chars);
                read.extend(page.text.split("[... cut").next().unwrap().split_whitespace());
                let Some(offset) = page.next_offset else { break };
                page = fit(&text, &on_screen, Some(offset), max_chars);
            }
            prop_assert_eq!(read, text.split_whitespace().collect::<String>());
        }
    }
}
