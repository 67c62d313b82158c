# Written by generate.py from openapi/openapi.json. Do not edit.


from __future__ import annotations

from datetime import datetime
from typing import Any, Literal, TypeAlias, TypedDict

from typing_extensions import NotRequired

ActionName: TypeAlias = Literal[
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
]


Activity: TypeAlias = Literal["active", "resting", "parked"]
"""An open session draws its pages while it is active, and not while it is resting. A parked one has no browser."""


Button: TypeAlias = Literal["left", "right", "middle"]


ClickKind: TypeAlias = Literal["any", "link", "action"]


class CloseTabOptions(TypedDict):
    timeout_ms: NotRequired[int]
    """Default 5000 for an element, 10000 for a page."""


ColorScheme: TypeAlias = Literal["light", "dark", "no-preference"]


ConsoleLevel: TypeAlias = Literal["debug", "log", "info", "warning", "error"]


Coordinates: TypeAlias = list[float]


class DropTarget(TypedDict):
    element: NotRequired[str]
    selector: NotRequired[str]
    within: NotRequired[str]
    position: NotRequired[list[int]]
    expect: NotRequired[dict[str, Any]]


FetchFormat: TypeAlias = Literal["markdown", "html", "links", "screenshot", "pdf"]


class Geolocation(TypedDict):
    latitude: float
    longitude: float
    accuracy: NotRequired[float]
    """In metres. Default 0."""


class HandBackOptions(TypedDict):
    note: NotRequired[str]
    """For the agent."""
    timeout_ms: NotRequired[int]
    """Default 5000 for an element, 10000 for a page."""


HistoryStep: TypeAlias = Literal["back", "forward", "reload"]


class HttpCredentials(TypedDict):
    origin: NotRequired[str]
    """Default: that of url."""
    username: str
    password: str


ImageFormat: TypeAlias = Literal["png", "jpeg", "webp"]


class InlineFile(TypedDict):
    name: str
    data: str
    """In base64."""


Modifier: TypeAlias = Literal["Alt", "Control", "Meta", "Shift"]


class NavigationSource(TypedDict):
    """Where a tab was before it followed a link."""

    url: str
    document_id: str


class ObjectStoreIndex(TypedDict):
    name: str
    keyPath: NotRequired[str | None]
    keyPathArray: NotRequired[list[str] | None]
    multiEntry: NotRequired[bool]
    unique: NotRequired[bool]


class ObjectStoreRecord(TypedDict):
    """A key or value that is plain JSON stands as it is, and any other is encoded."""

    key: NotRequired[Any]
    keyEncoded: NotRequired[Any]
    value: NotRequired[Any]
    valueEncoded: NotRequired[Any]


OneOrMany: TypeAlias = str | list[str]


PagePart: TypeAlias = str


PaperFormat: TypeAlias = Literal["a3", "a4", "a5", "letter", "legal", "tabloid"]


Permission: TypeAlias = Literal[
    "geolocation",
    "notifications",
    "camera",
    "microphone",
    "clipboard-read",
    "clipboard-write",
    "midi",
    "midi-sysex",
    "background-sync",
    "accelerometer",
    "gyroscope",
    "magnetometer",
    "ambient-light-sensor",
    "payment-handler",
    "storage-access",
    "local-fonts",
    "screen-wake-lock",
]


class Proxy(TypedDict):
    server: str
    """Such as http://proxy.example:3128."""
    username: NotRequired[str]
    password: NotRequired[str]


class ReadFileOptions(TypedDict):
    offset: NotRequired[int]
    """A next_offset."""
    max_chars: NotRequired[int]
    """Default 20000."""
    page: NotRequired[int]
    """Only this page of a PDF, with its picture."""
    timeout_ms: NotRequired[int]
    """Default 5000 for an element, 10000 for a page."""


ReadMode: TypeAlias = Literal["page", "regions", "tables"]


RecordMode: TypeAlias = Literal["steps", "full"]


RequestId: TypeAlias = str


ResourceKind: TypeAlias = Literal["image", "media", "font"]


SameSite: TypeAlias = Literal["Strict", "Lax", "None"]


class SelectTabOptions(TypedDict):
    timeout_ms: NotRequired[int]
    """Default 5000 for an element, 10000 for a page."""


SessionStatus: TypeAlias = Literal["open", "closed"]


SnapshotMode: TypeAlias = Literal["full", "diff", "folded", "none"]


class StorageItem(TypedDict):
    name: str
    value: str


TabId: TypeAlias = str


class TakeControlOptions(TypedDict):
    timeout_ms: NotRequired[int]
    """Default 5000 for an element, 10000 for a page."""


TokenScope: TypeAlias = Literal[
    "internal",
    "evaluate",
    "storage",
    "network",
    "cdp",
    "secrets",
    "approve",
    "webhooks",
    "admin",
]
"""A permission beyond driving one's own sessions."""


class TypeOptions(TypedDict):
    within: NotRequired[str]
    """An id, or a text of the row, card, section or dialog to look in."""
    secret: NotRequired[str]
    """In place of text: a secret's field, such as shop.password or shop.totp."""
    press_enter: NotRequired[bool]
    clear_first: NotRequired[bool]
    """Default true; false appends."""
    tab_id: NotRequired[TabId]
    """Default: the active tab."""
    timeout_ms: NotRequired[int]
    """Default 5000 for an element, 10000 for a page."""
    settle_ms: NotRequired[int]
    """Longest wait for the page to finish. Default 2000."""
    max_chars: NotRequired[int]
    """Default 20000."""
    snapshot_mode: NotRequired[SnapshotMode]
    """folded leaves out what you have read, and diff gives only changes."""
    since: NotRequired[str]
    """The snapshot_id to diff against."""
    boxes: NotRequired[bool]
    """Give each id box=x,y,w,h in the viewport, and list shapes with their colors."""
    scope: NotRequired[PagePart]
    """Only this part: main, dialog or an id."""


Visibility: TypeAlias = Literal["visible", "hidden"]


class WatchOptions(TypedDict):
    include_snapshot: NotRequired[bool]
    """Add the snapshot that a model would get. Not for a share."""
    include_logs: NotRequired[bool]
    """Add the latest 200 console messages and requests. Not for a share."""
    tab_id: NotRequired[TabId]
    """Default: the active tab."""
    timeout_ms: NotRequired[int]
    """Default 5000 for an element, 10000 for a page."""


WriteMode: TypeAlias = Literal["allow", "ask", "deny"]
"""What becomes of a write that is not listed. From the loosest to the strictest."""


class ActOptions(TypedDict):
    variables: NotRequired[dict[str, str]]
    """Texts for each `{{name}}` in the commands."""
    continue_on_error: NotRequired[bool]
    include_screenshot: NotRequired[bool]
    """Add a picture afterwards."""
    tab_id: NotRequired[TabId]
    """Default: the active tab."""
    timeout_ms: NotRequired[int]
    """Default 5000 for an element, 10000 for a page."""
    settle_ms: NotRequired[int]
    """Longest wait for the page to finish. Default 2000."""
    max_chars: NotRequired[int]
    """Default 20000."""
    snapshot_mode: NotRequired[SnapshotMode]
    """folded leaves out what you have read, and diff gives only changes."""
    since: NotRequired[str]
    """The snapshot_id to diff against."""
    boxes: NotRequired[bool]
    """Give each id box=x,y,w,h in the viewport, and list shapes with their colors."""
    scope: NotRequired[PagePart]
    """Only this part: main, dialog or an id."""


class AskHumanOptions(TypedDict):
    wait_ms: NotRequired[int]
    """How long to wait for them. Default 0."""
    tab_id: NotRequired[TabId]
    """Default: the active tab."""
    timeout_ms: NotRequired[int]
    """Default 5000 for an element, 10000 for a page."""
    settle_ms: NotRequired[int]
    """Longest wait for the page to finish. Default 2000."""
    max_chars: NotRequired[int]
    """Default 20000."""
    snapshot_mode: NotRequired[SnapshotMode]
    """folded leaves out what you have read, and diff gives only changes."""
    since: NotRequired[str]
    """The snapshot_id to diff against."""
    boxes: NotRequired[bool]
    """Give each id box=x,y,w,h in the viewport, and list shapes with their colors."""
    scope: NotRequired[PagePart]
    """Only this part: main, dialog or an id."""


class ClickOptions(TypedDict):
    within: NotRequired[str]
    """An id, or a text of the row, card, section or dialog to look in."""
    kind: NotRequired[ClickKind]
    """Match only links, or only other controls."""
    tab_id: NotRequired[TabId]
    """Default: the active tab."""
    timeout_ms: NotRequired[int]
    """Default 5000 for an element, 10000 for a page."""
    settle_ms: NotRequired[int]
    """Longest wait for the page to finish. Default 2000."""
    max_chars: NotRequired[int]
    """Default 20000."""
    snapshot_mode: NotRequired[SnapshotMode]
    """folded leaves out what you have read, and diff gives only changes."""
    since: NotRequired[str]
    """The snapshot_id to diff against."""
    boxes: NotRequired[bool]
    """Give each id box=x,y,w,h in the viewport, and list shapes with their colors."""
    scope: NotRequired[PagePart]
    """Only this part: main, dialog or an id."""


class Command(TypedDict):
    action: ActionName
    ref: NotRequired[str]
    """An id such as el_3."""
    selector: NotRequired[str]
    """CSS."""
    element: NotRequired[str]
    """An id or visible text."""
    text: NotRequired[str]
    """The target's visible text, or what to find. Not text to type."""
    regex: NotRequired[str]
    """find."""
    within: NotRequired[str]
    """An id, or a text of the target's row, card, section or dialog."""
    exact: NotRequired[bool]
    """Match whole texts only."""
    position: NotRequired[list[int]]
    """With exact: [which, of how many], from 1."""
    expect: NotRequired[dict[str, Any]]
    optional: NotRequired[bool]
    """Skip if the target is missing."""
    onto: NotRequired[DropTarget]
    """drag: an exact target to drop on."""
    tab: NotRequired[TabId]
    """select_tab, close_tab."""
    at: NotRequired[Coordinates]
    """click, hover, scroll, drag: [x, y] in the viewport or the target."""
    value: NotRequired[OneOrMany]
    """fill, type, dialog, stop: the text. select: options' labels or values."""
    secret: NotRequired[str]
    """fill: such as shop.password."""
    key: NotRequired[str]
    """keypress: such as Enter or Control+a."""
    checked: NotRequired[bool]
    """check: default true."""
    button: NotRequired[Button]
    """click."""
    count: NotRequired[int]
    """click: 2 is a double click."""
    hold_ms: NotRequired[int]
    """click, keypress."""
    modifiers: NotRequired[list[Modifier]]
    """click, drag, scroll with at."""
    target: NotRequired[str]
    """drag: the id or selector to drop on."""
    to: NotRequired[Coordinates]
    """drag: [x, y] in the viewport."""
    path: NotRequired[list[Coordinates]]
    """drag: viewport points to pass through."""
    offset_x: NotRequired[float]
    """drag: pixels."""
    offset_y: NotRequired[float]
    x: NotRequired[float]
    """scroll: pixels to the right."""
    y: NotRequired[float]
    """scroll: pixels down."""
    file_ids: NotRequired[list[str]]
    """upload."""
    url: NotRequired[str]
    """navigate, open_tab."""
    history: NotRequired[HistoryStep]
    """navigate."""
    accept: NotRequired[bool]
    """dialog."""
    state: NotRequired[Visibility]
    """waitfor: default visible."""
    ms: NotRequired[int]
    """wait."""
    timeout_ms: NotRequired[int]


class ConsoleOptions(TypedDict):
    levels: NotRequired[list[ConsoleLevel]]
    """Default: all."""
    limit: NotRequired[int]
    """Default 100."""
    tab_id: NotRequired[TabId]
    """Default: the active tab."""
    timeout_ms: NotRequired[int]
    """Default 5000 for an element, 10000 for a page."""


class Cookie(TypedDict):
    name: str
    value: str
    domain: str
    """With a leading dot, it covers subdomains."""
    path: NotRequired[str]
    expires: NotRequired[float]
    """Seconds since 1970, or -1 for a session cookie."""
    httpOnly: NotRequired[bool]
    secure: NotRequired[bool]
    sameSite: NotRequired[SameSite]
    partitionKey: NotRequired[str | None]
    _crHasCrossSiteAncestor: NotRequired[bool | None]


class DialogOptions(TypedDict):
    text: NotRequired[str]
    """The answer to a prompt."""
    tab_id: NotRequired[TabId]
    """Default: the active tab."""
    timeout_ms: NotRequired[int]
    """Default 5000 for an element, 10000 for a page."""
    settle_ms: NotRequired[int]
    """Longest wait for the page to finish. Default 2000."""
    max_chars: NotRequired[int]
    """Default 20000."""
    snapshot_mode: NotRequired[SnapshotMode]
    """folded leaves out what you have read, and diff gives only changes."""
    since: NotRequired[str]
    """The snapshot_id to diff against."""
    boxes: NotRequired[bool]
    """Give each id box=x,y,w,h in the viewport, and list shapes with their colors."""
    scope: NotRequired[PagePart]
    """Only this part: main, dialog or an id."""


class EvaluateOptions(TypedDict):
    tab_id: NotRequired[TabId]
    """Default: the active tab."""
    timeout_ms: NotRequired[int]
    """Default 5000 for an element, 10000 for a page."""
    settle_ms: NotRequired[int]
    """Longest wait for the page to finish. Default 2000."""


class FindOptions(TypedDict):
    regex: NotRequired[str]
    """In place of text."""
    scope: NotRequired[PagePart]
    """Only this part: main, dialog or an id."""
    limit: NotRequired[int]
    """Default 20."""
    scroll: NotRequired[bool]
    """Scroll long lists until a row matches, for up to 90 s."""
    tab_id: NotRequired[TabId]
    """Default: the active tab."""
    timeout_ms: NotRequired[int]
    """Default 5000 for an element, 10000 for a page."""


class FollowLinkOptions(TypedDict):
    read: NotRequired[ReadMode]
    """Then read the destination."""
    tab_id: NotRequired[TabId]
    """Default: the active tab."""
    timeout_ms: NotRequired[int]
    """Default 5000 for an element, 10000 for a page."""
    settle_ms: NotRequired[int]
    """Longest wait for the page to finish. Default 2000."""


class InputOptions(TypedDict):
    x: NotRequired[float]
    y: NotRequired[float]
    to_x: NotRequired[float]
    """With to_y, makes a click a drag."""
    to_y: NotRequired[float]
    button: NotRequired[Button]
    count: NotRequired[int]
    """Which click of a series this is: a double click is two calls, with 1 and then 2."""
    hold_ms: NotRequired[int]
    """How long a click keeps the button down, before it drags or lets go."""
    modifiers: NotRequired[list[Modifier]]
    delta_x: NotRequired[float]
    delta_y: NotRequired[float]
    key: NotRequired[str]
    """Such as Enter or Control+a."""
    text: NotRequired[str]
    """text: what to type. choose: a date or a colour. dialog: a prompt's answer."""
    option: NotRequired[int]
    """choose: which of the picker's options, from 0. With neither this nor text, the picker closes."""
    files: NotRequired[list[InlineFile]]
    """files: for the open file chooser. An empty list closes it."""
    accept: NotRequired[bool]
    """dialog."""
    username: NotRequired[str]
    """login."""
    password: NotRequired[str]
    """login."""
    history: NotRequired[HistoryStep]
    """history."""
    document_id: NotRequired[str]
    """The page that the person saw. If the tab shows another by now, nothing is sent."""
    tab_id: NotRequired[TabId]
    """Default: the active tab."""
    timeout_ms: NotRequired[int]
    """Default 5000 for an element, 10000 for a page."""
    settle_ms: NotRequired[int]
    """Longest wait for the page to finish. Default 2000."""


class ListTabsOptions(TypedDict):
    tab_id: NotRequired[TabId]
    """Default: the active tab."""
    timeout_ms: NotRequired[int]
    """Default 5000 for an element, 10000 for a page."""


class NavigateOptions(TypedDict):
    history: NotRequired[HistoryStep]
    """Instead of url."""
    tab_id: NotRequired[TabId]
    """Default: the active tab."""
    timeout_ms: NotRequired[int]
    """Default 5000 for an element, 10000 for a page."""
    settle_ms: NotRequired[int]
    """Longest wait for the page to finish. Default 2000."""
    max_chars: NotRequired[int]
    """Default 20000."""
    snapshot_mode: NotRequired[SnapshotMode]
    """folded leaves out what you have read, and diff gives only changes."""
    since: NotRequired[str]
    """The snapshot_id to diff against."""
    boxes: NotRequired[bool]
    """Give each id box=x,y,w,h in the viewport, and list shapes with their colors."""
    scope: NotRequired[PagePart]
    """Only this part: main, dialog or an id."""


class NetworkOptions(TypedDict):
    url_contains: NotRequired[str]
    limit: NotRequired[int]
    """Default 100."""
    id: NotRequired[RequestId]
    """Its bodies. Needs a scope."""
    offset: NotRequired[int]
    max_chars: NotRequired[int]
    tab_id: NotRequired[TabId]
    """Default: the active tab."""
    timeout_ms: NotRequired[int]
    """Default 5000 for an element, 10000 for a page."""


class ObjectStore(TypedDict):
    name: str
    records: NotRequired[list[ObjectStoreRecord]]
    indexes: NotRequired[list[ObjectStoreIndex]]
    autoIncrement: NotRequired[bool]
    keyPath: NotRequired[str | None]
    keyPathArray: NotRequired[list[str] | None]


class OpenTabOptions(TypedDict):
    tab_id: NotRequired[TabId]
    """Default: the active tab."""
    timeout_ms: NotRequired[int]
    """Default 5000 for an element, 10000 for a page."""
    settle_ms: NotRequired[int]
    """Longest wait for the page to finish. Default 2000."""
    max_chars: NotRequired[int]
    """Default 20000."""
    snapshot_mode: NotRequired[SnapshotMode]
    """folded leaves out what you have read, and diff gives only changes."""
    since: NotRequired[str]
    """The snapshot_id to diff against."""
    boxes: NotRequired[bool]
    """Give each id box=x,y,w,h in the viewport, and list shapes with their colors."""
    scope: NotRequired[PagePart]
    """Only this part: main, dialog or an id."""


class PdfOptions(TypedDict):
    format: NotRequired[PaperFormat]
    """Default a4."""
    landscape: NotRequired[bool]
    print_background: NotRequired[bool]
    """Default true."""
    scale: NotRequired[float]
    margin_mm: NotRequired[float]
    """Default 10."""
    page_ranges: NotRequired[str]
    """Such as 1-3,5."""
    tab_id: NotRequired[TabId]
    """Default: the active tab."""
    timeout_ms: NotRequired[int]
    """Default 5000 for an element, 10000 for a page."""


class ReadOptions(TypedDict):
    mode: NotRequired[ReadMode]
    """Default page."""
    include_content: NotRequired[bool]
    """Add the content as Markdown."""
    main_content: NotRequired[bool]
    """Only the article, as Markdown."""
    scope: NotRequired[PagePart]
    """Only this part: main, dialog or an id."""
    max_chars: NotRequired[int]
    """Of content, regions or rows (20000), else of links (all)."""
    offset: NotRequired[int]
    """A next_offset."""
    limit: NotRequired[int]
    """Rows of each table."""
    scroll: NotRequired[bool]
    """Gather the rows that a grid has not drawn."""
    expected_url: NotRequired[str]
    """Fail unless the tab is at this URL."""
    navigation_source: NotRequired[NavigationSource]
    """From a follow_link receipt. Fail unless the tab has moved on."""
    tab_id: NotRequired[TabId]
    """Default: the active tab."""
    timeout_ms: NotRequired[int]
    """Default 5000 for an element, 10000 for a page."""


class ScreenshotOptions(TypedDict):
    full_page: NotRequired[bool]
    element: NotRequired[str]
    """An id or visible text."""
    region: NotRequired[list[float]]
    """[left, top, right, bottom] of the viewport, to enlarge."""
    annotate: NotRequired[bool]
    """Draw the el_* ids on it."""
    format: NotRequired[ImageFormat]
    inline: NotRequired[bool]
    """Also return it as base64."""
    tab_id: NotRequired[TabId]
    """Default: the active tab."""
    timeout_ms: NotRequired[int]
    """Default 5000 for an element, 10000 for a page."""


class SessionFilters(TypedDict):
    status: NotRequired[SessionStatus]
    activity: NotRequired[Activity]
    thread_id: NotRequired[str]
    bot_id: NotRequired[str]
    needs_human: NotRequired[bool]
    """Whether its agent is waiting for a person."""
    failed: NotRequired[bool]
    """Whether it has `failed_steps`."""
    from_: NotRequired[datetime | str]
    """Only those opened at this time or later."""
    to: NotRequired[datetime | str]
    """Only those opened before this time."""
    limit: NotRequired[int]
    """Default 100."""
    cursor: NotRequired[str]
    """An earlier reply's `next_cursor`."""


class SnapshotOptions(TypedDict):
    offset: NotRequired[int]
    """A next_offset, or 0 for the top."""
    interactive_only: NotRequired[bool]
    """Leave out plain text."""
    include_screenshot: NotRequired[bool]
    include_refs: NotRequired[bool]
    """Default true."""
    tab_id: NotRequired[TabId]
    """Default: the active tab."""
    timeout_ms: NotRequired[int]
    """Default 5000 for an element, 10000 for a page."""
    settle_ms: NotRequired[int]
    """Longest wait for the page to finish. Default 2000."""
    max_chars: NotRequired[int]
    """Default 20000."""
    snapshot_mode: NotRequired[SnapshotMode]
    """folded leaves out what you have read, and diff gives only changes."""
    since: NotRequired[str]
    """The snapshot_id to diff against."""
    boxes: NotRequired[bool]
    """Give each id box=x,y,w,h in the viewport, and list shapes with their colors."""
    scope: NotRequired[PagePart]
    """Only this part: main, dialog or an id."""


class StorageStateOptions(TypedDict):
    tab_id: NotRequired[TabId]
    """Default: the active tab."""
    timeout_ms: NotRequired[int]
    """Default 5000 for an element, 10000 for a page."""


class TokenOptions(TypedDict):
    ttl_s: NotRequired[int | None]
    """Default 3600. Its sessions end with it."""
    label: NotRequired[str | None]
    """Its sessions carry it, for billing."""
    scopes: NotRequired[list[TokenScope] | None]
    """Only ones that the caller has, and never approve, secrets, webhooks or admin. Default none."""
    allowed_domains: NotRequired[list[str] | None]
    """The only hosts that its sessions may reach. Default any."""
    profiles: NotRequired[list[str] | None]
    """The saved logins that it may use. Default none. An only one is used unasked."""
    secrets: NotRequired[list[str] | None]
    """The stored secrets that it may type. Default none. Its sessions get them unasked."""
    writes: NotRequired[WriteMode | None]
    allowed_writes: NotRequired[list[str] | None]
    """With deny or ask: the writes that always pass, as in an open."""
    tools: NotRequired[list[str] | None]
    """The tools that it may call beside open and close, such as snapshot or browser_snapshot. Default all of a model's."""
    max_sessions: NotRequired[int | None]
    """Its sessions that may be open at once, parked ones included."""
    max_calls: NotRequired[int | None]
    """Its opens, tool calls, parkings and uploads in all."""
    session_id: NotRequired[str | None]
    """An open session. The token is then for that one alone, and opens none."""


class IndexedDatabase(TypedDict):
    name: str
    version: int
    stores: NotRequired[list[ObjectStore]]


class OriginStorage(TypedDict):
    origin: str
    localStorage: NotRequired[list[StorageItem]]
    indexedDB: NotRequired[list[IndexedDatabase]]


class StorageState(TypedDict):
    """Cookies, local storage and IndexedDB, as Playwright's storageState writes them."""

    cookies: NotRequired[list[Cookie]]
    origins: NotRequired[list[OriginStorage]]


class FetchOptions(TypedDict):
    follow_redraws: NotRequired[bool]
    """When the page draws an element anew, its id goes on working."""
    viewport_width: NotRequired[int]
    """Default 1280."""
    viewport_height: NotRequired[int]
    """Default 720."""
    thread_id: NotRequired[str]
    """A label to list sessions by."""
    bot_id: NotRequired[str]
    """A label to list sessions by."""
    browser_id: NotRequired[str]
    """One of the listed browsers."""
    profile: NotRequired[str]
    """A saved login to load and save back. Made on first use."""
    secrets: NotRequired[list[str]]
    """Names of stored secrets that it may type."""
    storage_state: NotRequired[StorageState]
    """Cookies, local storage and IndexedDB, as Playwright's storageState writes them."""
    allowed_domains: NotRequired[list[str]]
    """The only hosts that it may reach."""
    writes: NotRequired[WriteMode]
    """deny: read-only. ask: a person approves each write. Default allow."""
    allowed_writes: NotRequired[list[str]]
    """Writes that always pass, such as "POST https://shop.example/login" and "* https://shop.example/search/*"."""
    record: NotRequired[RecordMode]
    """full also keeps typed text, snapshots and pictures on the timeline. Default steps."""
    locale: NotRequired[str]
    """Such as de-DE."""
    timezone: NotRequired[str]
    """Such as Europe/Berlin."""
    user_agent: NotRequired[str]
    device_scale_factor: NotRequired[float]
    """Device pixels to a CSS pixel. Default 1. Pictures stay in CSS pixels."""
    is_mobile: NotRequired[bool]
    """Lay pages out as a phone does."""
    has_touch: NotRequired[bool]
    color_scheme: NotRequired[ColorScheme]
    geolocation: NotRequired[Geolocation]
    """Where pages find the device to be. It grants the permission `geolocation`."""
    permissions: NotRequired[list[Permission]]
    """Granted to every site. All others are then denied."""
    block: NotRequired[list[ResourceKind]]
    """Kinds of files that pages do not load."""
    proxy: NotRequired[Proxy]
    """An HTTP proxy for all of the session's traffic, but that to the local service."""
    http_credentials: NotRequired[HttpCredentials]
    """Answers one origin's requests for HTTP authentication."""
    headers: NotRequired[dict[str, dict[str, str]]]
    """For each origin, the headers to add to its requests: {"https://api.example": {"X-Key": "..."}}."""
    timeout_ms: NotRequired[int]
    """Default 5000 for an element, 10000 for a page."""
    settle_ms: NotRequired[int]
    """Longest wait for the page to finish. Default 2000."""
    scope: NotRequired[PagePart]
    """Only this part: main, dialog or an id."""
    formats: NotRequired[list[FetchFormat]]
    """Default markdown."""
    main_content: NotRequired[bool]
    """Only the article."""
    page: NotRequired[int]
    """Only this page of a PDF, with its picture."""
    offset: NotRequired[int]
    """A next_offset."""
    max_chars: NotRequired[int]
    """Default 20000."""


class OpenSessionOptions(TypedDict):
    follow_redraws: NotRequired[bool]
    """When the page draws an element anew, its id goes on working."""
    viewport_width: NotRequired[int]
    """Default 1280."""
    viewport_height: NotRequired[int]
    """Default 720."""
    thread_id: NotRequired[str]
    """A label to list sessions by."""
    bot_id: NotRequired[str]
    """A label to list sessions by."""
    browser_id: NotRequired[str]
    """One of the listed browsers."""
    profile: NotRequired[str]
    """A saved login to load and save back. Made on first use."""
    secrets: NotRequired[list[str]]
    """Names of stored secrets that it may type."""
    storage_state: NotRequired[StorageState]
    """Cookies, local storage and IndexedDB, as Playwright's storageState writes them."""
    allowed_domains: NotRequired[list[str]]
    """The only hosts that it may reach."""
    writes: NotRequired[WriteMode]
    """deny: read-only. ask: a person approves each write. Default allow."""
    allowed_writes: NotRequired[list[str]]
    """Writes that always pass, such as "POST https://shop.example/login" and "* https://shop.example/search/*"."""
    approval_timeout_s: NotRequired[int]
    """How long a write waits for approval. Default 600."""
    idle_timeout_s: NotRequired[int]
    """Default 900."""
    lifetime_s: NotRequired[int]
    """The longest that it lives. Default a day, or as long as allowed if idle_timeout_s is longer."""
    rest_after_ms: NotRequired[int]
    """So long after a call, its pages stop being drawn until the next. Default 30; 0 never."""
    park_after_s: NotRequired[int]
    """So long after a call, it is parked: it gives up its browser until the next. Default never."""
    record: NotRequired[RecordMode]
    """full also keeps typed text, snapshots and pictures on the timeline. Default steps."""
    throttle_ms: NotRequired[int]
    """Least time between actions."""
    locale: NotRequired[str]
    """Such as de-DE."""
    timezone: NotRequired[str]
    """Such as Europe/Berlin."""
    user_agent: NotRequired[str]
    device_scale_factor: NotRequired[float]
    """Device pixels to a CSS pixel. Default 1. Pictures stay in CSS pixels."""
    is_mobile: NotRequired[bool]
    """Lay pages out as a phone does."""
    has_touch: NotRequired[bool]
    color_scheme: NotRequired[ColorScheme]
    geolocation: NotRequired[Geolocation]
    """Where pages find the device to be. It grants the permission `geolocation`."""
    permissions: NotRequired[list[Permission]]
    """Granted to every site. All others are then denied."""
    block: NotRequired[list[ResourceKind]]
    """Kinds of files that pages do not load."""
    proxy: NotRequired[Proxy]
    """An HTTP proxy for all of the session's traffic, but that to the local service."""
    http_credentials: NotRequired[HttpCredentials]
    """Answers one origin's requests for HTTP authentication."""
    headers: NotRequired[dict[str, dict[str, str]]]
    """For each origin, the headers to add to its requests: {"https://api.example": {"X-Key": "..."}}."""
    cdp: NotRequired[bool]
    """Return a cdp_url for Playwright or Puppeteer. Needs the cdp scope. url may then be about:blank."""
    timeout_ms: NotRequired[int]
    """Default 5000 for an element, 10000 for a page."""
    settle_ms: NotRequired[int]
    """Longest wait for the page to finish. Default 2000."""
    max_chars: NotRequired[int]
    """Default 20000."""
    snapshot_mode: NotRequired[SnapshotMode]
    """folded leaves out what you have read, and diff gives only changes."""
    since: NotRequired[str]
    """The snapshot_id to diff against."""
    boxes: NotRequired[bool]
    """Give each id box=x,y,w,h in the viewport, and list shapes with their colors."""
    scope: NotRequired[PagePart]
    """Only this part: main, dialog or an id."""
