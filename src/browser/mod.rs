//! Chromium processes and the pool of them.

mod catalog;
mod children;
mod context;
mod cores;
mod crowding;
mod discovery;
mod held_request;
mod install;
mod launch;
mod memory;
mod observer;
mod pool;
mod process;
mod resource_monitor;
mod scratch;
mod storage_processes;
mod trust;
mod usage;

pub use context::BrowserContext;
pub use crowding::CallUnderWay;
pub use held_request::HeldRequest;
pub use install::{InstallState, InstallStatus, Installer};
pub use launch::LaunchSettings;
pub use observer::ContextObserver;
pub use pool::{Pool, PoolSettings, ProcessSlot};
pub use process::{Interception, Process};
pub use scratch::Scratch;
pub use trust::ExtraCerts;
