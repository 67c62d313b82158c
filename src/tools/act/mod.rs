mod checked;
mod command;
mod points;
mod tabs;
mod variables;

use std::time::Duration;

use serde::{Deserialize, Serialize, de::IgnoredAny};
use serde_json::Value;
use utoipa::ToSchema;

use self::{checked::CheckedCommand, command::Command};
use super::{
    registry::{ModelText, Takes, Tool, Transcript},
    viewport_picture::ViewportPicture,
};
use crate::{
    contract::{Code, CommandResult, PageState, Result},
    page::{Deadline, Locator},
    session::{Access, Call, Landing, Viewer},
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
    const ACCESS: Access = Access::Act;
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
    type Output = Acted;

    fn expand(body: &mut Value) -> Result<()> {
        variables::fill_in(body)
    }

    async fn run(&self, call: &Call) -> Result<Acted> {
        let limit = Deadline::after(BATCH_LIMIT);
        for command in &self.commands {
            command.check_in(call).await?;
        }
        let needs_ready_tab = self.commands.first().is_some_and(CheckedCommand::needs_ready_tab);
        let tab = if needs_ready_tab { call.ready_tab().await? } else { call.tab()? };
        let selectors: Vec<_> = self.commands.iter().flat_map(CheckedCommand::selectors).collect();
        match Locator(call.drive(&tab)).check_selectors(&selectors).await {
            // A page that is held or stuck cannot check them, and the first command is there to free it.
            Err(error) if !needs_ready_tab && error.code != Code::InvalidRequest => {}
            checked => checked?,
        }
        let mut last = Landing::at(tab);
        let (mut results, mut trails, mut stopped_at) = (Vec::new(), Vec::new(), None);
        for command in &self.commands {
            let progress = call.progress.for_command(command.timeout);
            command.targets().for_each(|target| progress.trail().follow(target));
            let mut hit = None;
            let outcome = if limit.has_passed() {
                Err(Code::Timeout.because("The batch has run for five minutes. Send the rest in another call."))
            } else {
                command.run(call, last.tab.as_deref().map(|tab| tab.id), &progress, &mut hit).await
            };
            call.progress.absorb(&progress);
            let (error, detail, candidates) = match outcome.map_err(|error| call.root_cause(error)) {
                Ok(landing) => {
                    last = landing;
                    (None, last.value.take().flatten(), None)
                }
                Err(error) => (Some(error.code), Some(error.detail), error.more.candidates),
            };
            let (action, effect) = (command.name, progress.effect());
            results.push(CommandResult { action, success: error.is_none(), error, detail, effect, candidates, hit });
            trails.push(progress.trail().clone());
            if error.is_some()
                && (self.continue_on_error != Some(true)
                    || matches!(error, Some(Code::Cancelled | Code::HumanInControl | Code::Stopped)))
            {
                stopped_at = Some(results.len() - 1);
                break;
            }
        }
        let http_status = trails.iter().rev().find_map(|trail| trail.http_status);
        call.keep_results(&results, trails);
        let page = PageState { http_status, ..Viewer(call).page_state_or_reason(&last).await? };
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
