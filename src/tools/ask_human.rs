use std::time::Duration;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::registry::{ModelText, Reads, Takes, Tool, Transcript};
use crate::{
    contract::{Error, PageState, Result},
    session::{Call, Help, Landing, handover, view},
};

/// Ask a person to step in, as for a login or a CAPTCHA. Ask again with the same message to go on waiting.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct AskHuman {
    /// What they should do.
    #[schema(max_length = 2000)]
    message: String,
    /// How long to wait for them. Default 0.
    #[schema(maximum = 300_000)]
    wait_ms: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum HelpStatus {
    Waiting,
    Done,
}

/// Its `url` is the dashboard's page for the session, which holds no credential.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct Asked {
    status: HelpStatus,
    /// What the person wrote on handing back.
    note: Option<String>,
    /// The tab's URL.
    page_url: String,
    #[serde(flatten)]
    page: PageState,
}

impl ModelText for Asked {
    fn write(&self, text: &mut Transcript) {
        text.line("status", self.status).line("note", &self.note).line("page_url", &self.page_url).part(&self.page);
    }
}

impl Tool for AskHuman {
    const NAME: &str = "ask_human";
    const TAKES: Takes = Takes::PageState;
    const EXAMPLE: &str = r#"{"message": "Please check the order."}"#;
    const ENDS_WITH_CLIENT: bool = true;
    type Access = Reads;
    type Output = Asked;

    async fn before_turn(&self, help: Help<'_>) -> Result<()> {
        match self.message.trim() {
            "" => Err(Error::invalid("message is empty. Say what the person should do.")),
            message => help.ask(message, Duration::from_millis(self.wait_ms.unwrap_or(0))).await,
        }
    }

    async fn run(&self, call: &Call) -> Result<Asked> {
        let tab = call.tab()?;
        let request = handover::help_request(call).await?;
        // A person's last click, such as on Sign in, may still be at work.
        let settled = !request.is_help_wanted && call.reader(&tab).catch_up().await;
        let landing = Landing::<()> {
            value: None,
            tab: Some(tab),
            settled: settled || request.is_help_wanted,
            arrival: Default::default(),
        };
        let mut page = view::page_state_or_reason(call, &landing).await?;
        let page_url = std::mem::replace(&mut page.url, handover::dashboard_url(call));
        if request.is_help_wanted {
            return Ok(Asked { status: HelpStatus::Waiting, note: None, page_url, page });
        }
        handover::forget_given_help(call).await?;
        Ok(Asked { status: HelpStatus::Done, note: request.help_note, page_url, page })
    }

    fn remark(output: &Asked) -> Option<String> {
        Some(
            if output.status == HelpStatus::Done { "The session was handed back." } else { "Waiting for a person." }
                .into(),
        )
    }
}
