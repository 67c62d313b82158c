use serde::Deserialize;
use utoipa::ToSchema;

use super::{
    action_reply::ActionReply,
    registry::{Acts, Takes, Tool},
};
use crate::{
    contract::Result,
    page::{Press, Purpose, Target, click},
    session::{ActingCall, actions, record::CallKind},
};

/// Click an element, or pick a select's option by its text. Returns the settled page.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Click {
    /// An id such as el_3, or visible text.
    element: String,
    /// An id, or a text of the row, card, section or dialog to look in.
    within: Option<String>,
    /// Match only links, or only other controls.
    kind: Option<ClickKind>,
}

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum ClickKind {
    Any,
    Link,
    Action,
}

impl Tool for Click {
    const NAME: &str = "click";
    const TAKES: Takes = Takes::PageState;
    const EXAMPLE: &str = r#"{"element": "Add to basket"}"#;
    type Access = Acts;
    type Output = ActionReply;

    fn call_kind(&self) -> CallKind {
        CallKind::Click
    }

    async fn run(&self, call: &ActingCall) -> Result<ActionReply> {
        let target = Target::id_or_text("element", &self.element)?.within(self.within.as_deref())?;
        let purpose = match self.kind {
            Some(ClickKind::Link) => Purpose::Link,
            Some(ClickKind::Action) => Purpose::Action,
            Some(ClickKind::Any) | None => Purpose::Click,
        };
        call.progress().notes().add_target(&target);
        let tab = call.ready_tab().await?;
        let mut landing =
            actions::perform(call, &tab, click::click(call.drive(&tab), &target, purpose, &Press::default())).await?;
        let note = landing.value.take().and_then(|kept| kept.note);
        ActionReply::of(call, &landing, note).await
    }

    fn remark(output: &ActionReply) -> Option<String> {
        output.note.clone()
    }
}
