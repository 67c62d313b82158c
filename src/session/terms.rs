//! What is fixed when a session opens.

use std::{sync::Arc, time::Duration};

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::{
    contract::{Error, Result, SessionId},
    keys::new_secret,
    net::{AllowedDomains, AllowedWrites, OriginHeaders, OwnProxy, Policy, WriteMode, WriteRule},
    page::{Emulation, Permission, RequestRules, ResourceKind},
    secret::Concealed,
};

pub struct Terms {
    pub id: SessionId,
    /// Names the tenant, and says whether the session may reach the local service.
    pub policy: Policy,
    pub options: SessionOptions,
    pub idle_timeout: Duration,
    pub ends_at: DateTime<Utc>,
    /// The values of its secrets. More come as they change.
    pub concealed: Arc<Concealed>,
}

/// Part of the stored checkpoint.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SessionOptions {
    pub emulation: Emulation,
    pub browser_id: Option<String>,
    pub profile: Option<String>,
    pub allowed_domains: Option<Vec<String>>,
    pub throttle_ms: u64,
    pub rest_after_ms: Option<u64>,
    pub park_after_s: Option<u64>,
    /// The names of those that it may type.
    pub secrets: Vec<String>,
    pub is_fully_recorded: bool,
    pub proxy: Option<OwnProxy>,
    pub headers: OriginHeaders,
    pub blocked: Vec<ResourceKind>,
    /// DevTools clients may connect to it.
    pub has_devtools: bool,
    pub writes: WriteMode,
    pub allowed_writes: Vec<String>,
    pub approval_timeout_s: Option<u64>,
    pub follows_redraws: bool,
    /// The task token that opened it.
    pub task_token_id: Option<Uuid>,
}

impl SessionOptions {
    pub fn policy(&self, tenant: &str, internal: bool) -> Result<Policy> {
        let domains = self.allowed_domains.as_deref().map(AllowedDomains::parse).transpose();
        let domains = domains.map_err(|cause| Error::invalid(format!("allowed_domains: {cause}.")))?;
        let proxy = self.proxy.as_ref().map(OwnProxy::parse).transpose();
        let proxy = proxy.map_err(|cause| Error::invalid(format!("proxy.server: {cause}.")))?;
        let allowed = AllowedWrites::parse(&self.allowed_writes);
        let allowed = allowed.map_err(|cause| Error::invalid(format!("allowed_writes: {cause}.")))?;
        let writes = WriteRule { mode: self.writes, allowed };
        let (tenant, domains) = (tenant.to_owned(), domains.unwrap_or_default());
        Ok(Policy {
            tenant,
            internal,
            traffic: Default::default(),
            domains,
            writes,
            proxy,
            token_placeholder: self.has_devtools.then(new_secret),
            is_for_task: self.task_token_id.is_some(),
        })
    }

    /// Whether a node of an earlier release would let it do more, or show more, than this one does.
    pub fn is_restricted(&self) -> bool {
        self.writes != WriteMode::Allow
            || self.allowed_domains.is_some()
            || !self.secrets.is_empty()
            || self.task_token_id.is_some()
    }

    pub(super) fn request_rules(&self) -> RequestRules {
        RequestRules::new(self.headers.clone(), self.blocked.clone())
    }

    /// A DevTools client sees all of its process, the write gate judges all of it, and the sessions of a
    /// process share a clipboard.
    pub(super) fn needs_own_process(&self) -> bool {
        self.has_devtools
            || self.writes != WriteMode::Allow
            || self.emulation.permissions.contains(&Permission::ClipboardRead)
    }
}

impl Terms {
    /// The most that a picture of the viewport takes.
    pub fn viewport_bytes(&self) -> usize {
        let (width, height) = self.options.emulation.viewport();
        4 * width as usize * height as usize
    }
}
