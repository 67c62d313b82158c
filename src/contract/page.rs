use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::{ElementId, RequestId, SessionId, TabId};

/// A tab as it is now.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct PageState {
    #[schema(value_type = Uuid)]
    pub session_id: SessionId,
    pub tab_id: TabId,
    /// Changes whenever the tab loads a new document.
    pub document_id: String,
    pub url: String,
    pub title: String,
    /// That of the page which this call loaded, if it loaded one. An error page, such as a 404, is still a success.
    pub http_status: Option<u16>,
    /// What a person could see and use, in reading order.
    pub snapshot: String,
    /// Pass it as `since` to get a diff against this snapshot.
    pub snapshot_id: Option<String>,
    /// Whether `snapshot` holds only the changes.
    pub diff: bool,
    /// Says so when `snapshot` is not of the kind or the scope that was asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub snapshot_note: Option<String>,
    /// What a model's text leaves out, since its last reply had the same. It is in no JSON that a caller gets.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(ignore)]
    pub unchanged: Vec<PlaceField>,
    /// Interactive elements on the whole page.
    pub element_count: usize,
    /// Whether part of the page was left out.
    pub truncated: bool,
    /// The `offset` at which the snapshot goes on.
    pub next_offset: Option<usize>,
    /// True only when `pending` is empty.
    pub settled: bool,
    /// The work that this call or an earlier one began, and that is still owed.
    #[serde(default)]
    pub pending: Vec<String>,
    /// The dialog that is waiting for an answer.
    pub dialog: Option<Dialog>,
}

/// The fields that say where a reply is from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum PlaceField {
    TabId,
    DocumentId,
    Url,
    Title,
}

/// The page state that comes with some errors.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct FreshPage {
    #[serde(flatten)]
    pub state: PageState,
    pub events: Vec<Event>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum DialogKind {
    Alert,
    Confirm,
    Prompt,
    Beforeunload,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Dialog {
    #[serde(rename = "type")]
    pub kind: DialogKind,
    pub message: String,
    /// What a prompt offers as its answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub default_text: Option<String>,
}

/// Something that happened since the last reply.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    TabOpened {
        tab_id: TabId,
        url: String,
    },
    TabClosed {
        tab_id: TabId,
    },
    PopupBlocked {
        detail: String,
    },
    Dialog {
        tab_id: TabId,
        dialog_type: DialogKind,
        message: String,
    },
    FileChooser {
        tab_id: TabId,
        detail: String,
    },
    Download {
        file_id: Uuid,
        file_path: String,
        name: String,
        size: usize,
    },
    DownloadFailed {
        name: String,
        detail: String,
    },
    RequestBlocked {
        host: String,
        detail: String,
    },
    Notice {
        text: String,
    },
    SubmitBlocked {
        field: String,
        message: String,
    },
    /// A write has failed since the reply to the action that caused it.
    WriteFailed {
        id: RequestId,
        method: String,
        url: String,
        status: Option<u16>,
        error: Option<String>,
    },
    /// What came of a write that was held for approval.
    Approval {
        approval_id: Uuid,
        method: String,
        url: String,
        outcome: ApprovalOutcome,
        /// The site's answer to an approved write. Null if none was seen.
        status: Option<u16>,
        /// The approver's.
        note: Option<String>,
    },
    /// An action's own work threw an exception.
    PageError {
        text: String,
    },
    /// The page has altered what was entered in a field.
    ValueChanged {
        field: String,
        value: Option<String>,
    },
    Copied {
        text: String,
    },
    ExternalLink {
        url: String,
    },
    Print {
        file_id: Uuid,
    },
    Restored {
        #[serde(default)]
        cause: RestoreCause,
        detail: String,
        /// What the caller had entered on the pages. The command `put_back` enters it again.
        #[serde(default)]
        unsent: Vec<Unsent>,
    },
    HandedBack {
        note: Option<String>,
    },
    ProfileNotSaved {
        detail: String,
    },
    EventsDropped {
        count: usize,
    },
}

/// Only an approved write was sent. A lost one was given up by its page, or went with its browser.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum ApprovalOutcome {
    Approved,
    Refused,
    Expired,
    Lost,
}

/// A value that a page lost when it was loaded again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Unsent {
    pub element: String,
    /// Null for a password or a secret. A long one is cut.
    pub value: Option<String>,
    pub tab_id: TabId,
}

/// Why a session got a new browser: its own crashed, its node went away, or it was parked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum RestoreCause {
    Browser,
    #[default]
    Node,
    Parked,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct TabSummary {
    pub tab_id: TabId,
    pub url: String,
    pub title: String,
    pub active: bool,
}

/// One of several equally good matches.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Candidate {
    #[serde(rename = "ref")]
    pub id: ElementId,
    pub role: String,
    pub name: String,
    /// Text around the element, to tell it from the others.
    pub context: String,
}

/// Where a tab was before it followed a link.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NavigationSource {
    pub url: String,
    pub document_id: String,
}

/// Proof that a link was followed.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Receipt {
    pub tab_id: TabId,
    pub url_before: String,
    pub destination_url: String,
    pub navigation_source: NavigationSource,
}

/// Why a session ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum CloseReason {
    Closed,
    IdleTimeout,
    LifetimeExceeded,
    OpenFailed,
    BrowserCrashed,
}

impl CloseReason {
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Closed => "it was closed by a caller",
            Self::IdleTimeout => "it was idle for longer than its idle_timeout_s",
            Self::LifetimeExceeded => "it reached the longest lifetime that a session may have",
            Self::OpenFailed => "its first page did not open",
            Self::BrowserCrashed => "its browser kept crashing",
        }
    }
}
