use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    code::{Code, Effect},
    commands::{CommandResult, Write},
    ids::ElementId,
    page::{Candidate, CloseReason, FreshPage, Receipt},
};

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Code {
    /// An error with this code. `detail` names the cause and the next step.
    pub fn because(self, detail: impl Into<String>) -> Error {
        Error { code: self, detail: detail.into(), effect: Effect::None, more: Box::default() }
    }
}

#[derive(Clone, Debug)]
pub struct Error {
    pub code: Code,
    /// For the caller alone. It may quote the page or the request, so it is never logged.
    pub detail: String,
    pub effect: Effect,
    pub more: Box<Extensions>,
}

/// The members that only some problems have.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct Extensions {
    /// With `stale_ref`, `element_not_found` and `session_restored`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<FreshPage>,
    /// With `stale_ref`: the element that was drawn in its place, if all around it reads the same.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub successor: Option<ElementId>,
    /// With `stale_ref`, for the service itself: the element that has gone.
    #[serde(skip)]
    pub gone: Option<ElementId>,
    /// With `ambiguous_element`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub candidates: Option<Vec<Candidate>>,
    /// With any error after the commands of an `act` have run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub results: Option<Vec<CommandResult>>,
    /// With `value_not_kept`: what the field holds, unless that is a password or a secret.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// With any error of an action that had caused some.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub writes: Vec<Write>,
    /// With `session_closed`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub close_reason: Option<CloseReason>,
    /// With `transition_not_observed` and `url_changed`: where the tab is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed_url: Option<String>,
    /// With any error after a link was followed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub receipt: Option<Receipt>,
    /// With `browser_installing`: the part downloaded, from 0 to 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub progress: Option<f64>,
    /// With `forbidden`: the scope that the token lacks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub required_scope: Option<String>,
    /// Seconds to wait before trying again, as in the `Retry-After` header.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retry_after_s: Option<u64>,
}

impl Error {
    pub fn invalid(detail: impl Into<String>) -> Self {
        Code::InvalidRequest.because(detail)
    }

    /// A fault of ours: the cause goes to the log and not to the caller.
    pub fn internal(cause: impl fmt::Display) -> Self {
        tracing::error!(%cause, "internal error");
        Code::InternalError.because("Something failed inside tabyard. Its log has the cause under this request's id.")
    }

    pub fn cancelled() -> Self {
        Code::Cancelled.because("The call was cancelled.")
    }

    /// Without an id, the active tab was asked for.
    pub fn no_tab(id: Option<super::TabId>) -> Self {
        match id {
            Some(id) => Code::TabNotFound.because(format!("This session has no {id}. list_tabs shows its tabs.")),
            None => Code::NoActiveTab.because("This session has no tab left. Open one with open_tab."),
        }
    }

    pub fn human_in_control() -> Self {
        Code::HumanInControl
            .because("A person has taken control of this session. ask_human with wait_ms waits for them.")
    }

    pub fn session_not_found() -> Self {
        Code::SessionNotFound.because("There is no such session. Open one, and use the session_id of that reply.")
    }

    pub fn session_closed(reason: CloseReason) -> Self {
        Code::SessionClosed
            .because(format!("The session has ended: {}. Open a new one.", reason.explanation()))
            .with(|more| more.close_reason = Some(reason))
    }

    pub fn with(mut self, extend: impl FnOnce(&mut Extensions)) -> Self {
        extend(&mut self.more);
        self
    }

    pub fn retry_after(self, seconds: u64) -> Self {
        self.with(|more| more.retry_after_s = Some(seconds))
    }

    pub fn after(self, effect: Effect) -> Self {
        Self { effect, ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.code.name(), self.detail)
    }
}

impl std::error::Error for Error {}
