//! What an action did, and the commands of an `act` as its reply names them.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::{
    code::{Code, Effect},
    ids::{ElementId, RequestId},
    page::Candidate,
    reading::Match,
};

/// The most entries that `allowed_writes` takes.
pub const MAX_ALLOWED_WRITES: usize = 200;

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
    #[serde(rename = "put_back")]
    #[strum(serialize = "put_back")]
    PutBack,
    Find,
}

impl ActionName {
    /// The tools whose work it does. A task token needs them for it, beside `act`.
    pub fn same_as_tools(self) -> &'static [&'static str] {
        match self {
            Self::Click | Self::ClickLink | Self::Drag | Self::Select | Self::Check => &["click"],
            Self::Fill | Self::Type | Self::Keypress | Self::Upload => &["type"],
            Self::PutBack => &["click", "type"],
            Self::Find => &["find"],
            Self::Navigate => &["navigate"],
            Self::Dialog => &["dialog"],
            Self::OpenTab => &["open_tab"],
            Self::SelectTab => &["select_tab"],
            Self::CloseTab => &["close_tab"],
            Self::ClearConsole => &["console"],
            Self::Hover | Self::ScrollTo | Self::Scroll | Self::WaitFor | Self::Wait | Self::Stop => &[],
        }
    }
}

/// An element that an action met.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Hit {
    #[serde(rename = "ref")]
    pub id: ElementId,
    pub role: String,
    pub name: String,
    /// With `follow_redraws`: the id that was given, whose element has been drawn anew as this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub successor_of: Option<ElementId>,
}

/// A request other than GET, HEAD and OPTIONS that an action caused.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Write {
    /// For the `network` tool.
    pub id: RequestId,
    pub method: String,
    pub url: String,
    /// Null while it runs, or if it broke off.
    pub status: Option<u16>,
    /// The start of a refusal's text, or the network's cause. `write_blocked` if the session's write rule kept it back.
    pub error: Option<String>,
    /// Set if it was held for approval.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub approval_id: Option<Uuid>,
}

impl Write {
    pub fn is_blocked(&self) -> bool {
        self.status.is_none() && self.error.as_deref() == Some(Code::WriteBlocked.name())
    }

    /// Whether it waits for its approver, or since then for the site.
    pub fn is_held(&self) -> bool {
        self.approval_id.is_some() && self.status.is_none() && self.error.is_none()
    }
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
    /// With `stale_ref`: the element that was drawn in the target's place, if all around it reads the same.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub successor: Option<ElementId>,
    /// Of a `find`: the first 20.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matches: Option<Vec<Match>>,
    /// What was at the command's point.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hit: Option<Hit>,
    /// The element that got the input.
    pub target: Option<Hit>,
    #[serde(default)]
    pub writes: Vec<Write>,
    /// That of the page which the command loaded, if it loaded one.
    pub http_status: Option<u16>,
    /// Whether the work that it began was over. Null if it failed before that was waited for.
    pub settled: Option<bool>,
    /// What its field holds. Null for a password or a secret.
    pub value: Option<String>,
}
