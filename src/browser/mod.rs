//! Chromium processes and the pool of them.

mod catalog;
mod context;
mod discovery;
mod install;
mod keepers;
mod launch;
mod memory;
mod pool;
mod process;
mod scratch;
mod trust;

pub use context::{Context, ContextObserver};
pub use install::{InstallState, InstallStatus, Installer};
pub use launch::LaunchSettings;
pub use pool::{Pool, PoolSettings, Seat};
pub use process::{Interception, Process};
pub use scratch::Scratch;
pub use trust::ExtraCerts;
