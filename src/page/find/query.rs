//! What a caller looks for, as the ways of comparing that are tried one after another.

use std::ops::Range;

use regex::{Regex, RegexBuilder};

use super::{
    line::Line,
    wording::{Parts, Strictness, Wording},
};
use crate::{
    contract::{Code, Error, Result, clip},
    page::deadline::Deadline,
};

const MAX_REGEX_BYTES: usize = 4 << 20;
/// Time is linear in the text but also in the pattern, so a long line is searched in pieces, between which it can stop.
const PIECE_BYTES: usize = 8192;
const SHARED_BYTES: usize = 2048;
const WORDS: Parts = Parts::Words { between_cells: ' ' };

pub struct Query {
    /// The first that matches anywhere is the one that counts.
    pub(super) ways: Vec<Comparison>,
}

pub(super) struct Comparison {
    pattern: Regex,
    parts: Parts,
    strictness: Strictness,
}

impl Query {
    pub fn text(text: &str) -> Result<Self> {
        let way = |text: &str, parts, strictness| {
            let pattern = compile(&regex::escape(&Wording::of_query(text, strictness).text), "")?;
            Ok(Comparison { pattern, parts, strictness })
        };
        if Wording::of_query(text, Strictness::Folded).text.is_empty() {
            return Err(Error::invalid("text is blank. Give the words to look for."));
        }
        // Words that were copied from a reply may have its quotes, or the mark of a cut.
        let bare = text.trim().trim_matches(['"', '“', '”', '…']);
        let ways = [
            way(text, WORDS, Strictness::Folded),
            way(text, notation_for(text), Strictness::Folded),
            way(bare, Parts::Words { between_cells: '|' }, Strictness::Squeezed),
        ];
        Ok(Self { ways: ways.into_iter().collect::<Result<_>>()? })
    }

    pub fn regex(source: &str) -> Result<Self> {
        let literal = source.trim().strip_prefix('/').and_then(|rest| rest.rsplit_once('/'));
        let literal =
            literal.filter(|(inner, flags)| !inner.is_empty() && flags.chars().all(|it| "gimsu".contains(it)));
        // `/api/` may be a path as well as JavaScript's way to write a pattern.
        let mut patterns = vec![compile(source, "")?];
        patterns.extend(literal.and_then(|(inner, flags)| compile(inner, flags).ok()));
        let by_cell = source.contains(['^', '$']).then_some(Parts::Words { between_cells: '\n' });
        let parts = [Some(WORDS), by_cell, Some(notation_for(source))].into_iter().flatten();
        let ways = parts.flat_map(|parts| {
            patterns.iter().map(move |it| Comparison { pattern: it.clone(), parts, strictness: Strictness::Exact })
        });
        Ok(Self { ways: ways.collect() })
    }
}

fn notation_for(query: &str) -> Parts {
    if query.contains("el_") { Parts::All } else { Parts::Notation }
}

fn compile(source: &str, flags: &str) -> Result<Regex> {
    let mut builder = RegexBuilder::new(source);
    builder.case_insensitive(flags.contains('i')).multi_line(true).size_limit(MAX_REGEX_BYTES);
    builder.build().map_err(|error| {
        let message = error.to_string();
        // The lines before the last repeat the pattern.
        let cause = message.lines().last().unwrap_or_default().trim_start_matches("error: ");
        Error::invalid(match error {
            regex::Error::CompiledTooBig(_) => "regex is too large. Use smaller counts in {}, or + and *.".into(),
            _ if cause.contains("not supported") => {
                format!("regex: {cause}, so that a search takes linear time. Match the surrounding text itself.")
            }
            _ => format!("regex: {}. To look for these very characters, use text.", clip(cause, 200)),
        })
    })
}

impl Comparison {
    /// The parts of the line that match, in order.
    pub fn matches_in(&self, line: &Line, deadline: Deadline) -> Result<Vec<Range<usize>>> {
        let wording = Wording::of_line(line, self.parts, self.strictness);
        let (text, mut from, mut matches) = (wording.text.as_str(), 0, Vec::new());
        while from < text.len() {
            if deadline.has_passed() {
                return Err(Code::Timeout.because("The search took too long. Use a simpler regex, or a scope."));
            }
            let end = text.ceil_char_boundary(from + PIECE_BYTES);
            let sure = if end == text.len() { end } else { text.floor_char_boundary(end - SHARED_BYTES) };
            from = match self.pattern.find_at(&text[..end], from).filter(|found| found.start() < sure) {
                Some(found) if found.is_empty() => text.ceil_char_boundary(found.end() + 1),
                Some(found) => {
                    matches.push(wording.origin(found.range(), &line.text));
                    found.end()
                }
                None => sure,
            };
        }
        Ok(matches)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use proptest::{
        prelude::*,
        test_runner::{Config, RngSeed},
    };

    use serde_json::json;

    use super::{
        super::{line::samples::*, passage::passages},
        *,
    };

    fn first_match<'a>(query: &Query, line: &'a Line) -> Option<&'a str> {
        let deadline = Deadline::after(Duration::from_secs(600));
        let first = |way: &Comparison| way.matches_in(line, deadline).unwrap().first().cloned();
        query.ways.iter().find_map(first).map(|found| &line.text[found])
    }

    fn plain(words: &str) -> Line {
        line(json!([text(words)]))
    }

    #[test]
    fn text_is_found_as_people_type_it() {
        let link = |name| control(1, "link", name, &[]);
        let rows = json!({ "count": " rows=1-9/10000" });
        for (query, line, found) in [
            (
                "  the\u{a0}TERMS ",
                line(json!([text("See the"), gap(), link("terms")])),
                Some(r#"the [el_1] link "terms"#),
            ),
            ("zoe's cafe - 1", plain("At Zoë’s Café – 1"), Some("Zoë’s Café – 1")),
            (
                "unbelievable",
                line(json!([text("Un"), gap(), link("believ"), text(" able")])),
                Some(r#"Un [el_1] link "believ" able"#),
            ),
            ("a-1 | open", row(&[link("A-1"), text("Open")]), Some(r#"A-1" | Open"#)),
            (r#"link "Save""#, line(json!([link("Save")])), Some(r#"link "Save""#)),
            ("1+1 (a)", plain("1+1 (a)"), Some("1+1 (a)")),
            ("12", row(&[text("1"), text("2"), text("1 2")]), None),
            ("10000", line(json!([control(10000, "grid", "", &[rows])])), None),
        ] {
            assert_eq!(first_match(&Query::text(query).unwrap(), &line), found, "{query}");
        }
    }

    #[test]
    fn it_overlooks_the_differences_that_a_target_does() {
        let examples: Vec<(String, String, bool)> =
            serde_json::from_str(include_str!("../../../tests/cases/same-texts.json")).unwrap();
        for (typed, shown, is_same) in examples {
            let is_found_whole = first_match(&Query::text(&typed).unwrap(), &plain(&shown)) == Some(&shown);
            assert_eq!(is_found_whole, is_same, "{typed} in {shown}");
        }
    }

    #[test]
    fn a_regex_sees_words_then_cells_then_notation() {
        let long = format!("{}needle{}", "é".repeat(PIECE_BYTES / 2 - 1), "x".repeat(3 * PIECE_BYTES));
        let value = [json!({ "mark": " value=" }), json!({ "quoted": "198\n199\n200" })];
        let ticked = line(json!([control(1, "checkbox", "A", &[json!({ "mark": " checked" })])]));
        for (regex, line, found) in [
            (r"\d+", line(json!([control(77, "link", "No. 5", &[])])), Some("5")),
            ("^Oslo$", row(&[text("1"), text("Oslo"), text("2")]), Some("Oslo")),
            ("^199$", line(json!([control(1, "textbox", "Terminal", &value)])), Some("199")),
            ("/OSLO/i", plain("Oslo"), Some("Oslo")),
            ("/api/", plain("api /api/"), Some("/api/")),
            ("checkbox.*checked", ticked, Some(r#"checkbox "A" checked"#)),
            ("z*", plain("abc"), None),
            ("needle", plain(&long), Some("needle")),
            ("(x+x+)+y", plain(&long), None),
        ] {
            assert_eq!(first_match(&Query::regex(regex).unwrap(), &line), found, "{regex}");
        }
    }

    fn any_piece() -> impl Strategy<Value = serde_json::Value> {
        const WORDS: &str = r#"("|\||\\|\n|é…|~~|a|a{200}| ){0,6}"#;
        prop_oneof![
            Just(json!("bar")),
            WORDS.prop_map(|words| text(&words)),
            WORDS.prop_map(|name| control(1, "link", &name, &[])),
            (WORDS, WORDS).prop_map(|(written, read)| json!({ "escaped": [format!(r"\{written}"), read] })),
        ]
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn any_line_gives_short_passages(pieces in prop::collection::vec(any_piece(), 0..20)) {
            let line = line(pieces.into());
            for way in [Query::text("a"), Query::regex("^.|a+"), Query::text("é…")].iter().flat_map(|it| &it.as_ref().unwrap().ways) {
                let matches = way.matches_in(&line, Deadline::after(Duration::from_secs(600))).unwrap();
                for passage in passages(&line, &matches) {
                    prop_assert!(passage.text(&line.text).len() < 1000);
                }
            }
        }
    }
}
