use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::registry::{ModelText, Reads, Takes, Tool, Transcript};
use crate::{
    contract::Result,
    session::{Actor, Call, handover},
};

/// Take control as a person. The agent's actions are refused until `hand_back`, or until the person has made no call,
/// not even a `watch`, for 30 s.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TakeControl {}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct ControlState {
    pub human_in_control: bool,
}

impl ModelText for ControlState {
    fn write(&self, _: &mut Transcript) {}
}

impl Tool for TakeControl {
    const NAME: &str = "take_control";
    const TAKES: Takes = Takes::Timeout;
    const ACTOR: Actor = Actor::Person;
    type Access = Reads;
    type Output = ControlState;

    async fn run(&self, call: &Call) -> Result<ControlState> {
        handover::take_control(call).await.map(|()| ControlState { human_in_control: true })
    }
}
