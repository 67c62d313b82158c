//! This process among others: its sessions, its lease, take-overs, upkeep, warm contexts and shutdown.
//!
//! `Node` holds the data. Each job on it is a module of functions that take a `Node`.

pub mod approvals;
pub mod browsers;
mod core;
mod devtools;
pub mod directory;
pub mod erasure;
pub mod feed;
mod feed_waits;
pub mod fetched_texts;
mod key_change;
mod lease;
mod lifetimes;
mod old_steps;
pub mod open;
pub mod quotas;
mod records;
mod renewal;
mod request_keys;

mod secrets;
mod sessions;
pub mod shares;
pub mod shutdown;
mod task_bounds;
pub mod task_tokens;
pub mod upkeep;
mod warm_contexts;
pub mod webhooks;

pub use browsers::BrowserStatus;
pub use devtools::{BROWSER_PATH, DEVTOOLS_PATH, devtools_session, devtools_url};
pub use directory::{Located, Owner};
pub use lifetimes::Lifetimes;
pub use open::NewSessionRequest;
pub use records::Records;
pub use request_keys::RequestKey;

pub use secrets::Secrets;
pub use shares::SHARE_PREFIX;

pub use self::core::{Node, NodeSettings};
// What the types above take and give.
pub use crate::{
    browser::InstallStatus,
    session::record::ReplayScript,
    store::{
        Activity, Approval, FeedEvent, FileKind, Grouping, KeyStatus, MAX_FILE_BYTES, PIECE_BYTES, ParkedSession,
        Period, PeriodUsage, ProfileInfo, QuotaOverride, SessionFilter, SessionInfo, SessionStatus, Step, StoredFile,
        Usage, UsageGroup,
    },
};
