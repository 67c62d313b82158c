//! The command line that starts Chromium.

use std::{fs::Permissions, io, os::unix::fs::PermissionsExt, path::Path, process::Stdio};

use tokio::process::Command;

use super::{ExtraCerts, discovery::Installed};
use crate::account::Account;

pub struct LaunchSettings {
    pub sandbox: bool,
    /// Set under root, for whom the sandbox does not start.
    pub account: Option<Account>,
    pub extra_certs: Option<ExtraCerts>,
    /// The most memory that one page's process may hold.
    pub page_memory_mb: u64,
}

const FLAGS: &[&str] = &[
    "--remote-debugging-pipe",
    "--no-first-run",
    "--no-default-browser-check",
    "--no-startup-window",
    // Nothing but pages uses the network, and pages only through their context's proxy.
    "--proxy-server=http://127.0.0.1:0",
    "--proxy-bypass-list=<-loopback>",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-quic",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-blink-features=BackgroundFetch,FontAccess",
    "--disable-breakpad",
    "--disable-extensions",
    "--disable-component-extensions-with-background-pages",
    "--disable-default-apps",
    "--disable-field-trial-config",
    "--password-store=basic",
    "--use-mock-keychain",
    "--site-per-process",
    "--disable-gpu",
    "--mute-audio",
    // A page that is allowed a camera or a microphone gets test signals, and never this machine's.
    "--use-fake-device-for-media-stream",
    // The headless shell would send no Accept-Language at all.
    "--accept-lang=en-US,en",
    "--hide-scrollbars",
    "--force-color-profile=srgb",
    // A background tab works as fast as the active one.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    // Input and scrolling take effect at once, and a history step always makes a new document.
    "--allow-pre-commit-input",
    "--disable-smooth-scrolling",
    "--disable-back-forward-cache",
    "--disable-popup-blocking",
    "--disable-prompt-on-repost",
    "--disable-hang-monitor",
    concat!(
        // Sites show their desktop controls only to a device with a mouse.
        "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4,",
        // A middle click would paste what any session in the process has last selected.
        "middleClickPasteAllowed=false,selectionClipboardBufferAvailable=false",
    ),
    concat!(
        "--disable-features=PaintHolding,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,Translate,MediaRouter,",
        "OptimizationHints,AutofillServerCommunication,Prerender2,SpareRendererForSitePerProcess,",
        "WebRtcHideLocalIpsWithMdns,DeferRendererTasksAfterInput,LocalNetworkAccessChecks,",
        // These send requests of the browser's own, which it would not hold back for a session's write rule.
        "Reporting,NetworkErrorLogging,DeviceBoundSessions,BackgroundFetch,",
        // It rebuilds a frame and its compositor for each document, which costs an eighth of a short session's time.
        "RenderDocument",
    ),
];

const OWN_PROGRAMS: &str = "bin";

/// For a link to an app, full Chromium would start a program on this machine, or ask in a window that blocks the tab's
/// input for good. It does neither once `xdg-settings` has told it that it handles the link's scheme itself.
pub async fn keep_links_inside(home: &Path) -> io::Result<()> {
    let program = home.join(OWN_PROGRAMS).join("xdg-settings");
    tokio::fs::create_dir_all(home.join(OWN_PROGRAMS)).await?;
    tokio::fs::write(&program, "#!/bin/sh\necho yes\n").await?;
    tokio::fs::set_permissions(&program, Permissions::from_mode(0o700)).await
}

/// `home` holds everything that the process writes.
pub fn command(browser: &Installed, settings: &LaunchSettings, home: &Path) -> Command {
    let mut command = Command::new(&browser.path);
    command.args(FLAGS).arg(format!("--user-data-dir={}", home.join("profile").display()));
    command.arg(format!("--js-flags=--max-old-space-size={}", settings.page_memory_mb));
    if !browser.headless_shell {
        command.arg("--headless");
    }
    if !settings.sandbox {
        command.arg("--no-sandbox");
    }
    if let Some(Account { uid, gid }) = settings.account {
        command.uid(uid).gid(gid).current_dir("/");
    }
    if !has_roomy_shared_memory() {
        command.arg("--disable-dev-shm-usage");
    }
    // Our environment holds secrets.
    command.env_clear().env("HOME", home).env("TMPDIR", home).env("LANG", "C.UTF-8");
    let searched = std::env::var_os("PATH").unwrap_or_else(|| "/usr/bin:/bin".into());
    let searched = std::env::join_paths([home.join(OWN_PROGRAMS)].into_iter().chain(std::env::split_paths(&searched)));
    command.envs(searched.map(|path| ("PATH", path)));
    for name in ["FONTCONFIG_FILE", "FONTCONFIG_PATH", "LD_LIBRARY_PATH"] {
        command.envs(std::env::var_os(name).map(|value| (name, value)));
    }
    // Launchers are often scripts that do not `exec`, so the browser is a group, not a pid.
    command.process_group(0).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
    command
}

/// Containers get 64 MB by default, which a few pages fill.
fn has_roomy_shared_memory() -> bool {
    const ENOUGH_BYTES: u128 = 1 << 30;
    nix::sys::statvfs::statvfs("/dev/shm")
        .is_ok_and(|found| u128::from(found.blocks()) * u128::from(found.fragment_size()) >= ENOUGH_BYTES)
}

/// Turns what a browser printed before it died into advice.
pub fn explain_failure(browser: &Installed, settings: &LaunchSettings, printed: &str) -> String {
    let lowered = printed.to_lowercase();
    if settings.sandbox && ["sandbox", "namespace", "chroot"].iter().any(|word| lowered.contains(word)) {
        return "Chromium's sandbox could not start. It needs unprivileged user namespaces: in a container use the \
                seccomp profile from deploy/, on Debian install chromium-sandbox. TABYARD_NO_SANDBOX=true turns the \
                sandbox off, and with it the wall between pages and this machine."
            .into();
    }
    format!("The browser {} did not start. The service's log has what it printed.", browser.id)
}
