//! The results of a batch as text for a model. A command that simply worked is only counted.

use serde::Serialize;

use super::transcript::{ModelText, Transcript};
use crate::contract::{ActionName, Candidate, Code, CommandResult, Effect, ElementId, Hit, Match};

#[derive(Serialize)]
struct Row<'a> {
    /// From 1.
    n: usize,
    action: ActionName,
    error: Option<Code>,
    detail: &'a Option<String>,
    /// Of a failure only: "started" would read as if a finished command were still running.
    effect: Option<Effect>,
    successor: Option<ElementId>,
    candidates: &'a Option<Vec<Candidate>>,
    hit: Option<String>,
}

impl ModelText for Vec<CommandResult> {
    fn write(&self, text: &mut Transcript) {
        let notable =
            self.iter().zip(1..).filter(|(it, _)| it.error.is_some() || it.detail.is_some() || it.hit.is_some());
        let rows = notable.map(|(result, n)| Row {
            n,
            action: result.action,
            error: result.error,
            detail: &result.detail,
            effect: result.error.map(|_| result.effect),
            successor: result.successor,
            candidates: &result.candidates,
            // Only a point leaves it open what was met.
            hit: result
                .hit
                .as_ref()
                .map(|Hit { id, role, name, .. }| format!("{id} {role} {name}").trim_end().to_owned()),
        });
        let (rows, worked): (Vec<_>, _) = (rows.collect(), self.iter().filter(|it| it.success).count());
        let targets = self.iter().filter_map(|it| it.target.as_ref());
        let followed = targets.filter(|it| it.successor_of.is_some()).count();
        text.line("done", format!("{worked} of {}{}", self.len(), if worked == self.len() { "" } else { " tried" }));
        text.line("followed_redraws", (followed > 0).then_some(followed))
            .line("results", (!rows.is_empty()).then_some(rows));
        text.action(None, &self.iter().flat_map(|it| it.writes.clone()).collect::<Vec<_>>());
        for (matches, n) in self.iter().zip(1..).filter_map(|(result, n)| Some((result.matches.as_ref()?, n))) {
            text.line(&format!("matches of {n}"), matches.len()).indented(match_lines(matches));
        }
    }
}

pub fn match_lines(matches: &[Match]) -> Vec<String> {
    let (mut lines, mut latest) = (Vec::new(), "");
    for Match { text, context } in matches {
        if context != latest {
            lines.push(format!("in {}:", if context.is_empty() { "the page" } else { context }));
            latest = context;
        }
        lines.push(format!(" {text}"));
    }
    lines
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_a_command_with_news_has_a_line() {
        let mut results = vec![json!({ "action": "click", "success": true, "effect": "started" }); 40];
        let text = |results: &[_]| {
            let results: Vec<CommandResult> = serde_json::from_value(json!(results)).unwrap();
            Transcript::default().part(&results).to_string()
        };
        assert_eq!(text(&results), "done: 40 of 40");
        results.push(json!({ "action": "fill", "success": false, "error": "timeout", "effect": "started" }));
        assert_eq!(
            text(&results),
            "done: 40 of 41 tried\nresults (n, action, error, effect):\n 41 fill timeout started"
        );
    }
}
