//! Says which element was drawn in place of one that has gone, where the page proves that.
//!
//! The page must read as it did when the id was given out, apart from the caller's own input and messages that have come or
//! gone. A row that says itself what it is about may also have other rows change around it, and new text. Counts and
//! messages may differ only where the caller's own entries explain that: a press on anything else may have brought up
//! another record.

use std::{collections::HashSet, sync::LazyLock};

use regex::{Captures, Regex};

use super::notation::{self, Token};
use crate::{contract::ElementId, page::tab::Look};

/// They come and go with input, and say nothing of what an element is about.
const FLEETING_STATES: &str =
    "checked pressed expanded collapsed disabled invalid focused busy placeholder value=hidden type=password";
const TOGGLE_ROLES: [&str; 3] = ["checkbox", "switch", "radio"];

struct Line<'a> {
    written: &'a str,
    /// Without ids and fleeting states.
    reading: String,
    tokens: Vec<Token<'a>>,
}

impl Line<'_> {
    fn is_like(&self, other: &Self) -> bool {
        let mut pairs = self.tokens.iter().zip(&other.tokens);
        notation::indent(self.written) == notation::indent(other.written)
            && self.tokens.iter().map(|it| it.role).eq(other.tokens.iter().map(|it| it.role))
            && (self.is_listed() && other.is_listed() || pairs.any(|(own, its)| own.name == its.name || is_toggle(own)))
    }

    fn is_listed(&self) -> bool {
        self.written.trim_start().starts_with(['|', '-'])
    }

    fn says_what_it_is_about(&self) -> bool {
        let text = notation::rewrite(self.written, |_| String::new());
        (self.is_listed() && self.tokens.len() > 1)
            || text.contains(char::is_alphanumeric)
            || self.tokens.iter().any(is_toggle)
    }
}

fn is_toggle(token: &Token) -> bool {
    TOGGLE_ROLES.contains(&token.role)
}

pub fn successor(id: ElementId, then: &Look, now: &Look) -> Option<ElementId> {
    let is_entered = |token: &Token| token.value().is_some_and(|value| then.entered.contains(&value));
    let filled: HashSet<_> = now.text.lines().flat_map(notation::tokens).filter(is_entered).map(|it| it.name).collect();
    let is_in_message = then.lines().any(|(line, is_passing)| is_passing && notation::ids(line).any(|it| it == id));
    let [(old, old_messages), (new, new_messages)] = [then, now].map(|look| {
        let (lasting, passing): (Vec<_>, Vec<_>) =
            look.lines().partition(|(_, is_passing)| is_in_message || !is_passing);
        let [lasting, passing] = [lasting, passing].map(|all| all.into_iter().map(|(it, _)| read(it, &filled)));
        (lasting.collect::<Vec<_>>(), passing.map(|line| line.reading).collect::<HashSet<_>>())
    });
    let mut places = old.iter().enumerate();
    let (at, slot) = places.find_map(|(at, line)| Some((at, line.tokens.iter().position(|it| it.id == id)?)))?;

    let counted = counted_entries(&old, &old[at], &then.touched);
    let is_message_replaced = !old_messages.is_subset(&new_messages) && !new_messages.is_subset(&old_messages);
    if is_message_replaced && counted.is_none() {
        return None;
    }
    let reading =
        |line: &Line| counted.map_or_else(|| line.reading.clone(), |most| without_counts(&line.reading, most));
    let is_same_page = old.iter().map(reading).eq(new.iter().map(reading));
    let place = if is_same_page { at } else { same_row(&old, at, &new, &then.touched, reading)? };
    let found = new[place].tokens.get(slot)?.id;
    notation::ids(&then.text).all(|known| known != found).then_some(found)
}

/// If the caller has used nothing but fields, boxes and the rows beside `own`: how many of those there are.
fn counted_entries(lines: &[Line], own: &Line, touched: &[ElementId]) -> Option<usize> {
    let has_rows = own.says_what_it_is_about() && lines.iter().filter(|line| line.is_like(own)).count() > 1;
    let entries_in = |line: &Line| {
        let is_entry = |it: &&Token| is_toggle(it) || it.role == "textbox" || (has_rows && line.is_like(own));
        line.tokens.iter().filter(is_entry).map(|it| it.id).collect::<Vec<_>>()
    };
    let entries: HashSet<_> = lines.iter().flat_map(entries_in).collect();
    (!touched.is_empty() && touched.iter().all(|id| entries.contains(id))).then_some(entries.len())
}

fn read<'a>(written: &'a str, filled: &HashSet<&str>) -> Line<'a> {
    let reading = notation::rewrite(written, |token| {
        let is_lasting = |state: &&str| {
            let key = state.split('=').next().unwrap_or_default();
            let is_fleeting = FLEETING_STATES.split(' ').any(|it| it == key || it == *state);
            !(is_fleeting || key == "value" && filled.contains(token.name))
        };
        format!(
            "[{} {} {}]",
            token.role,
            token.name,
            token.states.iter().copied().filter(is_lasting).collect::<String>()
        )
    });
    Line { written, reading: reading.replace("~~", ""), tokens: notation::tokens(written) }
}

/// Where the row at `at` is now.
fn same_row(
    old: &[Line],
    at: usize,
    new: &[Line],
    touched: &[ElementId],
    reading: impl Fn(&Line) -> String,
) -> Option<usize> {
    let row = &old[at];
    let only = |lines: &[Line]| {
        let mut same = (0..lines.len()).filter(|at| lines[*at].reading == row.reading);
        same.next().filter(|_| same.next().is_none())
    };
    let (_, place) = only(old).zip(only(new)).filter(|_| row.says_what_it_is_about())?;
    let [old_rows, new_rows] = [old, new].map(|lines| lines.iter().filter(|it| it.is_like(row)).collect::<Vec<_>>());
    let [had, has] = [&old_rows, &new_rows].map(|rows| rows.iter().map(|it| &it.reading).collect::<HashSet<_>>());
    let (own, others): (Vec<&Line>, Vec<&Line>) = (old_rows.iter().filter(|it| !has.contains(&it.reading)))
        .partition(|it| it.tokens.iter().any(|token| touched.contains(&token.id)));
    // Rows that others have replaced may be those of another record.
    let is_replaced = !others.is_empty() && has.difference(&had).count() > own.len();
    if old_rows.len() < 2 || is_replaced {
        return None;
    }

    // All else that was read must still be there, in its order, and on the same side of the row.
    let rest = |lines: &[Line]| -> Vec<String> { lines.iter().filter(|it| !it.is_like(row)).map(&reading).collect() };
    let holds = |had: Vec<String>, has: Vec<String>| {
        let mut has = has.iter();
        had.iter().all(|line| has.any(|it| it == line))
    };
    let headings = |lines: &[Line]| lines.iter().filter(|it| notation::is_heading(it.written)).count();
    let is_same_above = headings(&old[..at]) == headings(&new[..place]) && holds(rest(&old[..at]), rest(&new[..place]));
    (is_same_above && holds(rest(&old[at..]), rest(&new[place..]))).then_some(place)
}

/// "2 left" and "Done: 2" can count the rows. "Order 2" and "2 March" name something.
fn without_counts(line: &str, rows: usize) -> String {
    static COUNT: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r"(^ *|: |\()(\d+)((?: of |/)\d+)?( [a-z]+|\)|$)").ok());
    let Some(count) = &*COUNT else { return line.into() };
    let mask = |found: &Captures| match found[2].parse::<usize>() {
        Ok(number) if number <= rows => {
            format!("{}N{}", &found[1], found[4].trim_end_matches('s'))
        }
        _ => found[0].to_owned(),
    };
    count.replace_all(line, mask).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each `@` becomes the next id. A line that begins with `!` is a passing message.
    fn look(text: &str, first_id: u64) -> Look {
        let mut ids = first_id..;
        let piece = |piece: &str| {
            piece.strip_suffix('@').map_or(piece.into(), |it| format!("{it}[el_{}]", ids.next().unwrap()))
        };
        let text: String = text.split_inclusive('@').map(piece).collect();
        Look::new(text.as_str().into(), text.lines().map(|line| line.starts_with('!')).collect())
    }

    /// The place among the new ids, from 1, of the successor of the old id at `place`. The caller has used the first.
    fn follow(before: &str, place: u64, after: &str) -> Option<u64> {
        let mut then = look(before, 1);
        (then.touched, then.entered) = (vec![ElementId(1)], vec!["Ada".into()]);
        successor(ElementId(place), &then, &look(after, 101)).map(|found| found.0 - 100)
    }

    #[test]
    fn an_element_is_followed_through_a_redraw() {
        for (before, place, after, wanted) in [
            ("Mail of Ben\n@ button \"Delete\"\n!Saved", 1, "Mail of Ben\n@ button \"Delete\" focused", 1),
            ("A\n@ switch \"On\"\nB\n@ switch \"On\"", 2, "A\n@ switch \"On\" checked\nB\n@ switch \"On\"", 2),
            ("@ textbox \"Name\"\n@ button \"Go\" disabled", 2, "@ textbox \"Name\" value=\"Ada\"\n@ button \"Go\"", 2),
            (
                "2 items left\n@ checkbox \"A\"\n@ checkbox \"B\"",
                2,
                "1 item left\n@ checkbox \"B\"\n@ checkbox \"A\"\nOK",
                1,
            ),
            ("@ switch \"A\"\nOn: 0\n@ button \"Save\"", 2, "@ switch \"A\" checked\nOn: 1\n@ button \"Save\"", 2),
            ("| A | @ button \"X\" |\n| B | @ button \"X\" |", 2, "| B | @ button \"X\" |\n| C | @ button \"X\" |", 1),
        ] {
            assert_eq!(follow(before, place, after), Some(wanted), "{before}");
        }
    }

    #[test]
    fn a_namesake_that_is_about_something_else_is_no_successor() {
        let rows = "\n| a.pdf | @ button \"X\" |\n| b.pdf | @ button \"X\" |";
        for (before, place, after) in [
            ("@ button \"Delete\"\nMail of Ben", 1, "@ button \"Delete\"\nMail of Cleo"),
            ("@ button \"Delete\"\nMail of Ben", 1, "@ button \"Delete\""),
            ("@ button \"Delete\"\n1 of 2\n@ switch \"A\"", 1, "@ button \"Delete\"\n1 of 1\n@ switch \"A\""),
            ("A\n@ button \"X\"\nB\n@ button \"X\"", 1, "B\n@ button \"X\""),
            ("| A | @ button \"X\" |\n| A | @ button \"X\" |", 1, "| A | @ button \"X\" |"),
            ("| A | @ button \"X\" |\n| B | @ button \"X\" |", 1, "| B | @ button \"X\" |"),
            (
                "@ textbox \"Name\" value=\"Ben\"\n@ button \"X\"",
                2,
                "@ textbox \"Name\" value=\"Cleo\"\n@ button \"X\"",
            ),
            (
                "@ button \"X\"\n- @ link \"A\" current\n- @ link \"B\"",
                1,
                "@ button \"X\"\n- @ link \"A\"\n- @ link \"B\" current",
            ),
            (&format!("@ button \"Next\"\nDay: 1{rows}"), 2, &format!("@ button \"Next\"\nDay: 2{rows}")),
            (&format!("1 March{rows}"), 2, &format!("2 March{rows}")),
            (
                "From Ben @ button \"Next\"\nSpam? @ button \"X\"",
                2,
                "From Cleo @ button \"Next\"\nSpam? @ button \"X\"",
            ),
            ("!Customer Ben\n@ button \"X\"", 1, "!Customer Cleo\n@ button \"X\""),
            (&format!("Order 1{rows}"), 2, &format!("Order 2{rows}")),
            (&format!("@ link \"Up\"{rows}"), 3, &format!("@ link \"Up\"{}", rows.replace("a.pdf", "c.pdf"))),
            (&format!("# Open{rows}"), 2, &format!("# Open\n# Done{rows}")),
        ] {
            assert_eq!(follow(before, place, after), None, "{before}");
        }
    }
}
