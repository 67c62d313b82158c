use serde::Deserialize;
use utoipa::ToSchema;

use super::registry::{Takes, Tool};
use crate::{
    contract::{PageState, Result},
    page::{Clicker, Press, Purpose, Target},
    session::{Access, Actions, Call, Viewer},
};

/// Click an element, or pick a select's option by its text. Returns the settled page.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Click {
    /// An id such as el_3, or visible text.
    element: String,
    /// An id, or a text of the row, card, section or dialog to look in.
    within: Option<String>,
    /// Match only links, or only buttons and other controls.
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
    const ACCESS: Access = Access::Act;
    const TAKES: Takes = Takes::PageState;
    const EXAMPLE: &str = r#"{"element": "Add to basket"}"#;
    type Output = PageState;

    async fn run(&self, call: &Call) -> Result<PageState> {
        let target = Target::id_or_text("element", &self.element)?.within(self.within.as_deref())?;
        let purpose = match self.kind {
            Some(ClickKind::Link) => Purpose::Link,
            Some(ClickKind::Action) => Purpose::Action,
            Some(ClickKind::Any) | None => Purpose::Click,
        };
        call.progress.trail().follow(&target);
        let tab = call.ready_tab().await?;
        let landing =
            Actions(call).perform(&tab, Clicker(call.drive(&tab)).click(&target, purpose, &Press::default())).await?;
        Viewer(call).page_state(&landing).await
    }
}
