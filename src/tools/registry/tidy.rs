//! Takes out of a snapshot what tells a model nothing: rows of nameless controls, and names that are said twice.

use crate::page::notation::{self, Token, tokens};

const LEAST_DISABLED: usize = 3;
const LEAST_ALIKE: usize = 8;

pub fn tidy(snapshot: &str) -> String {
    without_repeats(&with_runs_counted(snapshot))
}

/// A run of nameless controls becomes a count. Those that can be used keep their ids, as a range.
fn with_runs_counted(text: &str) -> String {
    let says_nothing = |state: &&str| *state == "disabled" || state.starts_with("hint=");
    let is_mute = |it: &Token| {
        it.name == "\"\"" && (it.states.is_empty() || it.has("disabled") && it.states.iter().all(says_nothing))
    };
    let all = tokens(text);
    let runs = all.chunk_by(|one, next| {
        let is_alike = one.role == next.role && one.has("disabled") == next.has("disabled");
        let is_next = one.id.0 + 1 == next.id.0 || one.has("disabled");
        is_mute(one) && is_mute(next) && is_alike && is_next && text[one.span.end..next.span.start].trim().is_empty()
    });
    let (mut tidied, mut end) = (String::new(), 0);
    for run in runs {
        let [first, .., last] = run else { continue };
        let (count, role) = (run.len(), first.role);
        let summary = match first.has("disabled") {
            true if count >= LEAST_DISABLED => format!("[... {count} disabled, nameless: {role}]"),
            false if count >= LEAST_ALIKE => format!("[... {}..{}, each a nameless {role}]", first.id, last.id),
            _ => continue,
        };
        tidied.extend([&text[end..first.span.start], &summary]);
        end = last.span.end;
    }
    tidied + &text[end..]
}

fn without_repeats(text: &str) -> String {
    let lines: Vec<_> = text.split('\n').collect();
    let bare = |words: &str| words.trim().trim_end_matches([':', '*', ' ']).to_owned();
    let mut kept = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        let (above, below) = (at.checked_sub(1).map_or("", |above| lines[above]), lines.get(at + 1).unwrap_or(&""));
        let (own, under) = (tokens(line), tokens(below));
        // A label over its control, or the first line of what a card is named by.
        let is_label = under
            .first()
            .is_some_and(|it| it.span.start == notation::indent(below) && bare(&it.plain_name()) == bare(line));
        let is_title = notation::indent(line) > notation::indent(above)
            && tokens(above).last().is_some_and(|it| it.plain_name() == line.trim());
        if !line.trim().is_empty() && own.is_empty() && (is_label || is_title) {
            continue;
        }
        let mut tidied = match &own[..] {
            [part]
                if part.states.is_empty()
                    && notation::indent(below) > notation::indent(line)
                    && notation::is_heading(below)
                    && below.trim_start().trim_start_matches('#').trim() == part.plain_name()
                    && ["group", "region", "navigation", "main", "form"].contains(&part.role) =>
            {
                line.replacen(&format!(" {}", part.name), "", 1)
            }
            _ => line.to_string(),
        };
        for token in own.iter().filter(|it| it.name.len() > 2) {
            tidied = tidied.replace(&format!("img {} [{}]", token.name, token.id), &format!("[{}]", token.id));
        }
        let is_avatar = under.first().is_some_and(|it| line.trim().strip_prefix("img ") == Some(it.name));
        kept.extend((!is_avatar).then_some(tidied));
    }
    kept.join("\n")
}

#[cfg(test)]
mod tests {
    use super::tidy;

    #[test]
    fn what_says_nothing_is_left_out() {
        let row = |ids: std::ops::Range<u8>, rest: &str| {
            ids.map(|id| format!("[el_{id}] {rest}")).collect::<Vec<_>>().join(" ")
        };
        for (snapshot, wanted) in [
            (row(1..5, "button \"\" hint=\"icon\" disabled"), "[... 4 disabled, nameless: button]"),
            (row(1..10, "clickable \"\""), "[... el_1..el_9, each a nameless clickable]"),
            ("Name:\n[el_1] textbox \"Name\"".into(), "[el_1] textbox \"Name\""),
            ("[el_1] clickable \"Cup\"\n Cup\n 4.00".into(), "[el_1] clickable \"Cup\"\n 4.00"),
            ("[el_1] group \"Dates\"\n ## Dates".into(), "[el_1] group\n ## Dates"),
            ("img \"ada\"\nimg \"ada\" [el_1] link \"ada\"".into(), "[el_1] link \"ada\""),
        ] {
            assert_eq!(tidy(&snapshot), wanted);
        }
        for kept in [
            row(1..3, "button \"\" disabled"),
            row(1..5, "checkbox \"\" checked disabled"),
            row(1..10, "button \"\" hint=\"a\""),
            "Paid\n| [el_1] button \"Paid\" |".into(),
        ] {
            assert_eq!(tidy(&kept), kept);
        }
    }
}
