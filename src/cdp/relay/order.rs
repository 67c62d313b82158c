//! What a client's command comes to. It does no I/O.

use serde::{Deserialize, de::IgnoredAny};
use serde_json::Value;
use uuid::Uuid;

use super::{listed::is_listed, params::Params};
use crate::{cdp::Refusal, contract::quote};

const WEB: [&str; 2] = ["http://", "https://"];
/// These have no host, and show nothing of the machine.
const INLINE: [&str; 4] = ["about:blank#", "about:blank?", "data:", "blob:http"];
/// Those that show a page nothing of the machine, as the protocol and as the web call them.
const PERMISSIONS: &str = "audioCapture backgroundSync clipboardReadWrite clipboardSanitizedWrite durableStorage \
    geolocation keyboardLock localNetwork localNetworkAccess loopbackNetwork midi midiSysex notifications paymentHandler \
    pointerLock sensors storageAccess topLevelStorageAccess videoCapture wakeLockScreen \
    accelerometer ambient-light-sensor background-sync camera clipboard-read clipboard-write gyroscope keyboard-lock \
    local-network local-network-access loopback-network magnetometer microphone payment-handler persistent-storage \
    pointer-lock push screen-wake-lock storage-access top-level-storage-access";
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
    ChooseFiles(Vec<ChosenFile>),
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
    files: Option<Vec<ChosenFile>>,
    permissions: Option<Vec<String>>,
    permission: Option<Permission>,
    setting: Option<String>,
    data: Option<Dragged>,
}

#[derive(Deserialize)]
struct Dragged {
    #[serde(default)]
    files: Vec<IgnoredAny>,
    #[serde(default)]
    items: Vec<DraggedItem>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct DraggedItem {
    mime_type: String,
    data: String,
}

#[derive(Deserialize)]
struct Permission {
    name: String,
}

/// A path on the client's machine, of which only the last part counts.
#[derive(Debug, PartialEq, Deserialize)]
#[serde(from = "String")]
pub enum ChosenFile {
    Id(Uuid),
    Name(String),
}

impl From<String> for ChosenFile {
    fn from(path: String) -> Self {
        let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
        name.parse().map_or_else(|_| Self::Name(name.to_owned()), Self::Id)
    }
}

impl Dragged {
    /// The browser opens a link that is dropped on a page.
    fn check(self) -> Result<(), Refusal> {
        if !self.files.is_empty() {
            return Err(Refusal::new("The browser is on another machine, and takes no paths. Use a file input"));
        }
        let lists = self.items.iter().filter(|item| item.mime_type.to_lowercase().contains("uri-list"));
        let mut links =
            lists.flat_map(|list| list.data.lines()).filter(|line| !line.is_empty() && !line.starts_with('#'));
        links.try_for_each(|link| page_address(link.to_owned()).map(drop))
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
            "Browser.grantPermissions" | "Browser.setPermission" => {
                let granted = judged.permission.filter(|_| judged.setting.is_none_or(|it| it == "granted"));
                let mut names = judged.permissions.into_iter().flatten().chain(granted.map(|it| it.name));
                match names.find(|name| !PERMISSIONS.split_ascii_whitespace().any(|listed| listed == name)) {
                    Some(name) => {
                        return Err(Refusal::new(format!("The permission {} is not granted here", quote(&name))));
                    }
                    None => Self::InContext(context),
                }
            }
            "Browser.cancelDownload"
            | "Browser.resetPermissions"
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
            "DOM.setFileInputFiles" => Self::ChooseFiles(judged.files.unwrap_or_default()),
            "Input.dispatchDragEvent" => judged.data.map_or(Ok(()), Dragged::check).map(|()| Self::Pass)?,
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
            ("Browser.grantPermissions", r#"{"permissions": ["geolocation", "localFonts"]}"#),
            ("Browser.setPermission", r#"{"permission": {"name": "local-fonts"}, "setting": "granted"}"#),
            (
                "Input.dispatchDragEvent",
                r##"{"data": {"items": [{"mimeType": "Text/URI-List", "data": "#a\r\nfile:///etc"}]}}"##,
            ),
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
