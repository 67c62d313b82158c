//! The processes that a service has started.

use nix::sys::signal::{Signal, kill, killpg};
use nix::unistd::Pid;
use sysinfo::{ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};

use crate::support::*;

#[derive(Clone, Debug, PartialEq)]
pub struct Process {
    id: Pid,
    parent: Pid,
    pub command: String,
}

impl Process {
    pub fn signal(&self, signal: Signal) {
        kill(self.id, signal).ok();
    }

    /// A service numbers its browsers from 1.
    pub fn browser_number(&self) -> Option<u64> {
        let profile = self.command.split_once("--user-data-dir=")?.1.split_once("/profile")?.0;
        profile.rsplit('/').next()?.parse().ok()
    }

    /// The cores that it may run on, such as `0-3`.
    pub fn cores(&self) -> Option<String> {
        status_field(self.id.as_raw().cast_unsigned(), "Cpus_allowed_list")
    }

    pub fn user_id(&self) -> Option<String> {
        status_field(self.id.as_raw().cast_unsigned(), "Uid")
    }

    /// A browser leads a group that holds all its processes.
    pub fn signal_group(&self, signal: Signal) {
        killpg(self.id, signal).ok();
    }
}

pub fn status_field(pid: u32, name: &str) -> Option<String> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    Some(status.split_once(&format!("{name}:"))?.1.split_whitespace().next()?.to_owned())
}

fn running() -> Vec<Process> {
    let mut system = System::new();
    let commands = ProcessRefreshKind::nothing().without_tasks().with_cmd(UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, commands);
    let pid = |id: sysinfo::Pid| Pid::from_raw(id.as_u32().cast_signed());
    let alive = system.processes().values().filter(|process| process.status() != ProcessStatus::Zombie);
    let describe = |process: &sysinfo::Process| {
        let command = process.cmd().join(" ".as_ref()).to_string_lossy().into_owned();
        Some(Process { id: pid(process.pid()), parent: pid(process.parent()?), command })
    };
    alive.filter_map(describe).collect()
}

/// The service's children, then theirs, and so on.
pub fn descendants(service: &Service) -> Vec<Process> {
    let (mut others, mut found) = (running(), Vec::<Process>::new());
    let mut parents = vec![Pid::from_raw(service.pid().cast_signed())];
    while !parents.is_empty() {
        let children: Vec<_> = others.extract_if(.., |process| parents.contains(&process.parent)).collect();
        parents = children.iter().map(|child| child.id).collect();
        found.extend(children);
    }
    found
}

/// The service's browsers, in the order in which it started them.
pub fn browsers(service: &Service) -> Vec<Process> {
    let mut browsers = running();
    browsers
        .retain(|process| process.parent.as_raw() == service.pid().cast_signed() && process.browser_number().is_some());
    browsers.sort_by_key(Process::browser_number);
    browsers
}

pub async fn kill_browsers(service: &Service) {
    let browsers = browsers(service);
    browsers.iter().for_each(|browser| browser.signal_group(Signal::SIGKILL));
    gone(&browsers).await;
}

pub async fn gone(processes: &[Process]) {
    let is_left = |now: &Process| processes.iter().any(|then| (then.id, &then.command) == (now.id, &now.command));
    until("the processes to end", async || !running().iter().any(is_left)).await;
}

/// Fails if an exited service has left a file in its temporary folder, or a browser that uses it.
pub async fn assert_nothing_left(service: &Service) {
    let folder = service.tmp_dir();
    let uses_folder = |process: &Process| process.command.contains(folder.to_str().unwrap());
    until("the browsers to end", async || !running().iter().any(uses_folder)).await;
    let left: Vec<_> = std::fs::read_dir(&folder).unwrap().collect();
    assert!(left.is_empty(), "{left:?}");
}
