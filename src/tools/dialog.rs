use serde::Deserialize;
use utoipa::ToSchema;

use super::{
    action_reply::ActionReply,
    registry::{Acts, Takes, Tool},
};
use crate::{
    contract::Result,
    page::dialogs,
    session::{ActingCall, actions, record::CallKind},
};

/// Answer the open confirm, prompt or beforeunload dialog.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct AnswerDialog {
    accept: bool,
    /// The answer to a prompt.
    #[schema(max_length = 100_000)]
    text: Option<String>,
}

impl Tool for AnswerDialog {
    const NAME: &str = "dialog";
    const TAKES: Takes = Takes::PageState;
    const EXAMPLE: &str = r#"{"accept": true}"#;
    type Access = Acts;
    type Output = ActionReply;

    fn call_kind(&self) -> CallKind {
        CallKind::AnswerDialog
    }

    async fn run(&self, call: &ActingCall) -> Result<ActionReply> {
        let tab = call.tab()?;
        let landing =
            actions::perform(call, &tab, dialogs::answer(call.drive(&tab), self.accept, self.text.clone())).await?;
        ActionReply::of(call, &landing, None).await
    }
}
