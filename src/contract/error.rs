use std::fmt;

use serde::Serialize;
use utoipa::ToSchema;

use super::{Candidate, CloseReason, FreshPage, Receipt};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, for a program to act on.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema, strum::IntoStaticStr, strum::EnumIter, strum::EnumMessage,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = ErrorCode)]
pub enum Code {
    /// The body, a field or a parameter is wrong.
    InvalidRequest,
    /// The token is missing, expired or not valid.
    Unauthorized,
    /// The token lacks a scope that the call needs.
    Forbidden,
    /// The session may not reach that address.
    EgressBlocked,
    /// This tenant has no such session.
    SessionNotFound,
    /// The session has no such tab.
    TabNotFound,
    /// There is no such route, tool, file or profile.
    NotFound,
    /// The id's element is gone. `page` has a fresh snapshot.
    StaleRef,
    /// Every tab has been closed. Open one.
    NoActiveTab,
    /// A dialog is waiting. Answer it with `dialog`.
    DialogOpen,
    /// The page or the link is not at the URL that the call relied on.
    UrlChanged,
    /// A guarded read did not find the tab where it was expected.
    TransitionNotObserved,
    /// The session was restored after a crash, and nothing was done. Check `page`, then act again.
    SessionRestored,
    /// The first request with this `Idempotency-Key` is still running.
    RequestInProgress,
    /// The session has ended; `close_reason` says why.
    SessionClosed,
    /// The request, or what it would produce, is over a size limit.
    TooLarge,
    /// The URL is not http or https.
    UnsupportedScheme,
    /// Nothing visible matches the target. `page` has a fresh snapshot.
    ElementNotFound,
    /// Several elements match equally well. Use an id from `candidates`.
    AmbiguousElement,
    /// Something else would get the click.
    ElementCovered,
    /// The element stayed disabled.
    ElementDisabled,
    /// The element takes no text, or refused this text.
    ElementNotEditable,
    /// The control has no such option.
    OptionNotFound,
    /// The element is not a link that works without a click.
    LinkNotFollowable,
    /// This `Idempotency-Key` was used for another request.
    IdempotencyKeyReused,
    /// The tenant is over a quota. `Retry-After` says when to try again.
    QuotaExceeded,
    /// A fault in tabyard. Its log has the cause under the request's id.
    InternalError,
    /// This browser or platform cannot do it.
    NotSupported,
    /// The page could not be loaded. An HTTP error page is not this, but a success with its `http_status`.
    NavigationFailed,
    /// No new tab could be opened.
    OpenTabFailed,
    /// The page or its browser crashed.
    TabCrashed,
    /// The node that has the session did not answer.
    ConnectionFailed,
    /// The browser refused a command, or its answer could not be read.
    InvalidResponse,
    /// No browser is installed, or it does not start.
    BrowserUnavailable,
    /// The browser is being downloaded; see `progress`.
    BrowserInstalling,
    /// There is no room for this now. Try again.
    AtCapacity,
    /// Postgres cannot be reached. Try again.
    DatabaseUnavailable,
    /// Stored data was encrypted with another key than this node's.
    DecryptionFailed,
    /// The deadline passed; `effect` says whether the page was touched.
    Timeout,
}

impl Code {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn status(self) -> u16 {
        use Code::*;
        match self {
            InvalidRequest => 400,
            Unauthorized => 401,
            Forbidden | EgressBlocked => 403,
            SessionNotFound | TabNotFound | NotFound => 404,
            StaleRef | NoActiveTab | DialogOpen | UrlChanged => 409,
            TransitionNotObserved | SessionRestored | RequestInProgress => 409,
            SessionClosed => 410,
            TooLarge => 413,
            UnsupportedScheme | ElementNotFound | AmbiguousElement | ElementCovered | ElementDisabled => 422,
            ElementNotEditable | OptionNotFound | LinkNotFollowable | IdempotencyKeyReused => 422,
            QuotaExceeded => 429,
            InternalError => 500,
            NotSupported => 501,
            NavigationFailed | OpenTabFailed | TabCrashed | ConnectionFailed | InvalidResponse => 502,
            BrowserUnavailable | BrowserInstalling | AtCapacity | DatabaseUnavailable | DecryptionFailed => 503,
            Timeout => 504,
        }
    }

    /// An error with this code. `detail` names the cause and the next step.
    pub fn because(self, detail: impl Into<String>) -> Error {
        Error { code: self, detail: detail.into(), effect: Effect::None, more: Box::default() }
    }
}

/// `none` when the page was certainly not touched, else `started`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    None,
    Started,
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
#[derive(Clone, Debug, Default, Serialize, ToSchema)]
pub struct Extensions {
    /// With `stale_ref`, `element_not_found` and `session_restored`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<FreshPage>,
    /// With `ambiguous_element`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub candidates: Option<Vec<Candidate>>,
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
