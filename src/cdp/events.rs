//! The events that tabyard reads, with only the fields it reads, so that a newer browser cannot break decoding.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use serde_json::Value;

use super::commands::{ExceptionDetails, FrameInfo, RemoteObject, TargetInfo, received};
use crate::{contract::DialogKind, redact::Redactor};

macro_rules! events {
    ($($($method:literal)|+ => $variant:ident($body:ty),)*) => {
        #[derive(Debug)]
        pub enum Event {
            $($variant($body),)*
            RequestPaused(RequestPaused),
            /// Not Chromium's: the pipe has closed.
            Disconnected,
        }

        impl Event {
            pub(super) fn parse(method: &str, params: &str, redactor: &Redactor) -> Option<Self> {
                let parsed = match method {
                    $($($method)|+ => serde_json::from_str(&redactor.apply_to_message(params)).map(Self::$variant),)*
                    // Its headers go back to the browser, so they stay as they are. The write gate redacts what it shows.
                    "Fetch.requestPaused" => serde_json::from_str(params).map(Self::RequestPaused),
                    _ => return None,
                };
                parsed.inspect_err(|cause| tracing::warn!(method, kind = ?cause.classify(), "unreadable event")).ok()
            }
        }
    };
}

events! {
    "Target.attachedToTarget" => Attached(Attached),
    "Target.detachedFromTarget" => Detached(Detached),
    "Inspector.targetCrashed" => Crashed(IgnoredAny),
    "Browser.downloadWillBegin" => DownloadBegan(DownloadBegan),
    "Browser.downloadProgress" => DownloadProgress(DownloadProgress),
    "Page.frameAttached" => FrameAttached(FrameAttached),
    "Page.frameDetached" => FrameDetached(FrameDetached),
    "Page.frameRequestedNavigation" => NavigationRequested(NavigationRequested),
    "Page.frameStartedNavigating" => NavigationStarted(NavigationStarted),
    "Page.frameNavigated" => Committed(Committed),
    "Page.navigatedWithinDocument" => MovedWithinDocument(MovedWithinDocument),
    "Page.frameStoppedLoading" => StoppedLoading(OfFrame),
    "Page.windowOpen" => WindowRequested(WindowRequested),
    "Page.loadEventFired" => Loaded(IgnoredAny),
    "Page.javascriptDialogOpening" => DialogOpened(DialogOpened),
    "Page.javascriptDialogClosed" => DialogClosed(IgnoredAny),
    "Page.fileChooserOpened" => FileChooserOpened(FileChooserOpened),
    "Input.dragIntercepted" => DragStarted(DragStarted),
    "Runtime.executionContextCreated" => ContextCreated(ContextCreated),
    "Runtime.executionContextDestroyed" => ContextDestroyed(ContextDestroyed),
    "Runtime.executionContextsCleared" => ContextsCleared(IgnoredAny),
    "Runtime.bindingCalled" => Signalled(Signalled),
    "Runtime.consoleAPICalled" => Logged(Logged),
    "Runtime.exceptionThrown" => Thrown(Thrown),
    "Fetch.authRequired" => AuthRequired(AuthRequired),
    "Storage.indexedDBListUpdated" | "Storage.indexedDBContentUpdated" => DatabaseChanged(DatabaseChanged),
    "Network.requestWillBeSent" => RequestStarted(RequestStarted),
    "Network.responseReceived" => ResponseReceived(ResponseReceived),
    "Network.loadingFinished" | "Network.loadingFailed" => RequestEnded(RequestEnded),
    "Network.webSocketCreated" => SocketCreated(SocketCreated),
    "Network.webSocketHandshakeResponseReceived" => SocketAnswered(ResponseReceived),
    "DOMStorage.domStorageItemAdded" | "DOMStorage.domStorageItemUpdated" | "DOMStorage.domStorageItemRemoved"
        | "DOMStorage.domStorageItemsCleared" => StorageChanged(StorageChanged),
}

pub type Headers = BTreeMap<String, String>;

received! {
    Attached { session_id: String, target_info: TargetInfo }
    Detached { session_id: String }
    DownloadBegan { frame_id: String, guid: String, suggested_filename: String }
    DownloadProgress { guid: String, total_bytes: f64, received_bytes: f64, state: String }
    OfFrame { frame_id: String }
    FrameAttached { frame_id: String, parent_frame_id: String }
    FrameDetached { frame_id: String, reason: String }
    NavigationRequested { frame_id: String, url: String, disposition: String }
    NavigationStarted { frame_id: String, loader_id: String, navigation_type: String, url: String }
    WindowRequested { url: String }
    Committed { frame: FrameInfo }
    MovedWithinDocument { frame_id: String, url: String }
    DialogOpened { r#type: DialogKind, message: String, default_prompt: Option<String> }
    FileChooserOpened { frame_id: String, mode: String, backend_node_id: Option<i64> }
    DragStarted { data: Value }
    ContextCreated { context: ExecutionContext }
    ExecutionContext { id: i64, unique_id: String, name: String, origin: String, aux_data: Option<ContextOwner> }
    ContextOwner { frame_id: Option<String>, #[serde(default)] is_default: bool }
    ContextDestroyed { execution_context_unique_id: String }
    Signalled { payload: String, execution_context_id: i64 }
    Logged { r#type: String, args: Vec<RemoteObject> }
    Thrown { exception_details: ExceptionDetails }
    RequestStarted {
        request_id: String, loader_id: String, frame_id: Option<String>, r#type: Option<String>,
        request: Request, timestamp: f64, redirect_response: Option<Response>,
        #[serde(default, rename = "documentURL")] document_url: String,
    }
    Request { url: String, method: String, headers: Headers, post_data: Option<String>, #[serde(default)] has_post_data: bool }
    Response { status: u16, url: Option<String>, mime_type: Option<String>, #[serde(default)] headers: Headers }
    ResponseReceived { request_id: String, response: Response, r#type: Option<String>, frame_id: Option<String> }
    RequestEnded { request_id: String, timestamp: f64, error_text: Option<String>, blocked_reason: Option<String> }
    SocketCreated { request_id: String, url: String }
    RequestPaused {
        request_id: String, request: PausedRequest, frame_id: Option<String>, resource_type: String,
        network_id: Option<String>, redirected_request_id: Option<String>,
    }
    PausedRequest {
        url: String, method: String, headers: Headers,
        #[serde(default)] has_post_data: bool, post_data_entries: Option<Vec<BodyPart>>,
    }
    BodyPart { bytes: Option<String> }
    AuthRequired { request_id: String, auth_challenge: Challenge }
    Challenge { source: Option<String>, origin: String, scheme: String }
    DatabaseChanged { storage_key: String, database_name: Option<String> }
    StorageChanged { storage_id: StorageId, key: Option<String>, new_value: Option<String> }
    StorageId { storage_key: Option<String>, is_local_storage: bool }
}
