use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::registry::{Acts, ModelText, Takes, Tool, Transcript};
use crate::{
    auth::Scope,
    contract::{Dialog, Result, Write},
    page::evaluate,
    session::{ActingCall, actions, record::CallKind, secrets},
};

/// Run JavaScript in the page. Returns its awaited value as JSON.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Evaluate {
    #[schema(max_length = 1_000_000)]
    expression: String,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Evaluated {
    value: Value,
    /// What the script sent to servers.
    #[serde(default)]
    writes: Vec<Write>,
    /// The dialog that the script opened and is waiting on.
    #[serde(skip_serializing_if = "Option::is_none")]
    dialog: Option<Dialog>,
}

impl ModelText for Evaluated {
    fn write(&self, text: &mut Transcript) {
        text.quoted("value", &self.value).action(None, &self.writes).line("dialog", &self.dialog);
    }
}

impl Tool for Evaluate {
    const NAME: &str = "evaluate";
    const TAKES: Takes = Takes::Settling;
    const EXAMPLE: &str = r#"{"expression": "document.title"}"#;
    const SCOPE: Option<Scope> = Some(Scope::Evaluate);
    type Access = Acts;
    type Output = Evaluated;

    fn call_kind(&self) -> CallKind {
        CallKind::Evaluate
    }

    async fn run(&self, call: &ActingCall) -> Result<Evaluated> {
        secrets::refuse(call, "evaluate")?;
        let tab = call.ready_tab().await?;
        let landing = actions::perform(call, &tab, evaluate::expression(call.drive(&tab), &self.expression)).await?;
        let writes = call.progress().notes().writes.clone();
        Ok(Evaluated { value: landing.value.unwrap_or_default(), writes, dialog: tab.dialog() })
    }
}
