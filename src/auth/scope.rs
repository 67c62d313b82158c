use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// A permission beyond driving one's own sessions.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    clap::ValueEnum,
    strum::Display,
    strum::EnumString,
    Serialize,
    Deserialize,
    ToSchema,
)]
#[serde(rename_all = "lowercase")]
#[schema(as = TokenScope)]
#[strum(serialize_all = "lowercase")]
pub enum Scope {
    /// May reach the local service
    Internal,
    /// May run JavaScript in pages
    Evaluate,
    /// May export cookies and local storage
    Storage,
    /// May read the headers and bodies of pages' requests
    Network,
    /// May open sessions for Playwright and Puppeteer, which can run JavaScript and read cookies
    Cdp,
    /// May store and delete secrets
    Secrets,
    /// May see and answer the writes that sessions hold for approval
    Approve,
    /// May set and delete the tenant's webhook
    Webhooks,
    /// May set quotas, list and erase tenants, and install a browser; counts only for the operator tenant
    Admin,
}

impl Scope {
    /// Whether a task token may have it. The others reach beyond its own sessions.
    pub fn is_for_tasks(self) -> bool {
        matches!(self, Self::Internal | Self::Evaluate | Self::Storage | Self::Network | Self::Cdp)
    }
}
