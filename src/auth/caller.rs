//! The tenant and scopes that a verified token stands for.

use std::sync::Arc;

use uuid::Uuid;

use super::{scope::Scope, task::TaskToken};
use crate::contract::{self, Code, SessionId};

const MAX_TENANT_LENGTH: usize = 128;

#[derive(Clone, Debug)]
pub struct Caller {
    pub tenant: String,
    scopes: Vec<Scope>,
    /// Set for someone who came by a share's link, and may use nothing else of the tenant's.
    pub guest: Option<Guest>,
    /// Set for the holder of a task token.
    pub task: Option<Arc<TaskToken>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Guest {
    pub share_id: Uuid,
    pub session_id: SessionId,
    pub may_control: bool,
}

impl Caller {
    pub fn require(&self, scope: Scope) -> contract::Result<()> {
        if self.has(scope) {
            return Ok(());
        }
        if self.task.is_some() {
            return Err(TaskToken::refusal(format_args!("what needs the {scope} scope")));
        }
        let whose = if scope == Scope::Admin { " of the operator tenant" } else { "" };
        let refusal = Code::Forbidden.because(format!("This needs a token{whose} with the {scope} scope."));
        Err(refusal.with(|more| more.required_scope = Some(scope.to_string())))
    }

    /// Unknown scope names are ignored: an identity provider adds its own.
    pub(super) fn new<'a>(tenant: String, scope_names: impl Iterator<Item = &'a str>, operator_tenant: &str) -> Self {
        let scopes = scope_names
            .filter_map(|name| name.parse().ok())
            .filter(|scope| *scope != Scope::Admin || tenant == operator_tenant)
            .collect();
        Self { tenant, scopes, guest: None, task: None }
    }

    /// The holder of a token for one session. `is_internal` says whether that may reach the local service.
    pub fn of_one_session(tenant: String, guest: Option<Guest>, is_internal: bool) -> Self {
        Self { tenant, scopes: Vec::from_iter(is_internal.then_some(Scope::Internal)), guest, task: None }
    }

    pub fn of_task(tenant: String, task: TaskToken) -> Self {
        Self { tenant, scopes: task.bounds.scopes.clone(), guest: None, task: Some(Arc::new(task)) }
    }

    pub fn task_token_id(&self) -> Option<Uuid> {
        self.task.as_ref().map(|task| task.id)
    }

    pub fn has(&self, scope: Scope) -> bool {
        self.scopes.contains(&scope)
    }
}

/// Tenant names go into a header and into logs, so they hold no spaces or control characters.
pub fn check_tenant(name: &str) -> Result<(), String> {
    if (1..=MAX_TENANT_LENGTH).contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Ok(());
    }
    Err(format!("a tenant name is 1 to {MAX_TENANT_LENGTH} visible ASCII characters, without spaces"))
}
