//! Lets in the holder of a task token, on the few routes that are for it.

use std::{collections::HashMap, sync::Arc, time::Duration};

use axum::{
    extract::{MatchedPath, Request},
    http::Method,
};
use parking_lot::Mutex;
use sha2::{Digest, Sha256};

use crate::{
    api::call::PERSON,
    auth::{Caller, TaskToken},
    budget::{Budget, BudgetLimits, TenantBudget},
    contract::{Code, Result},
    node::{Node, task_tokens},
};

/// Any other route is closed to it, so a new one is too. Each of these shows it only its own things.
const ROUTES: [(Method, &str); 15] = [
    (Method::POST, "/v1/fetch"),
    (Method::POST, "/v1/sessions"),
    (Method::GET, "/v1/sessions"),
    (Method::GET, "/v1/sessions/{session_id}"),
    (Method::DELETE, "/v1/sessions/{session_id}"),
    (Method::POST, "/v1/sessions/{session_id}/{tool}"),
    (Method::POST, "/v1/sessions/{session_id}/park"),
    (Method::GET, "/v1/sessions/{session_id}/timeline"),
    (Method::GET, "/v1/sessions/{session_id}/script"),
    (Method::POST, "/v1/files"),
    (Method::GET, "/v1/files/{file_id}"),
    (Method::GET, "/v1/screenshots/{screenshot_id}"),
    (Method::GET, "/v1/profiles"),
    (Method::GET, "/v1/tools"),
    (Method::POST, "/v1/tools/{name}"),
];
const LOOKUP_PATIENCE: Duration = Duration::from_secs(5);
const MAX_KNOWN: usize = 20_000;

pub struct TaskHolders {
    node: Arc<Node>,
    /// Anyone can cause a token's first lookup, so these queue here and not among the node's own.
    lookups: TenantBudget,
    /// The tenants of tokens that were seen here, by their hashes. A flood of made-up tokens holds up none of these.
    known: Mutex<HashMap<[u8; 32], String>>,
}

/// What a request asks for.
pub struct Asked {
    is_open_route: bool,
    is_as_person: bool,
}

impl Asked {
    pub fn by(request: &Request) -> Self {
        let route = request.extensions().get::<MatchedPath>().map(MatchedPath::as_str);
        let is_listed = ROUTES.iter().any(|(method, path)| method == request.method() && Some(*path) == route);
        Self {
            is_open_route: is_listed || matches!(route, Some("/mcp" | "/mcp/")),
            is_as_person: request.headers().contains_key(PERSON),
        }
    }
}

impl TaskHolders {
    pub fn new(node: Arc<Node>) -> Self {
        Self { node, lookups: Budget::new(BudgetLimits::one_each("lookups of tokens")).of(""), known: Mutex::default() }
    }

    pub async fn admit(&self, token: &str, asked: Asked) -> Result<Caller> {
        let ended = || Code::Unauthorized.because("This task's token has ended, or is not complete.");
        let caller = self.find(token).await?.ok_or_else(ended)?;
        match asked {
            Asked { is_open_route: false, .. } => Err(TaskToken::refusal("this route")),
            Asked { is_as_person: true, .. } => Err(TaskToken::refusal("calling as a person")),
            _ => Ok(caller),
        }
    }

    /// Postgres is asked each time, since any node may have ended the token.
    async fn find(&self, token: &str) -> Result<Option<Caller>> {
        let hash: [u8; 32] = Sha256::digest(token).into();
        let tenant = self.known.lock().get(&hash).cloned();
        if tenant.is_some() {
            return task_tokens::holder_of(&self.node, token, tenant.as_deref()).await;
        }
        let _turn = self.lookups.take_within(1, LOOKUP_PATIENCE).await?;
        let Some(caller) = task_tokens::holder_of(&self.node, token, None).await? else { return Ok(None) };
        let mut known = self.known.lock();
        if known.len() >= MAX_KNOWN {
            known.clear();
        }
        known.insert(hash, caller.tenant.clone());
        Ok(Some(caller))
    }
}
