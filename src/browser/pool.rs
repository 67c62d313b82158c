//! Gives each tenant processes of its own, and keeps one spare for the next tenant to come.

use std::{
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::{Duration, Instant},
};

use futures_util::future::join_all;
use parking_lot::{Mutex, RwLock};
use tokio::sync::OnceCell;
use tokio_util::task::TaskTracker;

use super::{
    InstallState, Installer, Interception, LaunchSettings, Process, Scratch,
    discovery::{Installed, discover},
    memory,
};
use crate::contract::{Code, Error, Result, quote};

/// Also how many sessions one crash can disturb.
const SESSIONS_PER_PROCESS: usize = 25;
const MAX_IDLE_PROCESSES: usize = 8;
const IDLE_LIMIT: Duration = Duration::from_secs(120);
const RELAUNCH_PAUSE: Duration = Duration::from_secs(10);

pub struct PoolSettings {
    pub configured_browser: Option<PathBuf>,
    pub data_dir: PathBuf,
    pub download_when_missing: bool,
    /// An older process takes no new session, and exits when its last one ends.
    pub max_process_age: Duration,
    pub launch: LaunchSettings,
}

pub struct Pool {
    settings: PoolSettings,
    interception: Arc<Interception>,
    scratch: Scratch,
    pub installer: Arc<Installer>,
    installed: RwLock<Vec<Installed>>,
    members: Mutex<Vec<Arc<Member>>>,
    /// The latest start of the default browser, if it failed.
    failure: Mutex<Option<(Instant, Error)>>,
    next_id: AtomicU64,
    reapers: TaskTracker,
}

struct Member {
    browser: Installed,
    process: OnceCell<Result<Arc<Process>>>,
    tenancy: Mutex<Tenancy>,
}

struct Tenancy {
    /// Set once. Contexts share a clipboard and more, so a process never serves a second tenant.
    tenant: Option<String>,
    claimed_at: Instant,
    seats: usize,
    idle_since: Instant,
}

/// A session's place in a process.
pub struct Seat {
    member: Arc<Member>,
}

/// An installed browser, and how many sessions one tenant has in it.
pub struct BrowserUse {
    pub id: String,
    pub version: String,
    pub sessions: usize,
}

impl Pool {
    pub async fn new(
        settings: PoolSettings,
        interception: Interception,
        scratch: Scratch,
        installer: Arc<Installer>,
    ) -> Self {
        let installed = discover(settings.configured_browser.as_deref(), &settings.data_dir).await;
        Self {
            settings,
            interception: Arc::new(interception),
            scratch,
            installer,
            installed: RwLock::new(installed),
            members: Mutex::default(),
            failure: Mutex::default(),
            next_id: AtomicU64::new(1),
            reapers: TaskTracker::new(),
        }
    }

    pub async fn seat(&self, tenant: &str, browser_id: Option<&str>) -> Result<(Seat, Arc<Process>)> {
        let browser = self.choose(browser_id).await?;
        let seat = {
            let mut members = self.members.lock();
            let usable = |owner: Option<&str>| {
                members.iter().find(|member| {
                    let tenancy = member.tenancy.lock();
                    let has_room = tenancy.seats < SESSIONS_PER_PROCESS && !self.is_old(&tenancy);
                    member.browser.id == browser.id
                        && tenancy.tenant.as_deref() == owner
                        && has_room
                        && !member.is_dead()
                })
            };
            let member = usable(Some(tenant)).or_else(|| usable(None)).cloned();
            Seat::take(member.unwrap_or_else(|| Member::join(&mut members, browser)), tenant)
        };
        let process = self.process_of(&seat.member).await?;
        Ok((seat, process))
    }

    /// The process that the next new tenant gets, started if need be.
    pub async fn spare(&self) -> Option<Arc<Process>> {
        if self.failure.lock().as_ref().is_some_and(|(at, _)| at.elapsed() < RELAUNCH_PAUSE) {
            return None;
        }
        let browser = self.installed.read().first()?.clone();
        let member = {
            let mut members = self.members.lock();
            let spare = members.iter().find(|member| member.tenancy.lock().tenant.is_none() && !member.is_dead());
            spare.cloned().unwrap_or_else(|| Member::join(&mut members, browser))
        };
        self.process_of(&member).await.ok()
    }

    async fn process_of(&self, member: &Member) -> Result<Arc<Process>> {
        let start = async || {
            if self.reapers.is_closed() {
                return Err(Code::BrowserUnavailable.because("This node is shutting down. Try again.").retry_after(1));
            }
            let id = self.next_id.fetch_add(1, Ordering::Relaxed);
            let (launch, interception) = (&self.settings.launch, self.interception.clone());
            let started =
                Process::start(id, &member.browser, launch, interception, self.scratch.path(), &self.reapers).await;
            if self.installed.read().first().is_some_and(|default| default.id == member.browser.id) {
                *self.failure.lock() = started.as_ref().err().map(|error| (Instant::now(), error.clone()));
            }
            started
        };
        member.process.get_or_init(start).await.clone()
    }

    /// Finds the browser that `browser_id` names, or the default one.
    async fn choose(&self, browser_id: Option<&str>) -> Result<Installed> {
        self.look_again().await;
        let installed = self.installed.read();
        match (installed.first(), browser_id) {
            (None, _) => {
                if self.settings.download_when_missing && self.installer.status().state == InstallState::Idle {
                    self.installer.start();
                }
                Err(self.missing())
            }
            (Some(default), None) => Ok(default.clone()),
            (Some(_), Some(id)) => {
                installed.iter().find(|browser| browser.id.eq_ignore_ascii_case(id.trim())).cloned().ok_or_else(|| {
                    let ids: Vec<_> = installed.iter().map(|browser| browser.id.as_str()).collect();
                    Error::invalid(format!(
                        "browser_id {} is not installed. Use one of: {}.",
                        quote(id),
                        ids.join(", ")
                    ))
                })
            }
        }
    }

    /// A browser can be installed while the service runs.
    async fn look_again(&self) {
        if self.installed.read().is_empty() {
            let found = discover(self.settings.configured_browser.as_deref(), &self.settings.data_dir).await;
            *self.installed.write() = found;
        }
    }

    fn missing(&self) -> Error {
        let status = self.installer.status();
        if status.state == InstallState::Downloading {
            let progress = status.total_bytes.map_or(0.0, |total| status.downloaded_bytes as f64 / total.max(1) as f64);
            return Code::BrowserInstalling
                .because(format!("The browser is being downloaded ({:.0}%). Try again shortly.", progress * 100.0))
                .with(|more| more.progress = Some(progress))
                .retry_after(2);
        }
        Code::BrowserUnavailable.because(match status.error {
            Some(cause) => {
                format!("The browser download failed: {cause}. An admin can retry with POST /v1/browsers/install.")
            }
            None => "No browser is installed. Run `tabyard install-browser`, install Chromium (Debian: \
                     `apt install chromium-headless-shell`), or point TABYARD_CHROMIUM at one."
                .into(),
        })
    }

    /// Whether a session could be opened.
    pub async fn check(&self) -> Result<()> {
        self.look_again().await;
        if self.installed.read().is_empty() {
            return Err(self.missing());
        }
        self.failure.lock().as_ref().map_or(Ok(()), |(_, error)| Err(error.clone()))
    }

    pub async fn browsers(&self, tenant: &str) -> Vec<BrowserUse> {
        self.look_again().await;
        let members = self.members.lock().clone();
        let describe = |browser: &Installed| {
            let tenancies = members.iter().filter(|member| member.browser.id == browser.id).map(|m| m.tenancy.lock());
            let sessions = tenancies.filter(|it| it.tenant.as_deref() == Some(tenant)).map(|it| it.seats).sum();
            BrowserUse { id: browser.id.clone(), version: browser.version.clone(), sessions }
        };
        self.installed.read().iter().map(describe).collect()
    }

    fn is_old(&self, tenancy: &Tenancy) -> bool {
        tenancy.tenant.is_some() && tenancy.claimed_at.elapsed() > self.settings.max_process_age
    }

    /// Retires processes that are dead, or empty and idle, old or surplus, and checks the memory of the rest.
    pub async fn tend(&self) {
        let mut idle = 0;
        let retired: Vec<_> = (self.members.lock().extract_if(.., |member| {
            let tenancy = member.tenancy.lock();
            let is_empty = tenancy.tenant.is_some() && tenancy.seats == 0;
            idle += usize::from(is_empty);
            let is_spent = tenancy.idle_since.elapsed() > IDLE_LIMIT || self.is_old(&tenancy);
            member.is_dead() || is_empty && (is_spent || idle > MAX_IDLE_PROCESSES)
        }))
        .collect();
        retired.iter().filter_map(|member| member.running()).for_each(|process| process.channel.close());

        let in_use = |member: &&Arc<Member>| member.tenancy.lock().seats > 0;
        let busy: Vec<_> = self.members.lock().iter().filter(in_use).filter_map(|member| member.running()).collect();
        metrics::gauge!("tabyard_browser_processes").set(self.members.lock().len() as f64);
        let limit = self.settings.launch.page_memory_mb;
        join_all(busy.iter().map(|process| memory::end_oversized_pages(process, limit))).await;
    }

    pub async fn shut_down(&self) {
        self.reapers.close();
        let members = std::mem::take(&mut *self.members.lock());
        for member in members {
            if let Ok(process) = self.process_of(&member).await {
                process.channel.close();
            }
        }
        self.reapers.wait().await;
    }
}

impl Member {
    fn join(members: &mut Vec<Arc<Self>>, browser: Installed) -> Arc<Self> {
        let tenancy = Tenancy { tenant: None, claimed_at: Instant::now(), seats: 0, idle_since: Instant::now() };
        let member = Arc::new(Self { browser, process: OnceCell::new(), tenancy: Mutex::new(tenancy) });
        members.push(member.clone());
        member
    }

    fn running(&self) -> Option<Arc<Process>> {
        self.process.get()?.clone().ok()
    }

    fn is_dead(&self) -> bool {
        self.process.initialized() && self.running().is_none_or(|process| process.channel.is_closed())
    }
}

impl Seat {
    fn take(member: Arc<Member>, tenant: &str) -> Self {
        {
            let mut tenancy = member.tenancy.lock();
            if tenancy.tenant.is_none() {
                tenancy.tenant = Some(tenant.to_owned());
                tenancy.claimed_at = Instant::now();
            }
            tenancy.seats += 1;
        }
        Self { member }
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        let mut tenancy = self.member.tenancy.lock();
        tenancy.seats -= 1;
        tenancy.idle_since = Instant::now();
    }
}
