//! What a client's command comes to. It does no I/O.

use serde::{Deserialize, de::IgnoredAny};
use serde_json::Value;
use uuid::Uuid;

use super::{listed::is_listed, params::Params};
use crate::{cdp::Refusal, contract::quote};

const WEB: [&str; 2] = ["http://", "https://"];
/// These have no host, and show nothing of the machine.
const INLINE: [&str; 4] = ["about:blank#", "about:blank?", "data:", "blob:http"];
const BLANK: &str = "about:blank";

/// A context is named by its id, and None stands for the session's own.
#[derive(Debug, PartialEq)]
pub enum Order {
    Pass,
    /// It passes once it names a context, which must be the client's.
    InContext(Option<String>),
    /// The service has done it already, and the browser would undo that when the client left.
    Acknowledge,
    /// `Browser.close` ends only the connection, as closing a remote browser does in Playwright.
    Leave,
    ReportDownloads(bool),
    CreateContext,
    DisposeContext(String),
    ListContexts,
    CreateTab {
        context: Option<String>,
        url: String,
    },
    Navigate(String),
    BringToFront,
    LetRun,
    /// These three go by the service's own way to the tab: the browser keeps one size for all who are attached.
    Resize,
    ResetSize,
    Picture,
    /// Stored files take the place of paths.
    ChooseFiles(Vec<Uuid>),
    Detach(String),
}

/// The parameters that any rule looks at.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Judged {
    url: Option<String>,
    browser_context_id: Option<String>,
    session_id: Option<String>,
    proxy_server: Option<String>,
    flatten: Option<bool>,
    auto_attach: Option<bool>,
    events_enabled: Option<bool>,
    native_virtual_key_code: Option<IgnoredAny>,
    files: Option<Vec<StoredFile>>,
    data: Option<Dragged>,
}

#[derive(Deserialize)]
struct Dragged {
    files: Option<Vec<IgnoredAny>>,
}

/// A path that ends in a stored file's id. None for any other.
#[derive(Deserialize)]
#[serde(from = "String")]
struct StoredFile(Option<Uuid>);

impl From<String> for StoredFile {
    fn from(path: String) -> Self {
        Self(path.rsplit(['/', '\\']).next().and_then(|name| name.parse().ok()))
    }
}

impl Order {
    /// It may take a parameter out.
    pub(super) fn of(method: &str, params: &mut Params) -> Result<Self, Refusal> {
        if is_listed(method) {
            return Ok(Self::Pass);
        }
        let judged: Judged = params.read()?;
        let context = judged.browser_context_id.filter(|id| !id.is_empty());
        Ok(match method {
            "Browser.close" => Self::Leave,
            "Browser.setDownloadBehavior" => Self::ReportDownloads(judged.events_enabled == Some(true)),
            "Page.setDownloadBehavior" | "Emulation.setFocusEmulationEnabled" => Self::Acknowledge,
            "Browser.cancelDownload"
            | "Browser.grantPermissions"
            | "Browser.resetPermissions"
            | "Browser.setPermission"
            | "Storage.clearCookies"
            | "Storage.getCookies"
            | "Storage.setCookies" => Self::InContext(context),
            "Target.createBrowserContext" if judged.proxy_server.is_some_and(|server| !server.is_empty()) => {
                return Err(Refusal::new(
                    "A context cannot have a proxy of its own. Give `proxy` when you open the session",
                ));
            }
            "Target.createBrowserContext" => Self::CreateContext,
            "Target.disposeBrowserContext" => Self::DisposeContext(context.unwrap_or_default()),
            "Target.getBrowserContexts" => Self::ListContexts,
            "Target.createTarget" => {
                let url = judged.url.filter(|url| !url.is_empty()).unwrap_or_else(|| BLANK.into());
                Self::CreateTab { context, url: page_address(url)? }
            }
            // In the other mode, commands travel as text inside another command.
            "Target.attachToTarget" | "Target.setAutoAttach" if judged.flatten == Some(true) => Self::Pass,
            "Target.setAutoAttach" if judged.auto_attach == Some(false) => Self::Pass,
            "Target.attachToTarget" | "Target.setAutoAttach" => {
                return Err(Refusal::new(format!("{method} needs flatten: true")));
            }
            "Target.detachFromTarget" => Self::Detach(judged.session_id.unwrap_or_default()),
            "Page.navigate" => Self::Navigate(page_address(judged.url.unwrap_or_default())?),
            "Runtime.runIfWaitingForDebugger" => Self::LetRun,
            "Page.bringToFront" => Self::BringToFront,
            "Page.captureScreenshot" => Self::Picture,
            "Emulation.setDeviceMetricsOverride" => Self::Resize,
            "Emulation.clearDeviceMetricsOverride" => Self::ResetSize,
            "Fetch.continueRequest" | "Network.loadNetworkResource" => match judged.url {
                Some(url) if !starts_with_any(&url, &WEB) => return Err(not_web(&url)),
                _ => Self::Pass,
            },
            "DOM.setFileInputFiles" => {
                let ids = judged.files.into_iter().flatten().map(|file| file.0).collect::<Option<_>>();
                Self::ChooseFiles(ids.ok_or_else(no_paths)?)
            }
            "Input.dispatchDragEvent" => match judged.data.and_then(|data| data.files) {
                Some(files) if !files.is_empty() => return Err(no_paths()),
                _ => Self::Pass,
            },
            "Input.dispatchKeyEvent" => {
                // With it, a key that the page ignores goes on to the browser's own shortcuts.
                if judged.native_virtual_key_code.is_some() {
                    params.set("nativeVirtualKeyCode", Value::Null)?;
                }
                Self::Pass
            }
            _ => {
                let message = format!("{} is not among the commands that tabyard passes on", quote(method));
                return Err(Refusal::new(message).with_code(-32601));
            }
        })
    }
}

/// Judged by how it begins, so that no difference between two URL parsers matters.
fn page_address(url: String) -> Result<String, Refusal> {
    let is_inline = url.eq_ignore_ascii_case(BLANK) || starts_with_any(&url, &INLINE);
    if is_inline || starts_with_any(&url, &WEB) { Ok(url) } else { Err(not_web(&url)) }
}

fn starts_with_any(url: &str, starts: &[&str]) -> bool {
    let url = url.trim_start_matches(' ');
    starts.iter().any(|start| url.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start)))
}

fn not_web(url: &str) -> Refusal {
    Refusal::new(format!("{} does not begin with http:// or https://", quote(url)))
}

fn no_paths() -> Refusal {
    Refusal::new(
        "The browser is on another machine, and takes no paths. Send the file to POST /v1/files, and give a file \
         input the file_path from the reply",
    )
}

#[cfg(test)]
mod tests {
    use serde_json::value::RawValue;

    use super::*;

    fn order(method: &str, params: &str) -> Result<Order, Refusal> {
        Order::of(method, &mut Params::new(RawValue::from_string(params.into()).ok()).unwrap())
    }

    #[test]
    fn no_known_way_out_of_the_session_passes() {
        for (method, params) in [
            ("Page.navigate", r#"{"url": "file:///etc/passwd"}"#),
            ("Page.navigate", r#"{"url": " \tFILE:/etc/passwd"}"#),
            ("Page.navigate", r#"{"url": "view-source:file:///etc/passwd"}"#),
            ("Page.navigate", r#"{"url": "chrome://version"}"#),
            ("Page.navigate", r#"{"url": "about:version"}"#),
            ("Page.navigate", r#"{"url": "about:blank@version"}"#),
            ("Page.navigate", r#"{"url": "http://a.test/", "\u0075rl": "file:///"}"#),
            ("Target.createTarget", r#"{"url": "devtools://devtools/bundled/inspector.html"}"#),
            ("Target.createBrowserContext", r#"{"proxyServer": "direct://"}"#),
            ("Target.attachToTarget", r#"{"targetId": "a", "autoAttach": false}"#),
            ("Target.setAutoAttach", r#"{"autoAttach": true}"#),
            ("Target.sendMessageToTarget", "{}"),
            ("Target.exposeDevToolsProtocol", "{}"),
            ("Target.openDevTools", "{}"),
            ("Fetch.continueRequest", r#"{"url": "file:///etc/passwd"}"#),
            ("Network.loadNetworkResource", r#"{"url": "file:///etc/passwd"}"#),
            ("DOM.setFileInputFiles", r#"{"files": ["/etc/passwd"]}"#),
            ("Input.dispatchDragEvent", r#"{"data": {"files": ["/etc/passwd"]}}"#),
            ("Extensions.loadUnpacked", "{}"),
            ("Tracing.start", "{}"),
            ("Browser.getBrowserCommandLine", "{}"),
            ("Browser.crash", "{}"),
            ("Tethering.bind", "{}"),
            ("Runtime.", "{}"),
        ] {
            assert!(order(method, params).is_err(), "{method} {params}");
        }
        assert_eq!(
            order("Browser.setDownloadBehavior", r#"{"downloadPath": "/etc"}"#),
            Ok(Order::ReportDownloads(false))
        );
        assert_eq!(order("Target.setAutoAttach", r#"{"autoAttach": false}"#), Ok(Order::Pass));
    }

    #[test]
    fn a_key_never_reaches_the_browsers_own_shortcuts() {
        let mut params =
            Params::new(RawValue::from_string(r#"{"key":"o","nativeVirtualKeyCode":79}"#.into()).ok()).unwrap();
        assert_eq!(Order::of("Input.dispatchKeyEvent", &mut params), Ok(Order::Pass));
        assert_eq!(serde_json::to_string(&params).unwrap(), r#"{"key":"o"}"#);
    }
}
