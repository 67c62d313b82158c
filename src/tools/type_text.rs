use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::registry::{ModelText, Takes, Tool, Transcript};
use crate::{
    contract::{PageState, Result},
    page::{Fields, Keyboard, Target},
    session::{Access, Actions, Call, Viewer},
};

pub const INTERRUPTED_NOTE: &str = "A dialog opened or the tab closed before the typing was over. Check the field.";

/// Type into a field, editor, terminal or grid cell, or set a slider, date or select. Returns the page once it has settled.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Type {
    /// An id such as el_3, or the field's label or placeholder.
    element: String,
    /// An id, or a text of the row, card, section or dialog to look in.
    within: Option<String>,
    #[schema(max_length = 1_000_000)]
    text: String,
    press_enter: Option<bool>,
    /// Default true; false appends.
    clear_first: Option<bool>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Typed {
    #[serde(flatten)]
    page: PageState,
    /// What the field held after typing. Null for a password.
    value: Option<String>,
    /// Says so when that is not exactly the text, or could not be read back.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

impl ModelText for Typed {
    fn write(&self, text: &mut Transcript) {
        text.part(&self.page);
        if let Some(value) = &self.value {
            text.quoted("value", value);
        }
        text.line("note", &self.note);
    }
}

impl Tool for Type {
    const NAME: &str = "type";
    const ACCESS: Access = Access::Act;
    const TAKES: Takes = Takes::PageState;
    const EXAMPLE: &str = r#"{"element": "Filter by tag", "text": "Tools"}"#;
    type Output = Typed;

    async fn run(&self, call: &Call) -> Result<Typed> {
        let target = Target::id_or_text("element", &self.element)?.within(self.within.as_deref())?;
        let tab = call.ready_tab().await?;
        let mut typed = None;
        let typing = async {
            let filled = Fields(call.drive(&tab)).fill(&target, &self.text, self.clear_first.unwrap_or(true)).await?;
            if !typed.insert(filled).is_entered && self.press_enter == Some(true) {
                Keyboard(call.drive(&tab)).press_named("Enter").await?;
            }
            Ok(())
        };
        let landing = Actions(call).perform(&tab, typing).await?;
        let page = Viewer(call).page_state(&landing).await?;
        let (value, note) = typed.map_or((None, Some(INTERRUPTED_NOTE.into())), |typed| (typed.value, typed.note));
        Ok(Typed { page, value, note })
    }
}
