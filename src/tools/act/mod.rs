mod checked;
mod command;

use std::time::Duration;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use self::{checked::CheckedCommand, command::Command};
use super::registry::{ModelText, Takes, Tool, Transcript};
use crate::{
    contract::{Code, CommandResult, PageState, Result},
    page::{Deadline, Locator},
    session::{Access, Call, Landing, Viewer},
};

/// No command begins later than this.
const BATCH_LIMIT: Duration = Duration::from_secs(300);

/// Run several commands in order, each after the page has settled. Returns their results and one snapshot.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Act {
    #[schema(value_type = Vec<Command>, min_items = 1, max_items = 100)]
    commands: Vec<CheckedCommand>,
    continue_on_error: Option<bool>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Acted {
    #[serde(flatten)]
    page: PageState,
    /// One for each command that was tried.
    results: Vec<CommandResult>,
}

impl ModelText for Acted {
    fn write(&self, text: &mut Transcript) {
        text.part(&self.page).part(&self.results);
    }
}

impl Tool for Act {
    const NAME: &str = "act";
    const ACCESS: Access = Access::Act;
    const TAKES: Takes = Takes::PageState;
    const EXAMPLE: &str =
        r#"{"commands": [{"action": "click", "text": "Authorize"}, {"action": "keypress", "key": "Escape"}]}"#;
    type Output = Acted;

    async fn run(&self, call: &Call) -> Result<Acted> {
        let limit = Deadline::after(BATCH_LIMIT);
        let tab = call.ready_tab().await?;
        let selectors: Vec<_> = self.commands.iter().flat_map(CheckedCommand::selectors).collect();
        Locator(call.drive(&tab)).check_selectors(&selectors).await?;
        let mut last = Landing { value: None, tab: Some(tab), settled: true, arrival: Default::default() };
        let mut results = Vec::new();
        for command in &self.commands {
            let progress = call.progress.for_command(command.timeout);
            let outcome = if limit.has_passed() {
                Err(Code::Timeout.because("The batch has run for five minutes. Send the rest in another call."))
            } else {
                command.run(call, last.tab.as_deref().map(|tab| tab.id), &progress).await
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
            results.push(CommandResult { action, success: error.is_none(), error, detail, effect, candidates });
            if error.is_some() && (self.continue_on_error != Some(true) || error == Some(Code::Cancelled)) {
                break;
            }
        }
        call.keep_results(&results);
        Ok(Acted { page: Viewer(call).page_state_or_reason(&last).await?, results })
    }

    fn failure(output: &Acted) -> Option<Code> {
        output.results.iter().find_map(|result| result.error)
    }
}
