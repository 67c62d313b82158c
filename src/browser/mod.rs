//! Chromium processes and the pool of them.

mod catalog;
mod cgroup;
mod children;
mod context;
mod copies;
mod cores;
mod crowding;
mod discovery;
mod held_request;
mod idle_cores;
mod install;
mod launch;
mod load;
mod memory;
mod observer;
mod pool;
mod process;
mod resource_monitor;
mod run_queue;
mod scratch;
mod storage_processes;
mod trust;
mod usage;

pub use context::BrowserContext;
pub use cores::core_count;
pub use held_request::HeldRequest;
pub use install::{InstallState, InstallStatus, Installer};
pub use launch::LaunchSettings;
pub use load::{CallUnderWay, NodeLoad};
pub use observer::ContextObserver;
pub use pool::{Pool, PoolSettings, ProcessSlot};
pub use process::{Interception, Process};
pub use run_queue::Urgency;
pub use scratch::Scratch;
pub use trust::ExtraCerts;
pub use usage::node_memory;
