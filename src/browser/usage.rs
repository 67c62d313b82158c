//! What a browser's processes use of the machine. Beside a page's own memory, only Linux tells.

use std::fs;

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use super::cgroup::Cgroups;
use crate::cdp::commands::ProcessInfo;

#[derive(Clone, Copy, Default)]
pub struct ChildUse {
    pub pid: u32,
    /// Otherwise it works for all pages.
    pub is_page: bool,
    /// All that a page has in memory. For any other, only what it has allocated.
    pub bytes: u64,
    /// Since it began.
    pub cpu_ms: u64,
    /// How many fresh pages of memory it has touched since it began.
    pub faults: u64,
}

/// Blocks.
pub fn usage_of(children: &[ProcessInfo]) -> Vec<ChildUse> {
    let (mut system, pids) = (System::new(), children.iter().map(|it| Pid::from_u32(it.id)).collect::<Vec<_>>());
    let wanted = ProcessRefreshKind::nothing().without_tasks().with_memory().with_cpu();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&pids), true, wanted);
    let describe = |child: &ProcessInfo| {
        let (pid, is_page, found) = (child.id, child.r#type == "renderer", system.process(Pid::from_u32(child.id))?);
        let bytes = if is_page { found.memory() } else { allocated_bytes(pid).unwrap_or_default() };
        let faults = stat_field(&format!("/proc/{pid}/stat"), 7).and_then(|it| it.parse().ok()).unwrap_or_default();
        Some(ChildUse { pid, is_page, bytes, cpu_ms: found.accumulated_cpu_time(), faults })
    };
    children.iter().filter_map(describe).collect()
}

/// Blocks.
pub fn threads_of(pid: u32) -> impl Iterator<Item = i32> {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    threads.filter_map(|thread| thread.file_name().to_str()?.parse().ok())
}

/// Those that run, or wait for a core. Blocks.
pub fn runnable_threads(pid: u32) -> usize {
    let is_runnable = |id: &i32| stat_field(&format!("/proc/{pid}/task/{id}/stat"), 0).is_some_and(|it| it == "R");
    threads_of(pid).filter(is_runnable).count()
}

/// The free and the total bytes that the machine and every limit on the service leave it. Blocks.
pub fn node_memory() -> (u64, u64) {
    let mut system = System::new();
    system.refresh_memory();
    let machine = (system.available_memory(), system.total_memory());
    Cgroups::own().memory().fold(machine, |least, (free, total)| (least.0.min(free), least.1.min(total)))
}

/// Counted from the field after the name, which can hold anything.
fn stat_field(path: &str, index: usize) -> Option<String> {
    Some(fs::read_to_string(path).ok()?.rsplit_once(')')?.1.split_whitespace().nth(index)?.to_owned())
}

fn allocated_bytes(pid: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let kilobytes: u64 = status.split_once("RssAnon:")?.1.split_whitespace().next()?.parse().ok()?;
    Some(kilobytes << 10)
}
