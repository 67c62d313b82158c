//! The commands of an `act`, as its reply names them.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    code::{Code, Effect},
    ids::ElementId,
    page::Candidate,
};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum ActionName {
    Click,
    ClickLink,
    Hover,
    ScrollTo,
    Drag,
    Fill,
    Select,
    Check,
    Keypress,
    Scroll,
    Upload,
    WaitFor,
    Wait,
    ClearConsole,
    Type,
    Navigate,
    Dialog,
    #[serde(rename = "open_tab")]
    #[strum(serialize = "open_tab")]
    OpenTab,
    #[serde(rename = "select_tab")]
    #[strum(serialize = "select_tab")]
    SelectTab,
    #[serde(rename = "close_tab")]
    #[strum(serialize = "close_tab")]
    CloseTab,
    Stop,
}

/// What was at a command's point.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Hit {
    #[serde(rename = "ref")]
    pub id: ElementId,
    pub role: String,
    pub name: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct CommandResult {
    pub action: ActionName,
    pub success: bool,
    pub error: Option<Code>,
    /// The cause of a failure, or a remark on a success.
    pub detail: Option<String>,
    pub effect: Effect,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub candidates: Option<Vec<Candidate>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hit: Option<Hit>,
}
