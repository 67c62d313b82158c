//! Keeps pages within the node's memory and cores, by looking at their processes again and again.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use tokio::task::spawn_blocking;

use super::{
    Process,
    cores::set_confined,
    load::NodeLoad,
    memory::{MemoryAccount, greediest_page},
    usage::{node_memory, runnable_threads, usage_of},
};
use crate::cdp::commands::ProcessInfo;

const USUAL_GAP: Duration = Duration::from_millis(500);
/// While a browser grows fast.
const SHORT_GAP: Duration = Duration::from_millis(100);
const FAST_BYTES_A_SECOND: f64 = (50 << 20) as f64;
/// What a session may have in the shared processes without any page.
const BYTES_PER_SESSION: u64 = 20 << 20;
/// Below this part of its memory, a node is short of it.
const SHORT_OF_MEMORY: f64 = 0.05;
/// A tenant that holds less than this part of a node's memory is not why the node is short of it.
const GREEDY_PART: u64 = 10;
/// Counting threads takes time, and a browser that uses less of a core than this has next to none that are runnable.
const BUSY_CORES: f64 = 0.1;

/// A browser that has sessions.
pub struct OccupiedBrowser {
    pub tenant: String,
    pub sessions: usize,
    pub process: Arc<Process>,
}

pub struct ResourceMonitor {
    page_limit: u64,
    load: Arc<NodeLoad>,
    browsers: HashMap<u64, Watched>,
    looked_at: Instant,
}

#[derive(Default)]
struct Watched {
    tenant: String,
    children: Vec<ProcessInfo>,
    memory: MemoryAccount,
    cpu_ms: u64,
    is_confined: bool,
}

impl ResourceMonitor {
    pub fn new(page_limit_mb: u64, load: Arc<NodeLoad>) -> Self {
        let page_limit = page_limit_mb.saturating_mul(1 << 20);
        Self { page_limit, load, browsers: HashMap::new(), looked_at: Instant::now() }
    }

    /// Never returns, unless the runtime ends.
    pub async fn keep_watch(mut self, occupied: impl Fn() -> Vec<OccupiedBrowser>) {
        let (crowding, mut next_look) = (self.load.crowding.clone(), Instant::now());
        loop {
            let is_due = tokio::time::timeout_at(next_look.into(), crowding.changed.notified()).await.is_err();
            let listed = is_due.then(&occupied);
            listed.iter().flatten().for_each(|browser| browser.process.children.refresh(&browser.process.channel));
            let working = spawn_blocking(move || {
                let gap = listed.map(|listed| self.look(listed));
                self.share_cores();
                (self, gap)
            });
            let Ok((monitor, gap)) = working.await else { return };
            (self, next_look) = (monitor, gap.map_or(next_look, |gap| Instant::now() + gap));
        }
    }

    /// Returns the time until the next look.
    fn look(&mut self, listed: Vec<OccupiedBrowser>) -> Duration {
        let seconds = std::mem::replace(&mut self.looked_at, Instant::now()).elapsed().as_secs_f64();
        let (mut earlier, mut runnable, mut gap) = (std::mem::take(&mut self.browsers), HashMap::new(), USUAL_GAP);
        for OccupiedBrowser { tenant, sessions, process } in listed {
            let mut watched = earlier.remove(&process.id).unwrap_or_else(|| Watched { tenant, ..Watched::default() });
            watched.children = process.children.latest();
            let usage = usage_of(&watched.children);
            if watched.memory.update(&usage) as f64 > FAST_BYTES_A_SECOND * seconds {
                gap = SHORT_GAP;
            }
            self.enforce_page_limit(&watched, sessions, &process);
            let cpu_ms = usage.iter().map(|child| child.cpu_ms).sum();
            if std::mem::replace(&mut watched.cpu_ms, cpu_ms).abs_diff(cpu_ms) as f64 > BUSY_CORES * seconds * 1e3 {
                let threads: usize = usage.iter().map(|child| runnable_threads(child.pid)).sum();
                *runnable.entry(watched.tenant.clone()).or_default() += threads;
            }
            self.browsers.insert(process.id, watched);
        }
        // Their tenants' next sessions may come to them.
        earlier.values_mut().for_each(|emptied| emptied.confine(false, self.load.cores));
        self.load.crowding.count(&runnable);
        self.load.queue.note_runnable_threads(runnable.values().sum());
        self.relieve_node();
        gap
    }

    fn enforce_page_limit(&self, Watched { tenant, memory, .. }: &Watched, sessions: usize, process: &Process) {
        memory.pages().filter(|(_, bytes)| *bytes > self.page_limit).for_each(|page| stop_page(tenant, page));
        if memory.unowned() > self.page_limit.saturating_mul(3) / 2 + BYTES_PER_SESSION * sessions as u64 {
            tracing::warn!(
                tenant,
                megabytes = memory.unowned() >> 20,
                "ending a browser in which pages have left too much"
            );
            process.channel.close();
        }
    }

    fn relieve_node(&self) {
        let accounts = self.browsers.values().map(|watched| (watched.tenant.as_str(), &watched.memory));
        let (free, total) = node_memory();
        self.load.note_memory(free, total);
        if (free as f64) < SHORT_OF_MEMORY * total as f64
            && let Some((tenant, page)) = greediest_page(accounts, total / GREEDY_PART)
        {
            stop_page(tenant, page);
        }
    }

    fn share_cores(&mut self) {
        let giving_way = self.load.crowding.giving_way();
        self.browsers
            .values_mut()
            .for_each(|watched| watched.confine(giving_way.contains(&watched.tenant), self.load.cores));
    }
}

impl Watched {
    /// Confining is done again each time, for the processes that have begun since.
    fn confine(&mut self, is_confined: bool, node_cores: usize) {
        if std::mem::replace(&mut self.is_confined, is_confined) || is_confined {
            self.children.iter().for_each(|child| set_confined(child.id, is_confined, node_cores));
        }
    }
}

fn stop_page(tenant: &str, (pid, bytes): (u32, u64)) {
    tracing::warn!(tenant, megabytes = bytes >> 20, "ending a page that holds too much memory");
    metrics::counter!("tabyard_pages_stopped_total").increment(1);
    if let Ok(pid @ 1..) = i32::try_from(pid) {
        let _ = kill(Pid::from_raw(pid), Signal::SIGKILL);
    }
}
