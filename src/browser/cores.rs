//! Confines processes to some of the cores. Unlike a lowered priority, an ordinary user can undo that.

#[cfg(target_os = "linux")]
use nix::{
    sched::{CpuSet, sched_getaffinity, sched_setaffinity},
    unistd::Pid,
};

/// Those that the service may use, also under a container's quota.
pub fn core_count() -> usize {
    std::thread::available_parallelism().map_or(1, Into::into)
}

/// Whether the service may run on the core of each number. Blocks.
#[cfg(target_os = "linux")]
pub fn usable_cores() -> impl Fn(usize) -> bool {
    let cores = sched_getaffinity(Pid::this()).ok();
    move |number| cores.is_none_or(|cores| cores.is_set(number) == Ok(true))
}

#[cfg(not(target_os = "linux"))]
pub fn usable_cores() -> impl Fn(usize) -> bool {
    |_| true
}

/// A confined process leaves a quarter of the node's cores free, and at least one of two. Blocks.
#[cfg(target_os = "linux")]
pub fn set_confined(pid: u32, is_confined: bool, node_cores: usize) {
    let Ok(mut cores) = sched_getaffinity(Pid::this()) else { return };
    if is_confined {
        let kept = (node_cores * 3 / 4).max(1);
        let others: Vec<_> = (0..CpuSet::count()).filter(|core| cores.is_set(*core) == Ok(true)).skip(kept).collect();
        for core in others {
            let _ = cores.unset(core);
        }
    }
    for thread in super::usage::threads_of(pid) {
        let _ = sched_setaffinity(Pid::from_raw(thread), &cores);
    }
}

/// Other systems have no way to do it.
#[cfg(not(target_os = "linux"))]
pub fn set_confined(_: u32, _: bool, _: usize) {}
