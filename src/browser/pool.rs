//! Gives each tenant processes of its own, and keeps one spare for the next tenant to come.

use std::{
    cmp::Reverse,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use tokio::sync::OnceCell;
use tokio_util::task::TaskTracker;

use super::{
    Installer, Interception, LaunchSettings, Process, Scratch,
    catalog::Catalog,
    copies::BrowserCopies,
    discovery::Installed,
    load::NodeLoad,
    process::not_run,
    resource_monitor::{OccupiedBrowser, ResourceMonitor},
};
use crate::{
    account::Account,
    contract::{Code, Error, Result},
    redact::Redactor,
};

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
    pub load: Arc<NodeLoad>,
}

pub struct Pool {
    settings: PoolSettings,
    interception: Arc<Interception>,
    scratch: Scratch,
    pub installer: Arc<Installer>,
    catalog: Catalog,
    members: Mutex<Vec<Arc<Member>>>,
    /// The latest start of the default browser, if it failed.
    failure: Mutex<Option<(Instant, Error)>>,
    next_id: AtomicU64,
    reapers: TaskTracker,
    copies: Option<BrowserCopies>,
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
    slots: usize,
    /// Its one session may be what crashes browsers.
    is_exclusive: bool,
    idle_since: Instant,
}

/// A session's place in a process.
pub struct ProcessSlot {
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
        let catalog = Catalog::new(settings.configured_browser.clone(), settings.data_dir.clone(), installer.clone());
        if let Err(missing) = catalog.all().await {
            tracing::warn!("{}", missing.detail);
        }
        let copies = |account| BrowserCopies::new(account, scratch.path().to_owned(), settings.data_dir.clone());
        Self {
            copies: settings.launch.account.map(copies),
            settings,
            interception: Arc::new(interception),
            scratch,
            installer,
            catalog,
            members: Mutex::default(),
            failure: Mutex::default(),
            next_id: AtomicU64::new(1),
            reapers: TaskTracker::new(),
        }
    }

    /// Its name and version.
    pub async fn default_browser(&self) -> Result<String> {
        self.catalog.choose(None, false).await.map(|browser| format!("{} {}", browser.id, browser.version))
    }

    /// With `alone`, the slot is the only one in its process.
    pub async fn slot(
        &self,
        tenant: &str,
        browser_id: Option<&str>,
        alone: bool,
    ) -> Result<(ProcessSlot, Arc<Process>)> {
        let browser = self.catalog.choose(browser_id, self.settings.download_when_missing).await?;
        let slot = {
            let mut members = self.members.lock();
            let usable = |owner: Option<&str>| {
                members.iter().find(|member| {
                    let tenancy = member.tenancy.lock();
                    let has_room = tenancy.slots < SESSIONS_PER_PROCESS && !self.takes_no_more(&tenancy);
                    member.browser.id == browser.id
                        && tenancy.tenant.as_deref() == owner
                        && has_room
                        && !member.is_dead()
                })
            };
            let member = usable(Some(tenant)).filter(|_| !alone).or_else(|| usable(None)).cloned();
            ProcessSlot::take(member.unwrap_or_else(|| Member::join(&mut members, browser)), tenant, alone)
        };
        let process = self.process_of(&slot.member).await?;
        Ok((slot, process))
    }

    /// The process that the next new tenant gets, started if need be.
    pub async fn spare(&self) -> Option<Arc<Process>> {
        if self.failure.lock().as_ref().is_some_and(|(at, _)| at.elapsed() < RELAUNCH_PAUSE) {
            return None;
        }
        let browser = self.catalog.default()?;
        let member = {
            let mut members = self.members.lock();
            let spare = members.iter().find(|member| member.tenancy.lock().tenant.is_none() && !member.is_dead());
            spare.cloned().unwrap_or_else(|| Member::join(&mut members, browser))
        };
        let process = self.process_of(&member).await.ok()?;
        self.failure.lock().take();
        Some(process)
    }

    async fn process_of(&self, member: &Member) -> Result<Arc<Process>> {
        let start = async || {
            // One failure can be a process that was killed as it started, which says nothing about the browser.
            let started = match self.start(&member.browser).await {
                Err(_) => self.start(&member.browser).await,
                started => started,
            };
            if self.catalog.default().is_some_and(|default| default.id == member.browser.id) {
                *self.failure.lock() = started.as_ref().err().map(|error| (Instant::now(), error.clone()));
            }
            started
        };
        member.process.get_or_init(start).await.clone()
    }

    async fn start(&self, browser: &Installed) -> Result<Arc<Process>> {
        if self.reapers.is_closed() {
            return Err(Code::BrowserUnavailable.because("This node is shutting down. Try again.").retry_after(1));
        }
        let (id, launch) = (self.next_id.fetch_add(1, Ordering::Relaxed), &self.settings.launch);
        let mut browser = browser.clone();
        if let Some(copies) = &self.copies {
            browser.path = copies.runnable(&browser.path).await.map_err(|cause| not_run(&browser, &cause))?;
        }
        Process::start(id, &browser, launch, self.interception.clone(), self.scratch.path(), &self.reapers).await
    }

    /// Whether a session could be opened.
    pub async fn check(&self) -> Result<()> {
        self.catalog.all().await?;
        self.failure.lock().as_ref().map_or(Ok(()), |(_, error)| Err(error.clone()))
    }

    pub async fn browsers(&self, tenant: &str) -> Vec<BrowserUse> {
        let installed = self.catalog.all().await.unwrap_or_default();
        let members = self.members.lock().clone();
        let describe = |browser: &Installed| {
            let tenancies = members.iter().filter(|member| member.browser.id == browser.id).map(|m| m.tenancy.lock());
            let sessions = tenancies.filter(|it| it.tenant.as_deref() == Some(tenant)).map(|it| it.slots).sum();
            BrowserUse { id: browser.id.clone(), version: browser.version.clone(), sessions }
        };
        installed.iter().map(describe).collect()
    }

    fn takes_no_more(&self, tenancy: &Tenancy) -> bool {
        tenancy.is_exclusive || tenancy.tenant.is_some() && tenancy.claimed_at.elapsed() > self.settings.max_process_age
    }

    /// Removes the internal token.
    pub fn redactor(&self) -> Redactor {
        self.interception.redactor.clone()
    }

    pub fn scratch_folder(&self) -> &Path {
        self.scratch.path()
    }

    /// The user that browsers run as, if not the service's.
    pub fn account(&self) -> Option<Account> {
        self.settings.launch.account
    }

    pub fn load(&self) -> &Arc<NodeLoad> {
        &self.settings.load
    }

    /// It goes on until it is dropped.
    pub async fn keep_in_bounds(&self) {
        let occupied = || self.members.lock().iter().filter_map(|member| member.occupied()).collect();
        let monitor = ResourceMonitor::new(self.settings.launch.page_memory_mb, self.load().clone());
        tokio::join!(monitor.keep_watch(occupied), self.load().follow_idle_cores());
    }

    /// Retires processes that are dead, or empty and idle, old or surplus.
    pub fn tend(&self) {
        let mut members = self.members.lock();
        let mut idle: Vec<_> = members.iter().filter_map(|member| member.tenancy.lock().empty_since()).collect();
        idle.sort_by_key(|since| Reverse(*since));
        let is_retired = |member: &mut Arc<Member>| {
            let tenancy = member.tenancy.lock();
            let is_surplus =
                |since| idle.get(MAX_IDLE_PROCESSES).is_some_and(|newest_surplus| since <= *newest_surplus);
            let is_spent =
                |since: Instant| since.elapsed() > IDLE_LIMIT || self.takes_no_more(&tenancy) || is_surplus(since);
            member.is_dead() || tenancy.empty_since().is_some_and(is_spent)
        };
        let retired: Vec<_> = members.extract_if(.., is_retired).collect();
        metrics::gauge!("tabyard_browser_processes").set(members.len() as f64);
        drop(members);
        for process in retired.iter().filter_map(|member| member.running()) {
            if process.channel.is_closed() {
                tracing::warn!(process = process.id, "a browser process died");
                metrics::counter!("tabyard_browser_crashes_total").increment(1);
            }
            process.channel.close();
        }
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
        // A thread that is still computing at the exit keeps the pool from being dropped.
        let _ = tokio::fs::remove_dir_all(self.scratch.path()).await;
    }
}

impl Tenancy {
    /// None for a spare process too.
    fn empty_since(&self) -> Option<Instant> {
        (self.tenant.is_some() && self.slots == 0).then_some(self.idle_since)
    }
}

impl Member {
    fn join(members: &mut Vec<Arc<Self>>, browser: &Installed) -> Arc<Self> {
        let tenancy = Tenancy {
            tenant: None,
            claimed_at: Instant::now(),
            slots: 0,
            is_exclusive: false,
            idle_since: Instant::now(),
        };
        let member =
            Arc::new(Self { browser: browser.clone(), process: OnceCell::new(), tenancy: Mutex::new(tenancy) });
        members.push(member.clone());
        member
    }

    fn running(&self) -> Option<Arc<Process>> {
        self.process.get()?.clone().ok()
    }

    fn occupied(&self) -> Option<OccupiedBrowser> {
        let tenancy = self.tenancy.lock();
        let tenant = tenancy.tenant.clone().filter(|_| tenancy.slots > 0)?;
        Some(OccupiedBrowser { tenant, sessions: tenancy.slots, process: self.running()? })
    }

    fn is_dead(&self) -> bool {
        self.process.initialized() && self.running().is_none_or(|process| process.has_died())
    }
}

impl ProcessSlot {
    fn take(member: Arc<Member>, tenant: &str, alone: bool) -> Self {
        {
            let mut tenancy = member.tenancy.lock();
            if tenancy.tenant.is_none() {
                tenancy.tenant = Some(tenant.to_owned());
                tenancy.claimed_at = Instant::now();
                tenancy.is_exclusive = alone;
            }
            tenancy.slots += 1;
        }
        Self { member }
    }
}

impl Drop for ProcessSlot {
    fn drop(&mut self) {
        let mut tenancy = self.member.tenancy.lock();
        tenancy.slots -= 1;
        tenancy.idle_since = Instant::now();
    }
}
