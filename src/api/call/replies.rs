//! The replies to the calls that are no tools.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::{
    contract::{Event, SessionId},
    node::{Activity, ParkedSession, SessionStatus},
    tools::registry::{ModelText, Transcript},
};

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Closed {
    session_id: Uuid,
    status: SessionStatus,
    /// Only when the session's profile could not be saved whole.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    events: Vec<Event>,
}

impl ModelText for Closed {
    fn write(&self, text: &mut Transcript) {
        text.line("status", self.status);
    }
}

impl Closed {
    pub fn new(session_id: SessionId, events: Vec<Event>) -> Self {
        Self { session_id, status: SessionStatus::Closed, events }
    }
}

#[derive(Serialize, ToSchema)]
pub struct Parked {
    session_id: Uuid,
    status: SessionStatus,
    activity: Activity,
    /// When it will close unless it is used.
    expires_at: DateTime<Utc>,
    /// What it will wake without, such as a typed password.
    not_kept: Vec<String>,
}

impl Parked {
    pub fn new(session_id: SessionId, ParkedSession { summary, expires_at, .. }: ParkedSession) -> Self {
        Self {
            session_id,
            status: SessionStatus::Open,
            activity: Activity::Parked,
            expires_at,
            not_kept: summary.not_kept,
        }
    }
}
