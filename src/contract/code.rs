use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// What went wrong, for a program to act on.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    ToSchema,
    strum::IntoStaticStr,
    strum::EnumIter,
    strum::EnumMessage,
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
    /// Loading that page is a write, which the session may not send.
    WriteBlocked,
    /// The session was not given this secret, the field is on another origin, or the call could reveal a secret.
    SecretNotAllowed,
    /// The tenant's quota allows no sessions at all. Only the operator can change that.
    TenantSuspended,
    /// This tenant has no such session.
    SessionNotFound,
    /// The session has no such tab.
    TabNotFound,
    /// There is no such route, tool, file, profile or secret.
    NotFound,
    /// The id's element is gone. `page` has a fresh snapshot.
    StaleRef,
    /// Every tab has been closed. Open one.
    NoActiveTab,
    /// A dialog is waiting. Answer it with `dialog`.
    DialogOpen,
    /// A write waits for approval: the form of this tab, or one that a wait was for.
    ApprovalPending,
    /// The write has been answered already, or can no longer be sent.
    ApprovalEnded,
    /// The page or the link is not at the URL that the call relied on.
    UrlChanged,
    /// A guarded read did not find the tab where it was expected.
    TransitionNotObserved,
    /// The session was restored after a crash or a parking, and nothing was done. Check `page`, then act again.
    SessionRestored,
    /// A person has control of the session. `ask_human` waits until they hand it back.
    HumanInControl,
    /// A person's keys would not go where they last clicked. Click again.
    FocusChanged,
    /// A `stop` command was reached, as a script has where a person stepped in.
    Stopped,
    /// The first request with this `Idempotency-Key` is still running.
    RequestInProgress,
    /// The MCP client cancelled the call. Only the timeline shows this.
    Cancelled,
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
    /// The element takes no value, or none of this form.
    ElementNotEditable,
    /// The field took input, and holds something else: `value`.
    ValueNotKept,
    /// The site refused a write or the page that this command caused, or the request broke off. Only a batch has this.
    WriteFailed,
    /// This command's work was still owed at the deadline. Only a batch has this.
    NotSettled,
    /// A replayed command met something other than its `expect` says. Only a batch has this.
    UnexpectedOutcome,
    /// The control has no such option.
    OptionNotFound,
    /// The element is not a link that works without a click.
    LinkNotFollowable,
    /// The file is neither text nor a document, or is one that is damaged, locked or without text.
    UnreadableFile,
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
    /// The identity provider's keys cannot be fetched, and none is known. Try again.
    IdentityProviderUnavailable,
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
            Forbidden | EgressBlocked | WriteBlocked | SecretNotAllowed | TenantSuspended => 403,
            SessionNotFound | TabNotFound | NotFound => 404,
            StaleRef | NoActiveTab | DialogOpen | UrlChanged | HumanInControl | FocusChanged | Stopped => 409,
            TransitionNotObserved | SessionRestored | RequestInProgress | Cancelled => 409,
            ApprovalPending | ApprovalEnded => 409,
            SessionClosed => 410,
            TooLarge => 413,
            UnsupportedScheme | ElementNotFound | AmbiguousElement | ElementCovered | ElementDisabled => 422,
            ElementNotEditable | OptionNotFound | LinkNotFollowable | UnreadableFile | IdempotencyKeyReused => 422,
            ValueNotKept | WriteFailed | NotSettled | UnexpectedOutcome => 422,
            QuotaExceeded => 429,
            InternalError => 500,
            NotSupported => 501,
            NavigationFailed | OpenTabFailed | TabCrashed | ConnectionFailed | InvalidResponse => 502,
            BrowserUnavailable | BrowserInstalling | AtCapacity | DatabaseUnavailable | DecryptionFailed => 503,
            IdentityProviderUnavailable => 503,
            Timeout => 504,
        }
    }
}

/// `none` when the page was certainly not touched, else `started`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    #[default]
    None,
    Started,
}
