//! The reply of a tool that acts once on the page.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::registry::{ModelText, Transcript};
use crate::{
    contract::{Hit, PageState, Result, Write},
    session::{ActingCall, Landing, view},
};

#[derive(Serialize, Deserialize, ToSchema)]
pub struct ActionReply {
    #[serde(flatten)]
    page: PageState,
    /// The element that got the input.
    target: Option<Hit>,
    /// What the action sent to servers.
    #[serde(default)]
    writes: Vec<Write>,
    /// Says so when a field holds another form of its value, or when nothing proves that it has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

impl ActionReply {
    pub async fn of<T>(call: &ActingCall, landing: &Landing<T>, note: Option<String>) -> Result<Self> {
        let page = view::page_state(call, landing).await?;
        let notes = call.progress().notes();
        Ok(Self { page, target: notes.target(), writes: notes.writes.clone(), note })
    }
}

impl ModelText for ActionReply {
    fn write(&self, text: &mut Transcript) {
        text.part(&self.page).action(self.target.as_ref(), &self.writes).line("note", &self.note);
    }
}
