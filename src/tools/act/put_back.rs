//! Makes commands of the values that a tab lost at a restore, and says what came of them.

use std::time::Duration;

use super::checked::CheckedCommand;
use crate::{
    contract::{ActionName, Code, JsonObject, Result, quote},
    page::Kept,
    session::{
        Entry,
        record::{CommandOutcome, Expected},
        without_passwords,
    },
};

/// For each field after one that did not come.
pub const BRIEF_LOOK: Duration = Duration::from_millis(500);

pub struct Step {
    pub entry: Entry,
    pub fields: JsonObject,
    pub command: CheckedCommand,
}

#[derive(Default)]
pub struct Plan {
    pub steps: Vec<Step>,
    /// The fields that no command can reach, each with the reason.
    pub left: Vec<(String, Code)>,
    pub passwords: Vec<String>,
}

/// `earlier` are the batch's commands so far, whose values stand.
pub fn plan(unsent: Vec<Entry>, url: &str, earlier: &[CommandOutcome]) -> Result<Plan> {
    if let Some(elsewhere) = unsent.last().filter(|_| unsent.iter().all(|entry| entry.url != url)) {
        let page = quote(&without_passwords(&elsewhere.url));
        return Err(Code::UrlChanged.because(format!("The unsent values were entered at {page}. Go there first.")));
    }
    let done = earlier.iter().flat_map(|it| it.parts.iter().map(|part| &part.outcome).chain([it]));
    let has_entered = |it: &&CommandOutcome| {
        let is_on_radio = it.notes.element().is_some_and(|field| field.group.is_some());
        it.notes.held.is_some() || (is_on_radio && it.result.action == ActionName::Click && it.result.error.is_none())
    };
    let filled: Vec<_> = done.filter(has_entered).filter_map(|it| it.notes.element()).collect();
    let mut plan = Plan::default();
    for entry in unsent {
        if entry.url != url {
            plan.left
                .push((format!("{} at {}", entry.element, quote(&without_passwords(&entry.url))), Code::UrlChanged));
            continue;
        }
        if filled.iter().any(|field| entry.is_in(field.lasting.as_ref(), field.group.as_ref())) {
            continue;
        }
        let reached = entry.input.clone().zip(entry.target.clone());
        let fields = reached.map(|(input, target)| Expected::default().command(input, Some(target)));
        match fields.and_then(|fields| Some((serde_json::from_value(fields.clone().into()).ok()?, fields))) {
            Some((command, fields)) => plan.steps.push(Step { entry, fields, command }),
            None if entry.is_password() => plan.passwords.push(entry.element),
            None => plan.left.push((entry.element, Code::ElementNotFound)),
        }
    }
    Ok(plan)
}

pub fn conclude(tried: usize, left: &[(String, Code)], passwords: &[String]) -> Result<Kept> {
    let passwords = (!passwords.is_empty()).then(|| format!("Passwords are not kept. Fill: {}.", passwords.join("; ")));
    let Some((_, first)) = left.first() else {
        return Ok(passwords.or((tried == 0).then(|| "This page has no unsent values.".into())).into());
    };
    let named: Vec<_> = left.iter().map(|(element, code)| format!("{element} ({})", code.name())).collect();
    let detail = format!("Not put back: {}. Any others were. {}", named.join("; "), passwords.unwrap_or_default());
    Err(first.because(detail.trim_end()))
}
