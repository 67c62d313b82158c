//! This process among others: its sessions, its lease, take-overs, upkeep, warm contexts and shutdown.
//!
//! `Node` is the core. Each job on it is a small type that borrows it.

mod browsers;
mod core;
mod devtools;
mod directory;
mod key_change;
mod lease;
mod lifetimes;
mod open;
mod records;
mod renewal;
mod request_keys;
mod script;
mod secrets;
mod sessions;
mod shares;
mod shutdown;
mod stock;
mod upkeep;

pub use browsers::{BrowserStatus, Browsers};
pub use devtools::{DEVTOOLS_PATH, devtools_session, devtools_url};
pub use directory::{Directory, Located, Owner};
pub use lifetimes::Lifetimes;
pub use open::{NewSessionRequest, Opener};
pub use records::{Quotas, Records};
pub use request_keys::RequestKey;
pub use script::Script;
pub use secrets::Secrets;
pub use shares::{SHARE_PREFIX, Shares};
pub use shutdown::Shutdown;
pub use upkeep::Upkeep;

pub use self::core::{Node, NodeSettings};
// What the types above take and give.
pub use crate::{
    browser::InstallStatus,
    store::{
        Activity, FileKind, KeyStatus, MAX_FILE_BYTES, PIECE_BYTES, ParkedSession, ProfileInfo, QuotaOverride,
        SessionFilter, SessionInfo, SessionStatus, Step, StoredFile, Usage,
    },
};
