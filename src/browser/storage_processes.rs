//! The children of a browser that hold its contexts' cookies and storage, in memory only.
//!
//! Chromium replaces one that dies and says nothing, which would log every session out and then save that.

use nix::{sys::signal::kill, unistd::Pid};
use parking_lot::Mutex;

use crate::cdp::{Channel, commands::GetProcessInfo};

const KINDS: [&str; 2] = ["network.mojom.NetworkService", "storage.mojom.StorageService"];

#[derive(Default)]
pub struct StorageProcesses(Mutex<Vec<Pid>>);

impl StorageProcesses {
    /// They start with the first context, and some builds run them inside the browser's own process.
    pub async fn find(&self, browser: &Channel) {
        if !self.0.lock().is_empty() {
            return;
        }
        let Ok(listing) = browser.call(GetProcessInfo {}).await else { return };
        let storage_processes = listing.process_info.iter().filter(|child| KINDS.contains(&child.r#type.as_str()));
        let pids = storage_processes.filter_map(|child| child.id.try_into().ok()).map(Pid::from_raw);
        self.0.lock().extend(pids.filter(|pid| exists(*pid)));
    }

    pub fn are_alive(&self) -> bool {
        self.0.lock().iter().copied().all(exists)
    }
}

fn exists(pid: Pid) -> bool {
    kill(pid, None).is_ok()
}
