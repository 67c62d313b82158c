mod batch;
mod checked;
mod command;
mod expectation;
mod outcome;
mod points;
mod put_back;
pub mod tabs;
mod variables;

use serde::{Deserialize, Serialize, de::IgnoredAny};
use serde_json::Value;
use utoipa::ToSchema;

use self::{batch::Batch, checked::CheckedCommand, command::Command};
use super::{
    registry::{Acts, ModelText, Takes, Tool, Transcript},
    viewport_picture::ViewportPicture,
};
use crate::{
    contract::{Code, CommandResult, PageState, Result},
    page::locator,
    session::{ActingCall, Landing, record::CallKind, view},
};

/// Run commands in order, each once the page settles. Returns results and one snapshot.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Act {
    #[schema(value_type = Vec<Command>, min_items = 1, max_items = 5000)]
    commands: Vec<CheckedCommand>,
    /// Texts for each `{{name}}` in the commands.
    #[serde(rename = "variables")]
    #[schema(value_type = Option<HashMap<String, String>>)]
    _variables: Option<IgnoredAny>,
    continue_on_error: Option<bool>,
    /// Add a picture afterwards.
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
        for command in &self.commands {
            command.check_in(call).await?;
        }
        let is_held = call.tab().is_ok_and(|tab| tab.awaits_approval());
        let needs_ready_tab = self.commands.first().is_some_and(|it| it.needs_ready_tab() && !(is_held && it.waits()));
        let tab = if needs_ready_tab { call.ready_tab().await? } else { call.tab()? };
        let selectors: Vec<_> = self.commands.iter().flat_map(CheckedCommand::selectors).collect();
        match locator::check_selectors(call.drive(&tab), &selectors).await {
            // A page that is held or stuck cannot check them, and the first command is there to free it.
            Err(error) if !needs_ready_tab && error.code != Code::InvalidRequest => {}
            checked => checked?,
        }
        let (mut batch, mut stopped_at) = (Batch::new(call, Landing::at(tab)), None);
        for (index, command) in self.commands.iter().enumerate() {
            let error = batch.run(command, self.commands.get(index + 1)).await;
            if error.is_some()
                && (self.continue_on_error != Some(true)
                    || matches!(error, Some(Code::Cancelled | Code::HumanInControl | Code::Stopped)))
            {
                stopped_at = Some(index);
                break;
            }
        }
        let Batch { last, outcomes, .. } = batch;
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
