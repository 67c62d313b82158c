mod checked;
mod command;
mod outcome;
mod points;
mod tabs;
mod variables;

use std::time::Duration;

use serde::{Deserialize, Serialize, de::IgnoredAny};
use serde_json::Value;
use utoipa::ToSchema;

use self::{
    checked::CheckedCommand,
    command::Command,
    outcome::{doubt_after, outcome_of},
};
use super::{
    registry::{Acts, ModelText, Takes, Tool, Transcript},
    viewport_picture::ViewportPicture,
};
use crate::{
    contract::{Code, CommandResult, PageState, Result},
    page::{Deadline, locator},
    session::{
        ActingCall, Landing,
        record::{CallKind, CommandOutcome},
        view,
    },
};

/// No command begins later than this.
const BATCH_LIMIT: Duration = Duration::from_secs(300);

/// Run commands in order, each after the page has settled. Returns their results and one snapshot.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Act {
    #[schema(value_type = Vec<Command>, min_items = 1, max_items = 5000)]
    commands: Vec<CheckedCommand>,
    /// Texts by name. When it is given, each `{{name}}` in the commands is replaced.
    #[serde(rename = "variables")]
    #[schema(value_type = Option<HashMap<String, String>>)]
    _variables: Option<IgnoredAny>,
    continue_on_error: Option<bool>,
    /// Add a picture of the viewport afterwards.
    include_screenshot: Option<bool>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Acted {
    #[serde(flatten)]
    page: PageState,
    /// One for each command that was tried.
    results: Vec<CommandResult>,
    /// The number, from 0, of the command at which the batch stopped.
    #[serde(skip_serializing_if = "Option::is_none")]
    stopped_at: Option<usize>,
    #[serde(flatten)]
    screenshot: ViewportPicture,
    /// Why the picture that was asked for is missing.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

impl ModelText for Acted {
    fn write(&self, text: &mut Transcript) {
        text.part(&self.page).part(&self.results).part(&self.screenshot).line("note", &self.note);
    }
}

impl Tool for Act {
    const NAME: &str = "act";
    const TAKES: Takes = Takes::PageState;
    const EXAMPLE: &str = r#"{"commands": [
        {"action": "select", "element": "Country", "value": "Brazil"}, {"action": "click", "element": "Place order"}
    ]}"#;
    const MORE_EXAMPLES: &[(&str, &str, &str)] = &[(
        "upload",
        "Send a file to `POST /v1/files` first, and put in its `file_id`.",
        r#"{"commands": [
            {"action": "upload", "element": "Receipt", "file_ids": ["0b0e8f6c-7d0a-4a53-9f6e-2c1d5b7a9e34"]}
        ]}"#,
    )];
    type Access = Acts;
    type Output = Acted;

    fn expand(body: &mut Value) -> Result<()> {
        variables::fill_in(body)
    }

    fn call_kind(&self) -> CallKind {
        CallKind::Batch
    }

    async fn run(&self, call: &ActingCall) -> Result<Acted> {
        let limit = Deadline::after(BATCH_LIMIT);
        for command in &self.commands {
            command.check_in(call).await?;
        }
        let needs_ready_tab = self.commands.first().is_some_and(CheckedCommand::needs_ready_tab);
        let tab = if needs_ready_tab { call.ready_tab().await? } else { call.tab()? };
        let selectors: Vec<_> = self.commands.iter().flat_map(CheckedCommand::selectors).collect();
        match locator::check_selectors(call.drive(&tab), &selectors).await {
            // A page that is held or stuck cannot check them, and the first command is there to free it.
            Err(error) if !needs_ready_tab && error.code != Code::InvalidRequest => {}
            checked => checked?,
        }
        let mut last = Landing::at(tab);
        let (mut outcomes, mut stopped_at) = (Vec::<CommandOutcome>::new(), None);
        for (index, command) in self.commands.iter().enumerate() {
            let progress = call.progress().for_command(command.timeout);
            command.targets().for_each(|target| progress.notes().add_target(target));
            let mut hit = None;
            let outcome = if limit.has_passed() {
                Err(Code::Timeout.because("The batch has run for five minutes. Send the rest in another call."))
            } else if command.is_enter() && outcomes.last().is_some_and(|before| before.notes.has_chosen) {
                // The option that it was to choose is chosen, and it would now send the form.
                Ok(Landing { value: None, tab: last.tab.clone(), settled: true, arrival: Default::default() })
            } else {
                command.run(call, last.tab.as_deref().map(|tab| tab.id), &progress, &mut hit).await
            };
            call.progress().absorb(&progress);
            let (kept, settled) = match outcome {
                Ok(landing) => {
                    last = landing;
                    let doubt = doubt_after(&mut last, &progress, self.commands.get(index + 1)).await;
                    (doubt.map_or_else(|| Ok(last.value.take().unwrap_or_default()), Err), Some(last.settled))
                }
                Err(error) => (Err(call.root_cause(error)), None),
            };
            let error = kept.as_ref().err().map(|error| error.code);
            outcomes.push(outcome_of(command, &progress, kept, settled, hit));
            if error.is_some()
                && (self.continue_on_error != Some(true)
                    || matches!(error, Some(Code::Cancelled | Code::HumanInControl | Code::Stopped)))
            {
                stopped_at = Some(index);
                break;
            }
        }
        let http_status = outcomes.iter().rev().find_map(|outcome| outcome.notes.http_status);
        let results = outcomes.iter().map(|outcome| outcome.result.clone()).collect();
        call.keep_command_outcomes(outcomes);
        let page = PageState { http_status, ..view::page_state_or_reason(call, &last).await? };
        // The commands have run, so their results go out also without a picture.
        let (screenshot, note) = match ViewportPicture::take(call, &page, self.include_screenshot).await {
            Ok(screenshot) => (screenshot, None),
            Err(error) => (ViewportPicture::default(), Some(format!("No picture was taken. {}", error.detail))),
        };
        Ok(Acted { page, results, stopped_at, screenshot, note })
    }

    fn failure(output: &Acted) -> Option<Code> {
        output.results.iter().find_map(|result| result.error)
    }
}
