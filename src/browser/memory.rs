//! Ends pages that hold too much memory. V8's own limit covers its heap, but not buffers, images or the DOM.

use std::time::Duration;

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use super::Process;
use crate::cdp::commands::GetProcessInfo;

pub async fn end_oversized_pages(process: &Process, limit_mb: u64) {
    let listing = tokio::time::timeout(Duration::from_secs(1), process.channel.call(GetProcessInfo {}));
    let Ok(Ok(listing)) = listing.await else { return };
    let renderers = listing.process_info.iter().filter(|child| child.r#type == "renderer");
    let pids: Vec<Pid> = renderers.map(|child| Pid::from_u32(child.id)).collect();
    let _ = tokio::task::spawn_blocking(move || {
        let mut system = System::new();
        let memory_only = ProcessRefreshKind::nothing().without_tasks().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&pids), true, memory_only);
        for page in system.processes().values().filter(|page| page.memory() >> 20 > limit_mb) {
            tracing::warn!(megabytes = page.memory() >> 20, "ending a page that holds too much memory");
            page.kill();
        }
    })
    .await;
}
