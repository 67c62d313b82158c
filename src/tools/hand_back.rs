use serde::Deserialize;
use utoipa::ToSchema;

use super::{
    registry::{Reads, Takes, Tool},
    take_control::ControlState,
};
use crate::{
    contract::Result,
    session::{Actor, Call, handover},
};

/// Give the session back to its agent. This also answers its `ask_human`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct HandBack {
    /// For the agent.
    #[schema(max_length = 2000)]
    note: Option<String>,
}

impl Tool for HandBack {
    const NAME: &str = "hand_back";
    const TAKES: Takes = Takes::Timeout;
    const EXAMPLE: &str = r#"{"note": "It is fine."}"#;
    const ACTOR: Actor = Actor::Person;
    type Access = Reads;
    type Output = ControlState;

    async fn run(&self, call: &Call) -> Result<ControlState> {
        let note = self.note.as_deref().map(str::trim).filter(|note| !note.is_empty());
        handover::hand_back(call, note).await.map(|()| ControlState { human_in_control: false })
    }
}
