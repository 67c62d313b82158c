# Written by generate.py from openapi/openapi.json. Do not edit.


from __future__ import annotations

from typing import Any, Literal

from pydantic import AwareDatetime, ConfigDict, Field
from typing_extensions import TypeAliasType

from tabyard._reply import Reply

ActionName = TypeAliasType(
    "ActionName",
    Literal[
        "click",
        "clicklink",
        "hover",
        "scrollto",
        "drag",
        "fill",
        "select",
        "check",
        "keypress",
        "scroll",
        "upload",
        "waitfor",
        "wait",
        "clearconsole",
        "type",
        "navigate",
        "dialog",
        "open_tab",
        "select_tab",
        "close_tab",
        "stop",
        "put_back",
        "find",
    ],
)


Activity = TypeAliasType("Activity", Literal["active", "resting", "parked"])
"""An open session draws its pages while it is active, and not while it is resting. A parked one has no browser."""


class Alert(Reply):
    """An alert. It was accepted at once."""

    message: str
    at: AwareDatetime


class Approval(Reply):
    """A write that waits for an answer."""

    approval_id: str
    session_id: str
    method: str
    url: str
    body: str
    """A form as one `name: value` line for each field, and any other text as it is. Secrets and passwords are redacted."""
    created_at: AwareDatetime
    expires_at: AwareDatetime
    """It is dropped then, unless it has been answered."""


class ApprovalList(Reply):
    success: bool
    approvals: list[Approval]


ApprovalOutcome = TypeAliasType("ApprovalOutcome", Literal["approved", "refused", "expired", "lost"])
"""Only an approved write was sent. A lost one was given up by its page, or went with its browser."""


class Bounds(Reply):
    """CSS pixels from the top left of the viewport."""

    x: int
    y: int
    width: int
    height: int


class Browser(Reply):
    browser_id: str
    version: str
    status: str
    """`ready`, or `failing` while the default browser does not start."""
    sessions: int
    """This tenant's sessions in it, on this node."""


CloseReason = TypeAliasType(
    "CloseReason",
    Literal["closed", "idle_timeout", "lifetime_exceeded", "open_failed", "browser_crashed"],
)
"""Why a session ended."""


ConsoleLevel = TypeAliasType("ConsoleLevel", Literal["debug", "log", "info", "warning", "error"])


class ConsoleMessage(Reply):
    level: ConsoleLevel
    text: str
    at: AwareDatetime


Controller = TypeAliasType("Controller", Literal["agent", "you", "another_person"])


class CreatedToken(Reply):
    success: bool
    token: str
    """A bearer token for the API and `/mcp`. It is given only here."""
    token_id: str
    expires_at: AwareDatetime


DialogKind = TypeAliasType("DialogKind", Literal["alert", "confirm", "prompt", "beforeunload"])


class Done(Reply):
    """A reply that has nothing to add to its `success`."""

    success: bool


Effect = TypeAliasType("Effect", Literal["none", "started"])
"""`none` when the page was certainly not touched, else `started`."""


ElementId = TypeAliasType("ElementId", str)


class Erased(Reply):
    success: bool
    was_listed: bool
    """False if the name was not in the list of tenants, as a mistyped one is not."""
    closed_sessions: int
    """Those that were open or parked."""


ErrorCode = TypeAliasType(
    "ErrorCode",
    Literal[
        "invalid_request",
        "unauthorized",
        "forbidden",
        "egress_blocked",
        "write_blocked",
        "secret_not_allowed",
        "tenant_suspended",
        "session_not_found",
        "tab_not_found",
        "not_found",
        "stale_ref",
        "no_active_tab",
        "dialog_open",
        "approval_pending",
        "approval_ended",
        "url_changed",
        "transition_not_observed",
        "session_restored",
        "human_in_control",
        "focus_changed",
        "stopped",
        "request_in_progress",
        "cancelled",
        "session_closed",
        "too_large",
        "unsupported_scheme",
        "element_not_found",
        "ambiguous_element",
        "element_covered",
        "element_disabled",
        "element_not_editable",
        "value_not_kept",
        "write_failed",
        "not_settled",
        "unexpected_outcome",
        "option_not_found",
        "link_not_followable",
        "unreadable_file",
        "idempotency_key_reused",
        "quota_exceeded",
        "internal_error",
        "not_supported",
        "navigation_failed",
        "open_tab_failed",
        "tab_crashed",
        "connection_failed",
        "invalid_response",
        "browser_unavailable",
        "browser_installing",
        "at_capacity",
        "database_unavailable",
        "identity_provider_unavailable",
        "decryption_failed",
        "timeout",
    ],
)
"""What went wrong, for a program to act on."""


FeedEventType = TypeAliasType(
    "FeedEventType",
    Literal["needs_human", "handed_back", "approval_needed", "download", "session_closed"],
)


class FetchedLink(Reply):
    text: str
    url: str
    """Absolute."""


class FileChooser(Reply):
    """The page waits for files. Answer it with the input `files`."""

    multiple: bool


class FormField(Reply):
    id: ElementId
    label: str
    type: str
    required: bool
    disabled: bool | None = None
    value: str | None = None
    """Null for a password."""
    options: list[str]


class Function(Reply):
    name: str
    description: str
    input_schema: dict[str, Any]
    """A JSON Schema."""


class FunctionList(Reply):
    success: bool
    tools: list[Function]


class HandBackReply(Reply):
    success: bool
    human_in_control: bool


HelpStatus = TypeAliasType("HelpStatus", Literal["waiting", "done"])


class Hit(Reply):
    """An element that an action met."""

    ref: ElementId
    role: str
    name: str
    successor_of: ElementId | None = None


InstallState = TypeAliasType("InstallState", Literal["idle", "downloading", "installed", "failed"])
"""How far the browser download has come."""


class InstallStatus(Reply):
    """The progress of the browser download."""

    state: InstallState
    """How far the download has come."""
    downloaded_bytes: int
    """Bytes of the archive received so far."""
    total_bytes: int | None = None
    """The archive's size, once the server has told it."""
    error: str | None = None
    """Why the last attempt failed."""


class LeftOut(Reply):
    """A step that a replay cannot repeat."""

    step: int
    """Its place on the timeline, from 0."""
    tool: str
    after_commands: int
    """How many commands come before it."""
    reason: str


class Link(Reply):
    id: ElementId
    text: str
    url: str
    """Absolute."""


class Match(Reply):
    text: str
    """The snapshot's line with its ids. Of a long line, the part around the match."""
    context: str
    """The landmarks, headings and column heads over it, from the outside in."""


class NavigationSource(Reply):
    """Where a tab was before it followed a link."""

    model_config = ConfigDict(
        extra="forbid",
    )
    url: str
    document_id: str


class ObjectStoreIndex(Reply):
    name: str
    keyPath: str | None = None
    keyPathArray: list[str] | None = None
    multiEntry: bool | None = None
    unique: bool | None = None


class ObjectStoreRecord(Reply):
    """A key or value that is plain JSON stands as it is, and any other is encoded."""

    key: Any | None = None
    keyEncoded: Any | None = None
    value: Any | None = None
    valueEncoded: Any | None = None


class PageAction(Reply):
    id: ElementId
    role: str
    text: str
    enabled: bool


class PeriodUsage(Reply):
    session_seconds: float
    """For how long sessions were open and not parked."""
    parked_seconds: float
    sessions: int
    """Those that were opened."""
    calls: int
    """Those that left a step in a timeline, whether they succeeded or not."""
    network_bytes: int
    """What pages sent and received."""


class PickerOption(Reply):
    label: str
    group: str
    """The heading that it stands under, or empty."""
    selected: bool
    disabled: bool


class ProfileInfo(Reply):
    """A saved login, without its contents."""

    name: str
    size: int
    """Bytes, which count towards the storage quota."""
    created_at: AwareDatetime
    updated_at: AwareDatetime


class ProfileList(Reply):
    success: bool
    profiles: list[ProfileInfo]


class Quota(Reply):
    """The limits in force for a tenant."""

    max_sessions: int
    """Open sessions that are not parked, over all nodes."""
    max_parked_sessions: int
    rate: int
    """Requests a second, on each node."""
    max_stored_bytes: int
    """Bytes of screenshots, files, profiles, secrets and parked sessions."""


class Ready(Reply):
    success: bool
    overloaded: bool
    """It refuses some work for lack of processor or memory, and no other node has room."""


class RecordedTarget(Reply):
    role: str
    name: str
    within: str | None = None
    """The row, card or section that tells it from others."""
    box: Bounds
    """Where it was in the viewport, before the call scrolled to it."""


class Ref(Reply):
    """An interactive element that the snapshot's text mentions."""

    ref: ElementId
    role: str
    name: str


class Region(Reply):
    id: ElementId
    role: str
    name: str
    text: str
    """Without the text of the regions inside it, unless it is the `scope`."""
    truncated: bool
    box: Bounds


RequestId = TypeAliasType("RequestId", str)


RestoreCause = TypeAliasType("RestoreCause", Literal["browser", "node", "parked"])
"""Why a session got a new browser: its own crashed, its node went away, or it was parked."""


SameSite = TypeAliasType("SameSite", Literal["Strict", "Lax", "None"])


class Script(Reply):
    success: bool
    url: str
    """Where the session began."""
    open: dict[str, Any]
    """A body for opening a session like it."""
    commands: list[dict[str, Any]]
    """For `act`, as they are."""
    variables: list[str]
    """The names that `act` needs in its `variables`."""
    recorded: dict[str, str]
    """The option that each select had. With `record: "full"`, also each typed text, but for passwords."""
    left_out: list[LeftOut]


class SecretInfo(Reply):
    """A secret, without its values."""

    name: str
    origins: list[str]
    """Where it may be typed."""
    fields: list[str]
    """Their names. `totp` stands for the current one-time code."""


class SecretList(Reply):
    success: bool
    secrets: list[SecretInfo]


SessionStatus = TypeAliasType("SessionStatus", Literal["open", "closed"])


class Share(Reply):
    success: bool
    url: str
    """For a person's browser. It holds the token."""
    token: str
    """A bearer token for `watch` on this session and, with `control`, for `take_control`, `input` and `hand_back`."""
    expires_at: AwareDatetime


StepActor = TypeAliasType("StepActor", Literal["agent", "person", "system"])
"""Who made a step."""


class StorageItem(Reply):
    name: str
    value: str


class StoredSecret(Reply):
    success: bool
    name: str
    origins: list[str]
    """Where it may be typed."""
    fields: list[str]
    """Their names. `totp` stands for the current one-time code."""


TabId = TypeAliasType("TabId", str)


class TabSummary(Reply):
    tab_id: TabId
    url: str
    title: str
    active: bool


class Table(Reply):
    id: ElementId
    name: str
    """Its label or caption, or the heading before it."""
    columns: list[str]
    """Several header rows are joined, as in `Q1 / Sales`. Empty when it has no header."""
    rows: list[list[str]]
    row_count: int
    """How many rows the whole table is known to have."""
    complete: bool
    """Whether these rows end the table, and none is missing from them or from those before `offset`."""


class TakeControlReply(Reply):
    success: bool
    human_in_control: bool


class Unsent(Reply):
    """A value that a page lost when it was loaded again."""

    element: str
    value: str | None = None
    """Null for a password or a secret. A long one is cut."""
    tab_id: TabId


class Uploaded(Reply):
    success: bool
    file_id: str
    """For the `upload` action of `act`."""
    file_path: str
    name: str
    size: int


class Usage(Reply):
    success: bool
    tenant: str
    open_sessions: int
    """Without the parked ones."""
    hidden_sessions: int
    """Those of the open sessions that this token cannot list, for lack of the `internal` scope."""
    parked_sessions: int
    stored_bytes: int
    quota: Quota


class UsageGroup(Reply):
    session_seconds: float
    """For how long sessions were open and not parked."""
    parked_seconds: float
    sessions: int
    """Those that were opened."""
    calls: int
    """Those that left a step in a timeline, whether they succeeded or not."""
    network_bytes: int
    """What pages sent and received."""
    key: str | None = None
    """The day in UTC, the `bot_id` or the `label`. Null for the sessions that have none."""


class UsageReport(Reply):
    success: bool
    tenant: str
    open_sessions: int
    """Without the parked ones."""
    hidden_sessions: int
    """Those of the open sessions that this token cannot list, for lack of the `internal` scope."""
    parked_sessions: int
    stored_bytes: int
    quota: Quota
    period: PeriodUsage | None = None
    groups: list[UsageGroup] | None = None
    """With `group_by`: the parts of `period`."""
    next_cursor: str | None = None
    """If there are more groups."""


class WebhookSecret(Reply):
    success: bool
    secret: str
    """For a Standard Webhooks library. It is given only this once."""


class WebhookStatus(Reply):
    success: bool
    url: str
    disabled: bool
    """Its receiver answered 410, so it gets nothing until it is set again."""
    undelivered: int
    """The events that it has yet to take."""
    last_failure: str | None = None
    """Why the latest attempt that failed did so. It stays after a success."""
    last_failure_at: AwareDatetime | None = None


class Write(Reply):
    """A request other than GET, HEAD and OPTIONS that an action caused."""

    id: RequestId
    """For the `network` tool."""
    method: str
    url: str
    status: int | None = None
    """Null while it runs, or if it broke off."""
    error: str | None = None
    """The start of a refusal's text, or the network's cause. `write_blocked` if the session's write rule kept it back."""
    approval_id: str | None = None
    """Set if it was held for approval."""


class BrowserList(Reply):
    success: bool
    browsers: list[Browser]
    """The default one first."""
    install: InstallStatus


class Candidate(Reply):
    """One of several equally good matches."""

    ref: ElementId
    role: str
    name: str
    context: str
    """Text around the element, to tell it from the others."""


class CommandResult(Reply):
    action: ActionName
    success: bool
    error: ErrorCode | None = None
    detail: str | None = None
    """The cause of a failure, or a remark on a success."""
    effect: Effect
    candidates: list[Candidate] | None = None
    successor: ElementId | None = None
    matches: list[Match] | None = None
    """Of a `find`: the first 20."""
    hit: Hit | None = None
    target: Hit | None = None
    writes: list[Write] = Field(default=[], validate_default=True)
    http_status: int | None = None
    """That of the page which the command loaded, if it loaded one."""
    settled: bool | None = None
    """Whether the work that it began was over. Null if it failed before that was waited for."""
    value: str | None = None
    """What its field holds. Null for a password or a secret."""


class Cookie(Reply):
    name: str
    value: str
    domain: str
    """With a leading dot, it covers subdomains."""
    path: str | None = None
    expires: float | None = None
    """Seconds since 1970, or -1 for a session cookie."""
    httpOnly: bool | None = None
    secure: bool | None = None
    sameSite: SameSite | None = None
    partitionKey: str | None = None
    field_crHasCrossSiteAncestor: bool | None = Field(default=None, alias="_crHasCrossSiteAncestor")


class Dialog(Reply):
    type: DialogKind
    message: str
    default_text: str | None = None
    """What a prompt offers as its answer."""


class Event(Reply):
    """Something that happened since the last reply."""

    tab_id: TabId | None = None
    url: str | None = None
    type: str
    detail: str | None = None
    dialog_type: DialogKind | None = None
    message: str | None = None
    file_id: str | None = None
    file_path: str | None = None
    name: str | None = None
    size: int | None = None
    host: str | None = None
    text: str | None = None
    field: str | None = None
    id: RequestId | None = None
    method: str | None = None
    status: int | None = None
    """The site's answer to an approved write. Null if none was seen."""
    error: str | None = None
    approval_id: str | None = None
    outcome: ApprovalOutcome | None = None
    note: str | None = None
    value: str | None = None
    cause: RestoreCause | None = None
    unsent: list[Unsent] = Field(default=[], validate_default=True)
    """What the caller had entered on the pages. The command `put_back` enters it again."""
    count: int | None = None


class FeedEvent(Reply):
    """Something that happened in one of a tenant's sessions. It is also the body of a webhook's request."""

    id: str
    """Also the `webhook-id` of its deliveries."""
    at: AwareDatetime
    type: FeedEventType
    session_id: str
    thread_id: str | None = None
    bot_id: str | None = None
    label: str | None = None
    """That of the task token which opened the session."""
    message: str | None = None
    """With `needs_human`: what the agent asks."""
    note: str | None = None
    """With `handed_back`, if the person left one."""
    approval_id: str | None = None
    """With `approval_needed`."""
    method: str | None = None
    """With `approval_needed`."""
    url: str | None = None
    """With `approval_needed`."""
    file_id: str | None = None
    """With `download`."""
    file_path: str | None = None
    """With `download`."""
    name: str | None = None
    """With `download`."""
    size: int | None = None
    """With `download`, in bytes."""
    close_reason: CloseReason | None = None


class FetchReply(Reply):
    success: bool
    session_id: str
    """Of the closed session, whose timeline has the fetch."""
    url: str
    """After any redirect."""
    title: str
    """A file's is its name."""
    http_status: int | None = None
    settled: bool
    """Whether the page had finished loading and working."""
    content: str | None = None
    """With `markdown`."""
    next_offset: int | None = None
    """The `offset` at which the content goes on."""
    html: str | None = None
    """The main document, as it was when it was read."""
    links: list[FetchedLink] | None = None
    screenshot_path: str | None = None
    """The URL path of a PNG of the whole page."""
    file_path: str | None = None
    """The URL path of the page as a PDF, or of the file that the address gave."""
    note: str | None = None
    """What is missing, or is not as it was asked for."""
    events: list[Event]
    """What else happened since the last reply."""


class FindReply(Reply):
    success: bool
    tab_id: TabId
    document_id: str
    url: str
    title: str
    total: int
    """How many matches there are, listed or not."""
    matches: list[Match]
    note: str | None = None
    """Why there may be more."""
    events: list[Event]
    """What else happened since the last reply."""


class Form(Reply):
    id: ElementId
    label: str
    fields: list[FormField]


class FreshPage(Reply):
    """The page state that comes with some errors."""

    session_id: str
    tab_id: TabId
    document_id: str
    """Changes whenever the tab loads a new document."""
    url: str
    title: str
    http_status: int | None = None
    """That of the page which this call loaded, if it loaded one. An error page, such as a 404, is still a success."""
    snapshot: str
    """What a person could see and use, in reading order."""
    snapshot_id: str | None = None
    """Pass it as `since` to get a diff against this snapshot."""
    diff: bool
    """Whether `snapshot` holds only the changes."""
    snapshot_note: str | None = None
    """Says so when `snapshot` is not of the kind or the scope that was asked for."""
    element_count: int
    """Interactive elements on the whole page."""
    truncated: bool
    """Whether part of the page was left out."""
    next_offset: int | None = None
    """The `offset` at which the snapshot goes on."""
    settled: bool
    """True only when `pending` is empty."""
    pending: list[str] = []
    """The work that this call or an earlier one began, and that is still owed."""
    dialog: Dialog | None = None
    events: list[Event]


class InputReply(Reply):
    success: bool
    next_tab_id: TabId | None = None
    note: str | None = None
    """Says so when a click only closed a list or a calendar."""


class ListTabsReply(Reply):
    success: bool
    tabs: list[TabSummary]
    events: list[Event]
    """What else happened since the last reply."""


class ListedTenant(Reply):
    tenant: str
    open_sessions: int
    """Without the parked ones."""
    hidden_sessions: int
    """Those of the open sessions that this token cannot list, for lack of the `internal` scope."""
    parked_sessions: int
    stored_bytes: int
    quota: Quota
    period: PeriodUsage | None = None


class NavigateReply(Reply):
    success: bool
    session_id: str
    tab_id: TabId
    document_id: str
    """Changes whenever the tab loads a new document."""
    url: str
    title: str
    http_status: int | None = None
    """That of the page which this call loaded, if it loaded one. An error page, such as a 404, is still a success."""
    snapshot: str
    """What a person could see and use, in reading order."""
    snapshot_id: str | None = None
    """Pass it as `since` to get a diff against this snapshot."""
    diff: bool
    """Whether `snapshot` holds only the changes."""
    snapshot_note: str | None = None
    """Says so when `snapshot` is not of the kind or the scope that was asked for."""
    element_count: int
    """Interactive elements on the whole page."""
    truncated: bool
    """Whether part of the page was left out."""
    next_offset: int | None = None
    """The `offset` at which the snapshot goes on."""
    settled: bool
    """True only when `pending` is empty."""
    pending: list[str] = []
    """The work that this call or an earlier one began, and that is still owed."""
    dialog: Dialog | None = None
    redirected: bool
    """Whether the server or a script sent the tab on to another URL."""
    navigation_ms: int
    timestamp: AwareDatetime
    """When the page had arrived."""
    events: list[Event]
    """What else happened since the last reply."""


class NetworkRequest(Reply):
    id: RequestId
    method: str
    url: str
    status: int | None = None
    """Null until a reply comes."""
    type: str
    """Such as document, script, fetch, xhr or websocket."""
    duration_ms: int | None = None
    """Null until the request ends."""
    error: str | None = None


class ObjectStore(Reply):
    name: str
    records: list[ObjectStoreRecord] = Field(default=[], validate_default=True)
    indexes: list[ObjectStoreIndex] = Field(default=[], validate_default=True)
    autoIncrement: bool | None = None
    keyPath: str | None = None
    keyPathArray: list[str] | None = None


class OpenSessionReply(Reply):
    success: bool
    session_id: str
    tab_id: TabId
    document_id: str
    """Changes whenever the tab loads a new document."""
    url: str
    title: str
    http_status: int | None = None
    """That of the page which this call loaded, if it loaded one. An error page, such as a 404, is still a success."""
    snapshot: str
    """What a person could see and use, in reading order."""
    snapshot_id: str | None = None
    """Pass it as `since` to get a diff against this snapshot."""
    diff: bool
    """Whether `snapshot` holds only the changes."""
    snapshot_note: str | None = None
    """Says so when `snapshot` is not of the kind or the scope that was asked for."""
    element_count: int
    """Interactive elements on the whole page."""
    truncated: bool
    """Whether part of the page was left out."""
    next_offset: int | None = None
    """The `offset` at which the snapshot goes on."""
    settled: bool
    """True only when `pending` is empty."""
    pending: list[str] = []
    """The work that this call or an earlier one began, and that is still owed."""
    dialog: Dialog | None = None
    secrets: list[SecretInfo] = Field(default=[], validate_default=True)
    """Those that it was given."""
    cdp_url: str | None = None
    """With `cdp`: the WebSocket address for Playwright or Puppeteer. It is a credential, and is given only here."""
    tips: list[str]
    """How to use the session, for a model."""
    events: list[Event]
    """What else happened since the last reply."""


class OpenTabReply(Reply):
    success: bool
    session_id: str
    tab_id: TabId
    document_id: str
    """Changes whenever the tab loads a new document."""
    url: str
    title: str
    http_status: int | None = None
    """That of the page which this call loaded, if it loaded one. An error page, such as a 404, is still a success."""
    snapshot: str
    """What a person could see and use, in reading order."""
    snapshot_id: str | None = None
    """Pass it as `since` to get a diff against this snapshot."""
    diff: bool
    """Whether `snapshot` holds only the changes."""
    snapshot_note: str | None = None
    """Says so when `snapshot` is not of the kind or the scope that was asked for."""
    element_count: int
    """Interactive elements on the whole page."""
    truncated: bool
    """Whether part of the page was left out."""
    next_offset: int | None = None
    """The `offset` at which the snapshot goes on."""
    settled: bool
    """True only when `pending` is empty."""
    pending: list[str] = []
    """The work that this call or an earlier one began, and that is still owed."""
    dialog: Dialog | None = None
    events: list[Event]
    """What else happened since the last reply."""


class Parked(Reply):
    success: bool
    session_id: str
    status: SessionStatus
    activity: Activity
    expires_at: AwareDatetime
    """When it will close unless it is used."""
    not_kept: list[str]
    """What it will wake without, such as a typed password."""


class PdfReply(Reply):
    success: bool
    file_id: str
    file_path: str
    """The URL path that serves it."""
    size: int
    note: str | None = None
    """What the PDF leaves out."""
    events: list[Event]
    """What else happened since the last reply."""


class Picker(Reply):
    """The open list of a select, or the calendar or palette of a field. Answer it with the input `choose`."""

    type: str
    """`select`, or the field's type, such as `date` or `color`."""
    label: str
    """The field's name."""
    value: str
    min: str
    """The first and the last value that the field takes, or empty."""
    max: str
    options: list[PickerOption]


class ReadFileReply(Reply):
    success: bool
    name: str
    content: str
    """In a PDF's text, each page after the first begins with a line such as `[page 2]`."""
    next_offset: int | None = None
    """The `offset` at which the text goes on."""
    note: str | None = None
    screenshot_path: str | None = None
    """With `page`: the URL path of a PNG of it."""
    events: list[Event]
    """What else happened since the last reply."""


class ReadReply(Reply):
    success: bool
    tab_id: TabId
    document_id: str
    url: str
    title: str
    content: str | None = None
    """Markdown."""
    links: list[Link] | None = None
    """Left out of the content's later pages. `actions` and `forms` come only with the first page of anything."""
    actions: list[PageAction] | None = None
    forms: list[Form] | None = None
    regions: list[Region] | None = None
    tables: list[Table] | None = None
    note: str | None = None
    """How to get what is missing."""
    truncated: bool
    """Whether anything was left out."""
    next_offset: int | None = None
    """The `offset` at which the content, the links, the rows or the scope's text goes on."""
    events: list[Event]
    """What else happened since the last reply."""


class Receipt(Reply):
    """Proof that a link was followed."""

    tab_id: TabId
    url_before: str
    destination_url: str
    navigation_source: NavigationSource


class RecordedCommand(Reply):
    action: str
    input: dict[str, Any]
    target: RecordedTarget | None = None
    success: bool
    error: ErrorCode | None = None
    detail: str | None = None
    http_status: int | None = None
    writes: list[Write] = Field(default=[], validate_default=True)


class RunningCall(Reply):
    """A call that is under way, or waits for its turn."""

    tool: str
    actor: StepActor
    at: AwareDatetime


class ScreenshotReply(Reply):
    success: bool
    screenshot_path: str
    """The URL path that serves it."""
    width: int
    height: int
    truncated: bool
    """Whether it was cut at 8,000 pixels a side."""
    note: str | None = None
    """What the picture leaves out."""
    data: str | None = None
    """With `inline`: the picture in base64."""
    events: list[Event]
    """What else happened since the last reply."""


class SelectTabReply(Reply):
    success: bool
    tabs: list[TabSummary]
    events: list[Event]
    """What else happened since the last reply."""


class SessionDetails(Reply):
    success: bool
    session_id: str
    status: SessionStatus
    activity: Activity | None = None
    close_reason: CloseReason | None = None
    url: str
    """The active tab's. Between calls it follows the page within a few seconds."""
    title: str
    thread_id: str | None = None
    bot_id: str | None = None
    token_id: str | None = None
    """The task token that opened it."""
    label: str | None = None
    """That token's label."""
    internal: bool
    """Whether it was opened with the `internal` scope, which every call on it then needs."""
    needs_human: str | None = None
    """What its agent has asked of a person, until one hands back."""
    human_in_control: bool
    failed_steps: int
    """How many steps of its timeline have a `failure`."""
    created_at: AwareDatetime
    last_used_at: AwareDatetime
    expires_at: AwareDatetime | None = None
    """When it will close unless it is used. Null once it is closed."""
    closed_at: AwareDatetime | None = None


class SessionInfo(Reply):
    session_id: str
    status: SessionStatus
    activity: Activity | None = None
    close_reason: CloseReason | None = None
    url: str
    """The active tab's. Between calls it follows the page within a few seconds."""
    title: str
    thread_id: str | None = None
    bot_id: str | None = None
    token_id: str | None = None
    """The task token that opened it."""
    label: str | None = None
    """That token's label."""
    internal: bool
    """Whether it was opened with the `internal` scope, which every call on it then needs."""
    needs_human: str | None = None
    """What its agent has asked of a person, until one hands back."""
    human_in_control: bool
    failed_steps: int
    """How many steps of its timeline have a `failure`."""
    created_at: AwareDatetime
    last_used_at: AwareDatetime
    expires_at: AwareDatetime | None = None
    """When it will close unless it is used. Null once it is closed."""
    closed_at: AwareDatetime | None = None


class SessionList(Reply):
    success: bool
    sessions: list[SessionInfo]
    next_cursor: str | None = None


class SnapshotReply(Reply):
    success: bool
    session_id: str
    tab_id: TabId
    document_id: str
    """Changes whenever the tab loads a new document."""
    url: str
    title: str
    http_status: int | None = None
    """That of the page which this call loaded, if it loaded one. An error page, such as a 404, is still a success."""
    snapshot: str
    """What a person could see and use, in reading order."""
    snapshot_id: str | None = None
    """Pass it as `since` to get a diff against this snapshot."""
    diff: bool
    """Whether `snapshot` holds only the changes."""
    snapshot_note: str | None = None
    """Says so when `snapshot` is not of the kind or the scope that was asked for."""
    element_count: int
    """Interactive elements on the whole page."""
    truncated: bool
    """Whether part of the page was left out."""
    next_offset: int | None = None
    """The `offset` at which the snapshot goes on."""
    settled: bool
    """True only when `pending` is empty."""
    pending: list[str] = []
    """The work that this call or an earlier one began, and that is still owed."""
    dialog: Dialog | None = None
    screenshot_path: str | None = None
    """The URL path of a PNG of the viewport."""
    screenshot_reminder: str | None = None
    refs: list[Ref] | None = None
    """The interactive elements in the text."""
    events: list[Event]
    """What else happened since the last reply."""


class Step(Reply):
    """One call, or something that happened to the session."""

    input: dict[str, Any] | None = None
    """The call's body. Typed text is there only with `record: "full"`, and passwords never."""
    target: RecordedTarget | None = None
    detail: str | None = None
    """The cause of a failure, or a remark on a success."""
    http_status: int | None = None
    """Of the page that the call led to."""
    events: list[Event] = Field(default=[], validate_default=True)
    writes: list[Write] = Field(default=[], validate_default=True)
    """Those that the call caused, and any of an earlier call that came or ended after its reply."""
    commands: list[RecordedCommand] = Field(default=[], validate_default=True)
    """Those of an `act` that were tried."""
    tool: str
    """The tool, or `open`, `close`, `park`, `crash`, `restore`, `load`, `approval`, or a DevTools client's `connect` and `disconnect`."""
    actor: StepActor
    at: AwareDatetime
    duration_ms: int
    url: str
    """The tab's URL after the call, or the one that a failed navigation was for."""
    error: str | None = None
    """The error code, if the call failed."""
    failure: str | None = None
    """
    What failed, even if the call succeeded: its `error`, or `http_error`, `write_failed`, `tab_crashed` or
    `navigation_failed`.
    """
    screenshot_path: str | None = None
    snapshot: str | None = None
    """With `record: "full"`: what the caller was shown."""


class TenantList(Reply):
    success: bool
    tenants: list[ListedTenant]
    next_cursor: str | None = None


class Timeline(Reply):
    success: bool
    steps: list[Step]
    next_cursor: str | None = None
    allowed_writes: list[str]
    """The entries that would let all of the session's writes through, whether those were sent or not."""


class TypeReply(Reply):
    success: bool
    session_id: str
    tab_id: TabId
    document_id: str
    """Changes whenever the tab loads a new document."""
    url: str
    title: str
    http_status: int | None = None
    """That of the page which this call loaded, if it loaded one. An error page, such as a 404, is still a success."""
    snapshot: str
    """What a person could see and use, in reading order."""
    snapshot_id: str | None = None
    """Pass it as `since` to get a diff against this snapshot."""
    diff: bool
    """Whether `snapshot` holds only the changes."""
    snapshot_note: str | None = None
    """Says so when `snapshot` is not of the kind or the scope that was asked for."""
    element_count: int
    """Interactive elements on the whole page."""
    truncated: bool
    """Whether part of the page was left out."""
    next_offset: int | None = None
    """The `offset` at which the snapshot goes on."""
    settled: bool
    """True only when `pending` is empty."""
    pending: list[str] = []
    """The work that this call or an earlier one began, and that is still owed."""
    dialog: Dialog | None = None
    target: Hit | None = None
    writes: list[Write] = Field(default=[], validate_default=True)
    """What the action sent to servers."""
    note: str | None = None
    """Says so when a field holds another form of its value, or when nothing proves that it has it."""
    value: str | None = None
    """What the field held after typing. Null for a password or a secret."""
    events: list[Event]
    """What else happened since the last reply."""


class WatchReply(Reply):
    success: bool
    tab_id: TabId
    document_id: str | None = None
    """Null while the session is parked."""
    url: str
    title: str
    width: int
    """The viewport's, in the coordinates that `input` takes."""
    height: int
    image: str | None = None
    """
    A JPEG of the viewport in base64. Null while a dialog is open, the page is busy or has crashed, or the
    session is parked.
    """
    why_no_image: str | None = None
    loading: bool
    """Another page is on its way."""
    awaits_approval: bool
    """The tab's form is held for approval, and so there is no image."""
    blocked_writes: int
    """How many writes the session's rule has refused since it was opened or last woke."""
    dialog: Dialog | None = None
    alerts: list[Alert]
    """The tab's latest three."""
    picker: Picker | None = None
    file_chooser: FileChooser | None = None
    login_origin: str | None = None
    """The origin that asks for HTTP authentication. Answer it with the input `login`."""
    needs_human: str | None = None
    """What the agent has asked of a person."""
    running: list[RunningCall]
    """The calls that have not been answered yet."""
    control: Controller
    """Who has control."""
    may_control: bool
    """False for a share that only lets its holder watch."""
    tabs: list[TabSummary]
    popup_tab_id: TabId | None = None
    snapshot: str | None = None
    messages: list[ConsoleMessage] | None = None
    requests: list[NetworkRequest] | None = None


class ActReply(Reply):
    success: bool
    session_id: str
    tab_id: TabId
    document_id: str
    """Changes whenever the tab loads a new document."""
    url: str
    title: str
    http_status: int | None = None
    """That of the page which this call loaded, if it loaded one. An error page, such as a 404, is still a success."""
    snapshot: str
    """What a person could see and use, in reading order."""
    snapshot_id: str | None = None
    """Pass it as `since` to get a diff against this snapshot."""
    diff: bool
    """Whether `snapshot` holds only the changes."""
    snapshot_note: str | None = None
    """Says so when `snapshot` is not of the kind or the scope that was asked for."""
    element_count: int
    """Interactive elements on the whole page."""
    truncated: bool
    """Whether part of the page was left out."""
    next_offset: int | None = None
    """The `offset` at which the snapshot goes on."""
    settled: bool
    """True only when `pending` is empty."""
    pending: list[str] = []
    """The work that this call or an earlier one began, and that is still owed."""
    dialog: Dialog | None = None
    screenshot_path: str | None = None
    """The URL path of a PNG of the viewport."""
    screenshot_reminder: str | None = None
    results: list[CommandResult]
    """One for each command that was tried."""
    stopped_at: int | None = None
    """The number, from 0, of the command at which the batch stopped."""
    note: str | None = None
    """Why the picture that was asked for is missing."""
    events: list[Event]
    """What else happened since the last reply."""


class AskHumanReply(Reply):
    success: bool
    session_id: str
    tab_id: TabId
    document_id: str
    """Changes whenever the tab loads a new document."""
    url: str
    title: str
    http_status: int | None = None
    """That of the page which this call loaded, if it loaded one. An error page, such as a 404, is still a success."""
    snapshot: str
    """What a person could see and use, in reading order."""
    snapshot_id: str | None = None
    """Pass it as `since` to get a diff against this snapshot."""
    diff: bool
    """Whether `snapshot` holds only the changes."""
    snapshot_note: str | None = None
    """Says so when `snapshot` is not of the kind or the scope that was asked for."""
    element_count: int
    """Interactive elements on the whole page."""
    truncated: bool
    """Whether part of the page was left out."""
    next_offset: int | None = None
    """The `offset` at which the snapshot goes on."""
    settled: bool
    """True only when `pending` is empty."""
    pending: list[str] = []
    """The work that this call or an earlier one began, and that is still owed."""
    dialog: Dialog | None = None
    status: HelpStatus
    note: str | None = None
    """What the person wrote on handing back."""
    page_url: str
    """The tab's URL."""
    events: list[Event]
    """What else happened since the last reply."""


class ClickReply(Reply):
    success: bool
    session_id: str
    tab_id: TabId
    document_id: str
    """Changes whenever the tab loads a new document."""
    url: str
    title: str
    http_status: int | None = None
    """That of the page which this call loaded, if it loaded one. An error page, such as a 404, is still a success."""
    snapshot: str
    """What a person could see and use, in reading order."""
    snapshot_id: str | None = None
    """Pass it as `since` to get a diff against this snapshot."""
    diff: bool
    """Whether `snapshot` holds only the changes."""
    snapshot_note: str | None = None
    """Says so when `snapshot` is not of the kind or the scope that was asked for."""
    element_count: int
    """Interactive elements on the whole page."""
    truncated: bool
    """Whether part of the page was left out."""
    next_offset: int | None = None
    """The `offset` at which the snapshot goes on."""
    settled: bool
    """True only when `pending` is empty."""
    pending: list[str] = []
    """The work that this call or an earlier one began, and that is still owed."""
    dialog: Dialog | None = None
    target: Hit | None = None
    writes: list[Write] = Field(default=[], validate_default=True)
    """What the action sent to servers."""
    note: str | None = None
    """Says so when a field holds another form of its value, or when nothing proves that it has it."""
    events: list[Event]
    """What else happened since the last reply."""


class CloseTabReply(Reply):
    success: bool
    tabs: list[TabSummary]
    events: list[Event]
    """What else happened since the last reply."""


class Closed(Reply):
    success: bool
    session_id: str
    status: SessionStatus
    events: list[Event] = Field(default=[], validate_default=True)
    """Only when the session's profile could not be saved whole."""


class ConsoleReply(Reply):
    success: bool
    messages: list[ConsoleMessage]
    events: list[Event]
    """What else happened since the last reply."""


class DialogReply(Reply):
    success: bool
    session_id: str
    tab_id: TabId
    document_id: str
    """Changes whenever the tab loads a new document."""
    url: str
    title: str
    http_status: int | None = None
    """That of the page which this call loaded, if it loaded one. An error page, such as a 404, is still a success."""
    snapshot: str
    """What a person could see and use, in reading order."""
    snapshot_id: str | None = None
    """Pass it as `since` to get a diff against this snapshot."""
    diff: bool
    """Whether `snapshot` holds only the changes."""
    snapshot_note: str | None = None
    """Says so when `snapshot` is not of the kind or the scope that was asked for."""
    element_count: int
    """Interactive elements on the whole page."""
    truncated: bool
    """Whether part of the page was left out."""
    next_offset: int | None = None
    """The `offset` at which the snapshot goes on."""
    settled: bool
    """True only when `pending` is empty."""
    pending: list[str] = []
    """The work that this call or an earlier one began, and that is still owed."""
    dialog: Dialog | None = None
    target: Hit | None = None
    writes: list[Write] = Field(default=[], validate_default=True)
    """What the action sent to servers."""
    note: str | None = None
    """Says so when a field holds another form of its value, or when nothing proves that it has it."""
    events: list[Event]
    """What else happened since the last reply."""


class EvaluateReply(Reply):
    success: bool
    value: Any
    writes: list[Write] = Field(default=[], validate_default=True)
    """What the script sent to servers."""
    dialog: Dialog | None = None
    events: list[Event]
    """What else happened since the last reply."""


class Feed(Reply):
    success: bool
    events: list[FeedEvent]
    next_cursor: str
    """Where to go on, also when there were no events."""


class FollowLinkReply(Reply):
    success: bool
    tab_id: TabId
    document_id: str
    url: str
    title: str
    content: str | None = None
    """Markdown."""
    links: list[Link] | None = None
    """Left out of the content's later pages. `actions` and `forms` come only with the first page of anything."""
    actions: list[PageAction] | None = None
    forms: list[Form] | None = None
    regions: list[Region] | None = None
    tables: list[Table] | None = None
    note: str | None = None
    """How to get what is missing."""
    truncated: bool
    """Whether anything was left out."""
    next_offset: int | None = None
    """The `offset` at which the content, the links, the rows or the scope's text goes on."""
    receipt: Receipt
    http_status: int | None = None
    dialog: Dialog | None = None
    events: list[Event]
    """What else happened since the last reply."""


class IndexedDatabase(Reply):
    name: str
    version: int
    stores: list[ObjectStore] = Field(default=[], validate_default=True)


class NetworkReply(Reply):
    success: bool
    requests: list[NetworkRequest]
    request_headers: dict[str, str] | None = None
    """With `id`. Headers that may hold a login are left out."""
    response_headers: dict[str, str] | None = None
    request_body: str | None = None
    response_body: str | None = None
    next_offset: int | None = None
    """The `offset` at which a body goes on."""
    note: str | None = None
    """Why a body is missing."""
    events: list[Event]
    """What else happened since the last reply."""


class OriginStorage(Reply):
    origin: str
    localStorage: list[StorageItem] = Field(default=[], validate_default=True)
    indexedDB: list[IndexedDatabase] = Field(default=[], validate_default=True)


class Problem(Reply):
    """An RFC 9457 problem."""

    page: FreshPage | None = None
    successor: ElementId | None = None
    candidates: list[Candidate] | None = None
    """With `ambiguous_element`."""
    results: list[CommandResult] | None = None
    """With any error after the commands of an `act` have run."""
    value: str | None = None
    """With `value_not_kept`: what the field holds, unless that is a password or a secret."""
    writes: list[Write] = Field(default=[], validate_default=True)
    """With any error of an action that had caused some."""
    close_reason: CloseReason | None = None
    observed_url: str | None = None
    """With `transition_not_observed` and `url_changed`: where the tab is."""
    receipt: Receipt | None = None
    progress: float | None = None
    """With `browser_installing`: the part downloaded, from 0 to 1."""
    required_scope: str | None = None
    """With `forbidden`: the scope that the token lacks."""
    retry_after_s: int | None = None
    """Seconds to wait before trying again, as in the `Retry-After` header."""
    type: str
    """Always `about:blank`; `error` tells problems apart."""
    title: str
    status: int
    detail: str
    """The cause and the next step."""
    success: bool
    error: ErrorCode
    effect: Effect


class StorageStateReply(Reply):
    success: bool
    cookies: list[Cookie] = Field(default=[], validate_default=True)
    origins: list[OriginStorage] = Field(default=[], validate_default=True)
    events: list[Event]
    """What else happened since the last reply."""
