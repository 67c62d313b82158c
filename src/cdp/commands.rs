//! The calls that tabyard makes. They are headless_chrome's types where those fit. The rest are declared here with
//! only the fields in use, because the generated ones are wrong, closed against newer browsers, or mostly optional.

use std::sync::Arc;

use headless_chrome::protocol::cdp::types::Method;
pub use headless_chrome::protocol::cdp::{
    Browser::CancelDownload,
    DOM::SetFileInputFiles,
    DOMStorage::Enable as EnableStorage,
    Emulation::{SetFocusEmulationEnabled, SetLocaleOverride, SetTimezoneOverride},
    Fetch::Disable as DisableFetch,
    IO::Close as CloseStream,
    Input::{InsertText, SetInterceptDrags},
    Page::{
        Enable as EnablePage, HandleJavaScriptDialog, NavigateToHistoryEntry, ResetNavigationHistory,
        SetInterceptFileChooserDialog, StopLoading,
    },
    Runtime::{Enable as EnableRuntime, ReleaseObjectGroup, RunIfWaitingForDebugger, TerminateExecution},
    Target::{CloseTarget, CreateBrowserContext, DisposeBrowserContext},
};
use serde::{Deserialize, Serialize, de::IgnoredAny};
use serde_json::{
    Value,
    value::{RawValue, to_raw_value},
};

macro_rules! commands {
    ($($method:literal $name:ident { $($(#[$attribute:meta])* $field:ident: $type:ty),* $(,)? } -> $reply:ty;)*) => {$(
        #[derive(Debug, Default, Serialize)]
        #[serde(rename_all = "camelCase")]
        pub struct $name { $($(#[$attribute])* pub $field: $type),* }

        impl Method for $name {
            const NAME: &'static str = $method;
            type ReturnObject = $reply;
        }
    )*};
}

/// Declares structs that the browser fills.
macro_rules! received {
    ($($name:ident { $($(#[$attribute:meta])* $field:ident: $type:ty),* $(,)? })*) => {$(
        #[derive(Clone, Debug, serde::Deserialize)]
        #[serde(rename_all = "camelCase")]
        pub struct $name { $($(#[$attribute])* pub $field: $type),* }
    )*};
}
pub(super) use received;

commands! {
    "Browser.getVersion" GetVersion {} -> Version;
    "Browser.setDownloadBehavior" SetDownloadBehavior {
        behavior: &'static str, browser_context_id: String, download_path: String, events_enabled: bool,
    } -> IgnoredAny;
    "Browser.getWindowForTarget" GetWindow {} -> Window;
    "Browser.setWindowBounds" MoveWindow { window_id: i64, bounds: Corner } -> IgnoredAny;
    "Browser.setWindowBounds" SetWindowState { window_id: i64, bounds: WindowState } -> IgnoredAny;
    "Page.bringToFront" BringToFront {} -> IgnoredAny;
    "Fetch.failRequest" FailRequest { request_id: String, error_reason: &'static str } -> IgnoredAny;
    "Fetch.getResponseBody" GetHeldResponseBody { request_id: String } -> IgnoredAny;
    "SystemInfo.getProcessInfo" GetProcessInfo {} -> Processes;
    "Target.createTarget" CreateTarget {
        url: &'static str, browser_context_id: String, new_window: bool, #[serde(flatten)] corner: Corner,
    } -> CreatedTarget;
    "Target.setAutoAttach" SetAutoAttach {
        auto_attach: bool, wait_for_debugger_on_start: bool, flatten: bool, filter: Vec<TargetFilter>,
    } -> IgnoredAny;
    "Target.createTarget" CreateHiddenTarget {
        url: &'static str, browser_context_id: String, hidden: bool,
    } -> CreatedTarget;
    "Target.attachToTarget" AttachToTarget { target_id: String, flatten: bool } -> AttachedTarget;
    "Network.setBypassServiceWorker" BypassServiceWorker { bypass: bool } -> IgnoredAny;
    "DOMStorage.getDOMStorageItems" GetStorageItems { storage_id: StorageArea } -> StorageEntries;
    "Storage.trackIndexedDBForStorageKey" TrackDatabases { storage_key: String } -> IgnoredAny;
    "Storage.getCookies" GetCookies { browser_context_id: String } -> Cookies;
    "Storage.setCookies" SetCookies { browser_context_id: String, cookies: Vec<Cookie> } -> IgnoredAny;
    "Network.enable" EnableNetwork {
        max_total_buffer_size: u32, max_resource_buffer_size: u32, max_post_data_size: u32,
    } -> IgnoredAny;
    "Network.getRequestPostData" GetRequestBody { request_id: String } -> RequestBody;
    "Network.getResponseBody" GetResponseBody { request_id: String } -> ResponseBody;
    "Fetch.enable" EnableFetch { patterns: Vec<UrlPattern>, handle_auth_requests: bool } -> IgnoredAny;
    "Fetch.continueRequest" ResumeRequest { request_id: String } -> IgnoredAny;
    "Fetch.continueWithAuth" ContinueWithAuth {
        request_id: String, auth_challenge_response: ChallengeAnswer,
    } -> IgnoredAny;
    "Fetch.continueRequest" ContinueRequest { request_id: String, headers: Vec<Header> } -> IgnoredAny;
    "Fetch.fulfillRequest" FulfillRequest {
        request_id: String, response_code: u16, response_headers: Vec<Header>, body: String,
    } -> IgnoredAny;
    "Emulation.setDeviceMetricsOverride" SetDeviceMetrics {
        width: u32, height: u32, screen_width: u32, screen_height: u32, device_scale_factor: f64, mobile: bool,
    } -> IgnoredAny;
    "Emulation.setTouchEmulationEnabled" SetTouch { enabled: bool } -> IgnoredAny;
    "Emulation.setEmulatedMedia" SetMedia { features: Vec<MediaFeature> } -> IgnoredAny;
    "Emulation.setGeolocationOverride" SetGeolocation { latitude: f64, longitude: f64, accuracy: f64 } -> IgnoredAny;
    "Browser.grantPermissions" GrantPermissions {
        browser_context_id: String, permissions: Vec<&'static str>,
    } -> IgnoredAny;
    "Target.attachToBrowserTarget" AttachToBrowser {} -> AttachedTarget;
    "Target.detachFromTarget" DetachFromTarget { session_id: String } -> IgnoredAny;
    "Emulation.setUserAgentOverride" SetUserAgent {
        user_agent: String,
        #[serde(skip_serializing_if = "Option::is_none")] accept_language: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")] user_agent_metadata: Option<ClientHints>,
    } -> IgnoredAny;
    "Emulation.setScriptExecutionDisabled" DisableScripts { value: bool } -> IgnoredAny;
    "Page.addScriptToEvaluateOnNewDocument" AddScript {
        source: JsonText,
        #[serde(skip_serializing_if = "Option::is_none")] world_name: Option<&'static str>,
        run_immediately: bool,
    } -> IgnoredAny;
    "Page.navigate" Navigate { url: String } -> Navigated;
    "Page.crash" Crash {} -> IgnoredAny;
    "Page.reload" Reload {} -> IgnoredAny;
    "Page.getNavigationHistory" GetNavigationHistory {} -> History;
    "Page.getFrameTree" GetFrameTree {} -> IgnoredAny;
    "Page.getLayoutMetrics" GetLayoutMetrics {} -> LayoutMetrics;
    "Page.captureScreenshot" CaptureScreenshot {
        format: &'static str,
        #[serde(skip_serializing_if = "Option::is_none")] clip: Option<Clip>,
        capture_beyond_viewport: bool,
    } -> Picture;
    "Page.printToPDF" PrintToPdf {
        landscape: bool, print_background: bool, scale: f64, paper_width: f64, paper_height: f64,
        margin_top: f64, margin_bottom: f64, margin_left: f64, margin_right: f64,
        page_ranges: String, transfer_mode: &'static str,
    } -> Printed;
    "IO.read" ReadStream { handle: String, size: u32 } -> Chunk;
    "DOM.getFrameOwner" GetFrameOwner { frame_id: String } -> FrameOwner;
    "DOM.resolveNode" ResolveNode {
        backend_node_id: i64, execution_context_id: i64, object_group: &'static str,
    } -> ResolvedNode;
    "Runtime.callFunctionOn" CallFunction {
        function_declaration: String, unique_context_id: String, arguments: Vec<Argument>,
        return_by_value: bool, await_promise: bool, user_gesture: bool, object_group: &'static str,
        #[serde(skip_serializing_if = "Option::is_none")] serialization_options: Option<Value>,
    } -> Evaluated;
    "Runtime.addBinding" AddBinding { name: &'static str, execution_context_name: &'static str } -> IgnoredAny;
    "Runtime.evaluate" Evaluate {
        expression: String, unique_context_id: String, repl_mode: bool, await_promise: bool, user_gesture: bool,
        timeout: u64, object_group: &'static str,
    } -> Evaluated;
    "Runtime.evaluate" EvaluateInPage { expression: String, silent: bool } -> IgnoredAny;
    "Runtime.evaluate" EvaluateInWorld { expression: JsonText, unique_context_id: String } -> IgnoredAny;
    "Runtime.evaluate" EvaluateToValue {
        expression: String, await_promise: bool, return_by_value: bool,
        #[serde(skip_serializing_if = "Option::is_none")] unique_context_id: Option<String>,
    } -> Evaluated;
    "Input.dispatchMouseEvent" MouseEvent {
        r#type: &'static str, x: f64, y: f64, modifiers: u8, button: &'static str, buttons: u8, click_count: u8,
        delta_x: f64, delta_y: f64, force: f64,
    } -> IgnoredAny;
    "Input.dispatchKeyEvent" KeyEvent {
        r#type: &'static str, modifiers: u8, key: String, code: String, text: String, unmodified_text: String,
        windows_virtual_key_code: u32, commands: Vec<&'static str>,
    } -> IgnoredAny;
    "Input.dispatchDragEvent" DragEvent { r#type: &'static str, x: f64, y: f64, data: Value, modifiers: u8 } -> IgnoredAny;
}

received! {
    Version { user_agent: String }
    RequestBody { post_data: String, #[serde(default)] base64_encoded: bool }
    ResponseBody { body: String, base64_encoded: bool }
    Window { window_id: i64, bounds: Corner }
    Processes { process_info: Vec<ProcessInfo> }
    ProcessInfo { r#type: String, id: u32 }
    CreatedTarget { target_id: String }
    TargetInfo {
        target_id: String, r#type: String, url: String,
        browser_context_id: Option<String>, opener_id: Option<String>,
    }
    AttachedTarget { session_id: String }
    StorageEntries { entries: Vec<(String, String)> }
    Cookies { cookies: Vec<Cookie> }
    Navigated { loader_id: Option<String>, error_text: Option<String>, #[serde(default)] is_download: bool }
    History { current_index: usize, entries: Vec<HistoryEntry> }
    HistoryEntry { id: u32, url: String, title: String }
    FrameInfo {
        id: String, parent_id: Option<String>, loader_id: String, url: String, url_fragment: Option<String>,
        unreachable_url: Option<String>,
    }
    LayoutMetrics { css_content_size: Size, css_visual_viewport: Viewport }
    Size { width: f64, height: f64 }
    Viewport { offset_x: f64, offset_y: f64, page_x: f64, page_y: f64, client_width: f64, client_height: f64 }
    Picture { data: String }
    Printed { stream: String }
    Chunk { data: String, eof: bool }
    FrameOwner { backend_node_id: i64 }
    ResolvedNode { object: RemoteObject }
    Evaluated { result: RemoteObject, exception_details: Option<ExceptionDetails> }
    ExceptionDetails { text: String, exception: Option<RemoteObject> }
    RemoteObject {
        r#type: String, subtype: Option<String>, value: Option<Value>, description: Option<String>,
        object_id: Option<String>, preview: Option<Preview>, deep_serialized_value: Option<Value>,
    }
    Preview { properties: Vec<PreviewProperty>, overflow: bool }
    PreviewProperty { name: String, r#type: String, value: Option<String> }
}

impl SetAutoAttach {
    /// Attaches to new targets of these types, and holds each until it is told to run.
    pub fn to(types: &[&'static str]) -> Self {
        let filter = types.iter().map(|&r#type| TargetFilter { r#type }).collect();
        Self { auto_attach: true, wait_for_debugger_on_start: true, flatten: true, filter }
    }
}

impl CreateTarget {
    /// In a window of its own, no tab is ever behind another.
    pub fn blank_window(browser_context_id: String) -> Self {
        Self { url: "about:blank", browser_context_id, new_window: true, corner: Corner::BESIDE_MOUSE }
    }
}

/// A long text that is sent often, and so is escaped only once.
#[derive(Clone, Debug, Default, Serialize)]
pub struct JsonText(Arc<Box<RawValue>>);

impl JsonText {
    pub fn new(text: &str) -> Self {
        Self(Arc::new(to_raw_value(text).unwrap_or_default()))
    }
}

/// A window's place on the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Corner {
    left: i64,
    top: i64,
}

impl Corner {
    /// The headless shell has a mouse of its own there, which sends events to a window that is hidden or shown under it.
    pub const UNDER_MOUSE: Self = Self { left: 0, top: 0 };
    pub const BESIDE_MOUSE: Self = Self { left: 10, top: 10 };
}

#[derive(Debug, Default, Serialize)]
#[serde(tag = "windowState", rename_all = "lowercase")]
pub enum WindowState {
    #[default]
    Normal,
    Minimized,
}

impl EvaluateToValue {
    pub fn in_page(expression: String) -> Self {
        Self { expression, await_promise: true, return_by_value: true, unique_context_id: None }
    }
}

#[derive(Debug, Default, Serialize)]
#[serde(tag = "response")]
pub enum ChallengeAnswer {
    #[default]
    CancelAuth,
    ProvideCredentials {
        username: String,
        password: String,
    },
}

impl ExceptionDetails {
    pub fn message(self) -> String {
        let thrown = self.exception.and_then(|thrown| thrown.description.or(thrown.value.map(|v| v.to_string())));
        thrown.unwrap_or(self.text)
    }
}

#[derive(Debug, Serialize)]
pub struct TargetFilter {
    r#type: &'static str,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct UrlPattern {
    url_pattern: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    resource_type: Option<&'static str>,
}

impl UrlPattern {
    pub fn new(url_pattern: impl Into<String>) -> Self {
        Self { url_pattern: url_pattern.into(), resource_type: None }
    }

    pub fn of_origin(origin: &str) -> Self {
        Self::new(format!("{origin}/*"))
    }

    pub fn of_kind(resource_type: &'static str) -> Self {
        Self { resource_type: Some(resource_type), ..Self::new("*") }
    }
}

#[derive(Debug, Serialize)]
pub struct MediaFeature {
    pub name: &'static str,
    pub value: &'static str,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ClientHints {
    pub brands: Vec<Brand>,
    pub full_version_list: Vec<Brand>,
    pub platform: &'static str,
    pub platform_version: String,
    pub architecture: &'static str,
    pub model: &'static str,
    pub mobile: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Brand {
    pub brand: &'static str,
    pub version: String,
}

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StorageArea {
    pub storage_key: String,
    pub is_local_storage: bool,
}

#[derive(Debug, Serialize)]
pub struct Header {
    pub name: String,
    pub value: String,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Argument {
    Value(Value),
    ObjectId(String),
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Clip {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    pub scale: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Cookie {
    pub name: String,
    pub value: String,
    pub domain: String,
    pub path: String,
    /// Seconds since 1970, or -1 for a cookie that ends with the session.
    pub expires: f64,
    pub http_only: bool,
    pub secure: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub same_site: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub partition_key: Option<PartitionKey>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PartitionKey {
    pub top_level_site: String,
    pub has_cross_site_ancestor: bool,
}
