//! What a session's row says of people: the help that its agent wants, and who has control.

use sqlx::{FromRow, query, query_as};

use super::{TenantStore, storable};
use crate::contract::{Error, Result, SessionId};

/// Control lasts so long after its holder's latest call.
const CONTROL_SECONDS: f64 = 30.0;
/// A renewal is written only when so much of that has passed.
const RENEWAL_SECONDS: f64 = 3.0;

#[derive(FromRow)]
pub struct HelpRequest {
    pub is_help_wanted: bool,
    pub help_note: Option<String>,
}

#[derive(Default, FromRow)]
pub struct Attendance {
    /// The agent's message, while it waits.
    pub needs_human: Option<String>,
    pub holder: Option<String>,
}

impl TenantStore<'_> {
    /// Takes the place of a request with another message.
    pub async fn ask_for_help(&self, id: SessionId, message: &str) -> Result<()> {
        let ask = query(
            "update sessions set help_message = $3, is_help_wanted = true, help_note = null
             where tenant = $1 and id = $2 and help_message is distinct from $3",
        );
        self.queries.run(ask.bind(self.tenant).bind(id).bind(storable(message))).await.map(drop)
    }

    pub async fn help_request(&self, id: SessionId) -> Result<HelpRequest> {
        let request = query_as("select is_help_wanted, help_note from sessions where tenant = $1 and id = $2");
        self.queries.first(request.bind(self.tenant).bind(id)).await?.ok_or_else(Error::session_not_found)
    }

    /// After this, the same message makes a new request.
    pub async fn forget_given_help(&self, id: SessionId) -> Result<()> {
        let forget =
            query("update sessions set help_message = null where tenant = $1 and id = $2 and not is_help_wanted");
        self.queries.run(forget.bind(self.tenant).bind(id)).await.map(drop)
    }

    pub async fn take_control(&self, id: SessionId, holder: &str) -> Result<()> {
        let take = query(
            "update sessions set control_holder = $3, control_until = now() + make_interval(secs => $4)
             where tenant = $1 and id = $2",
        );
        self.queries.run(take.bind(self.tenant).bind(id).bind(holder).bind(CONTROL_SECONDS)).await.map(drop)
    }

    /// Returns whether anyone had control or was wanted.
    pub async fn hand_back(&self, id: SessionId, note: Option<&str>) -> Result<bool> {
        let hand_back = query(
            "update sessions set control_holder = null, control_until = null, is_help_wanted = false, help_note = $3
             where tenant = $1 and id = $2 and (is_help_wanted or control_holder is not null)",
        );
        self.queries.run(hand_back.bind(self.tenant).bind(id).bind(note.map(storable))).await
    }

    /// Also renews the control of `person`, if they have it.
    pub async fn attend(&self, id: SessionId, person: &str) -> Result<Attendance> {
        let attend = query_as(
            "with renewed as (
                 update sessions set control_until = now() + make_interval(secs => $4)
                 where tenant = $1 and id = $2 and control_holder = $3
                   and control_until between now() and now() + make_interval(secs => $4 - $5)
             )
             select case when is_help_wanted then help_message end as needs_human,
                    case when control_until > now() then control_holder end as holder
             from sessions where tenant = $1 and id = $2",
        );
        let attend = attend.bind(self.tenant).bind(id).bind(person).bind(CONTROL_SECONDS).bind(RENEWAL_SECONDS);
        Ok(self.queries.first(attend).await?.unwrap_or_default())
    }
}
