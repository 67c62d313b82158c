use serde::Deserialize;
use utoipa::ToSchema;

use super::registry::{Takes, Tool};
use crate::{
    contract::{PageState, Result},
    page::Dialogs,
    session::{Access, Actions, Call, Viewer},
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
    const ACCESS: Access = Access::Act;
    const TAKES: Takes = Takes::PageState;
    const EXAMPLE: &str = r#"{"accept": true}"#;
    type Output = PageState;

    async fn run(&self, call: &Call) -> Result<PageState> {
        let tab = call.tab()?;
        let landing =
            Actions(call).perform(&tab, Dialogs(call.drive(&tab)).answer(self.accept, self.text.clone())).await?;
        Viewer(call).page_state(&landing).await
    }
}
