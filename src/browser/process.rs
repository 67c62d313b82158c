//! One running Chromium.

use std::{
    collections::HashMap,
    io,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock, Weak},
    time::Duration,
};

use command_fds::{CommandFdExt, FdMapping};
use nix::{
    sys::signal::{Signal, killpg},
    unistd::Pid,
};
use parking_lot::Mutex;
use tokio::{
    io::AsyncReadExt,
    net::unix::pipe,
    process::{Child, ChildStderr},
    time::{MissedTickBehavior, timeout},
};
use tokio_util::task::TaskTracker;

use super::{
    ContextObserver, LaunchSettings, children::Children, discovery::Installed, launch,
    storage_processes::StorageProcesses,
};
use crate::{
    cdp::{
        Channel, Connection, Event,
        commands::{
            EnableFetch, FailRequest, GetVersion, ResumeRequest, RunIfWaitingForDebugger, SetAutoAttach, UrlPattern,
        },
        events::RequestPaused,
    },
    contract::{Code, Error, Result},
    redact::Redactor,
};

const START_DEADLINE: Duration = Duration::from_secs(30);
const EXIT_DEADLINE: Duration = Duration::from_secs(2);
const PING_PERIOD: Duration = Duration::from_secs(2);
const PING_DEADLINE: Duration = Duration::from_secs(5);
/// Counted rather than timed, since time also passes while the service itself is paused.
const MAX_MISSED_PINGS: usize = 3;
/// The browser opens a file that is dropped on a page. As a page, that file could show any other of this machine.
const FILE_SCHEME: &str = "file:";
const MAX_STDERR_BYTES: u64 = 16 << 10;

type Screen = Box<dyn Fn(Arc<Process>, RequestPaused) + Send + Sync>;
type OnPaused = Box<dyn Fn(&Process, RequestPaused) + Send + Sync>;

/// Which requests the browser holds back, and who lets them go on.
pub struct Interception {
    pub origins: Vec<String>,
    pub on_paused: OnPaused,
    pub redactor: Redactor,
}

pub struct Process {
    pub id: u64,
    pub channel: Channel,
    pub user_agent: String,
    pub(super) home: PathBuf,
    pub(super) observers: Mutex<HashMap<String, Weak<dyn ContextObserver>>>,
    pub(super) children: Children,
    storage_processes: StorageProcesses,
    interception: Arc<Interception>,
    screen: OnceLock<Screen>,
}

impl Process {
    /// The process, and its folder under `scratch`, last until the channel closes. `reapers` tracks that clean-up.
    pub(super) async fn start(
        id: u64,
        browser: &Installed,
        settings: &LaunchSettings,
        interception: Arc<Interception>,
        scratch: &Path,
        reapers: &TaskTracker,
    ) -> Result<Arc<Self>> {
        let home = scratch.join(id.to_string());
        let (mut child, channel) =
            spawn(browser, settings, &interception, &home).await.map_err(|cause| not_run(browser, &cause))?;
        let printed = tokio::spawn(first_output(child.stderr.take()));
        reapers.spawn(reap(child, channel.clone(), home.clone()));

        let Ok(Ok(version)) = timeout(START_DEADLINE, channel.call(GetVersion {})).await else {
            channel.close();
            let printed = timeout(EXIT_DEADLINE, printed).await.ok().and_then(Result::ok).unwrap_or_default();
            let advice = launch::explain_failure(browser, settings, &printed);
            tracing::error!(printed, advice, "the browser did not start");
            return Err(Code::BrowserUnavailable.because(advice));
        };
        let patterns = interception.origins.iter().map(|origin| UrlPattern::of_origin(origin));
        let patterns = patterns.chain([UrlPattern::new(format!("{FILE_SCHEME}*"))]).collect();
        let (user_agent, observers, storage_processes) =
            (version.user_agent, Mutex::default(), StorageProcesses::default());
        let process = Arc::new(Self {
            id,
            channel,
            user_agent,
            home,
            observers,
            children: Children::default(),
            storage_processes,
            interception,
            screen: OnceLock::new(),
        });
        let listening = Arc::downgrade(&process);
        process.channel.listen(Arc::new(move |event| {
            if let Some(process) = listening.upgrade() {
                process.route(event);
            }
        }));
        let attaching = process.channel.call(SetAutoAttach::to(&["page", "service_worker", "shared_worker"]));
        let intercepting = process.channel.call(EnableFetch { patterns, handle_auth_requests: false });
        attaching.await.and(intercepting.await).map_err(unavailable)?;
        Ok(process)
    }

    /// Call it once a context has a page, so that [`Self::has_died`] knows which children matter.
    pub async fn find_storage_processes(&self) {
        self.storage_processes.find(&self.channel).await;
    }

    /// A browser that has lost its cookies or storage is ended here, so that its sessions are restored.
    pub fn has_died(&self) -> bool {
        if !self.storage_processes.are_alive() {
            self.channel.close();
        }
        self.channel.is_closed()
    }

    /// From now on, and for as long as the process lives, no request goes on unless `screen` resumes it.
    pub(super) async fn screen_requests(&self, screen: Screen) -> Result<()> {
        self.screen.set(screen).map_err(|_| Error::internal("a process was given a second write gate"))?;
        let all = EnableFetch { patterns: vec![UrlPattern::new("*")], handle_auth_requests: false };
        self.channel.call(all).await.map(drop).map_err(unavailable)
    }

    pub(super) fn resume(&self, paused: RequestPaused) {
        let is_at = |origin: &String| paused.request.url.strip_prefix(origin).is_some_and(|it| it.starts_with('/'));
        if self.interception.origins.iter().any(is_at) {
            (self.interception.on_paused)(self, paused);
        } else {
            self.channel.send(ResumeRequest { request_id: paused.request_id });
        }
    }

    fn route(self: Arc<Self>, event: Event) {
        match event {
            Event::RequestPaused(paused) if paused.request.url.starts_with(FILE_SCHEME) => {
                self.channel.send(FailRequest { request_id: paused.request_id, error_reason: "AccessDenied" });
            }
            Event::RequestPaused(paused) => match self.screen.get() {
                Some(screen) => screen(self.clone(), paused),
                None => (self.interception.on_paused)(&self, paused),
            },
            Event::Attached(target) => {
                let context = target.target_info.browser_context_id.as_ref();
                let observer = context.and_then(|id| self.observers.lock().get(id)?.upgrade());
                match observer {
                    Some(observer) => observer.attached(self.channel.to_target(&target.session_id), target.target_info),
                    None => self.channel.to_target(&target.session_id).send(RunIfWaitingForDebugger(None)),
                }
            }
            // These name no context, so each picks out its own.
            event => {
                let observers: Vec<_> = self.observers.lock().values().filter_map(Weak::upgrade).collect();
                observers.iter().for_each(|observer| observer.overheard(&event));
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.channel.close();
    }
}

pub(super) fn not_run(browser: &Installed, cause: &io::Error) -> Error {
    tracing::error!(%cause, path = %browser.path.display(), "could not run the browser");
    Code::BrowserUnavailable.because(format!("The browser {} could not be run: {cause}.", browser.id))
}

pub(super) fn unavailable(cause: impl std::fmt::Display) -> Error {
    Code::BrowserUnavailable.because(format!("The browser failed while starting: {cause}. Try again.")).retry_after(1)
}

async fn spawn(
    browser: &Installed,
    settings: &LaunchSettings,
    interception: &Interception,
    home: &Path,
) -> io::Result<(Child, Channel)> {
    // Full Chromium would show a PDF in a viewer that no tool can read.
    let profile = home.join("profile/Default");
    tokio::fs::create_dir_all(&profile).await?;
    tokio::fs::write(profile.join("Preferences"), r#"{"plugins": {"always_open_pdf_externally": true}}"#).await?;
    launch::keep_links_inside(home).await?;
    if let Some(certs) = &settings.extra_certs {
        certs.install(home).await?;
    }
    let (to_browser, browser_reads) = pipe::pipe()?;
    let (browser_writes, from_browser) = pipe::pipe()?;
    let mut command = launch::command(browser, settings, home);
    let descriptors = vec![
        FdMapping { parent_fd: browser_reads.into_blocking_fd()?, child_fd: 3 },
        FdMapping { parent_fd: browser_writes.into_blocking_fd()?, child_fd: 4 },
    ];
    command.fd_mappings(descriptors).map_err(io::Error::other)?;
    let (account, home) = (settings.account, home.to_owned());
    let spawning = move || account.map_or(Ok(()), |account| account.give(&home)).and_then(|()| command.spawn());
    let child = tokio::task::spawn_blocking(spawning).await??;
    Ok((child, Connection::open(from_browser, to_browser, interception.redactor.clone())))
}

/// Keeps the start of the output, and drains the rest so that the browser never blocks on it.
async fn first_output(stderr: Option<ChildStderr>) -> String {
    let Some(mut stderr) = stderr else { return String::new() };
    let mut kept = Vec::new();
    let _ = (&mut stderr).take(MAX_STDERR_BYTES).read_to_end(&mut kept).await;
    let _ = tokio::io::copy(&mut stderr, &mut tokio::io::sink()).await;
    String::from_utf8_lossy(&kept).into_owned()
}

async fn hangs(channel: &Channel) {
    let (mut pings, mut missed) = (tokio::time::interval(PING_PERIOD), 0);
    pings.set_missed_tick_behavior(MissedTickBehavior::Delay);
    while missed < MAX_MISSED_PINGS {
        pings.tick().await;
        missed = if timeout(PING_DEADLINE, channel.call(GetVersion {})).await.is_ok() { 0 } else { missed + 1 };
    }
}

async fn reap(mut child: Child, channel: Channel, home: PathBuf) {
    let group = child.id().and_then(|id| i32::try_from(id).ok()).map(Pid::from_raw);
    tokio::select! {
        _ = child.wait() => channel.close(),
        () = hangs(&channel) => {
            tracing::error!("ending a browser that does not answer");
            channel.close();
        }
        // Left to exit by itself, the browser collects its own children.
        () = channel.closed() => drop(timeout(EXIT_DEADLINE, child.wait()).await),
    }
    if let Some(group) = group {
        let _ = killpg(group, Signal::SIGKILL);
    }
    let _ = timeout(EXIT_DEADLINE, child.wait()).await;
    // A dying child can still add a file under the first attempt.
    if tokio::fs::remove_dir_all(&home).await.is_err() {
        let _ = tokio::fs::remove_dir_all(&home).await;
    }
}
