//! Makes a new session, up to its first blank tab.

use std::{sync::Arc, time::Duration};

use chrono::Utc;
use tokio::{
    sync::OwnedSemaphorePermit,
    time::{Instant, sleep},
};
use url::Url;
use uuid::Uuid;

use super::{core::Node, renewal::hold_lease, secrets::Secrets, task_bounds};
use crate::{
    auth::{Caller, Scope, TaskToken},
    browser::{CallUnderWay, Urgency},
    context::{StorageState, navigation_error},
    contract::{Code, Result},
    net::Login,
    secret::{Concealed, SecretInfo},
    session::{
        CallOptions, Checkpoint, Profile, Requester, Session, SessionOptions, Terms, Turn, ending, without_passwords,
    },
    store::NewSession,
};

/// How long a fetch waits for its tenant's earlier ones, and for its quota.
const TURN_PATIENCE: Duration = Duration::from_secs(30);
/// Any node may end a session of the tenant's.
const QUOTA_LOOK_GAP: Duration = Duration::from_millis(100);

pub struct NewSessionRequest {
    /// None for a blank tab.
    pub url: Option<Url>,
    /// Where an open would be refused for its tenant's quota, it waits for a while.
    pub waits_its_turn: bool,
    pub options: SessionOptions,
    pub storage_state: Option<StorageState>,
    pub login: Option<Login>,
    /// What a DevTools client must show, if the session takes any.
    pub devtools_token: Option<String>,
    pub thread_id: Option<String>,
    pub bot_id: Option<String>,
    pub idle_timeout: Duration,
    pub lifetime: Option<Duration>,
}

/// Returns the turn of the new session's first call, which must end in [`Turn::end_first`], and its secrets.
pub async fn new_session(
    node: &Node,
    caller: &Caller,
    request: NewSessionRequest,
    options: CallOptions,
    requester: Requester,
) -> Result<(Turn, Vec<SecretInfo>)> {
    let NewSessionRequest { url, storage_state, idle_timeout, .. } = &request;
    let task = caller.task.as_deref();
    if let Some(task) = task {
        task_bounds::check_open(&task.bounds, &request.options, request.lifetime)?;
        // It would be saved over the backend's login.
        if storage_state.is_some() && request.options.profile.is_some() {
            return Err(TaskToken::refusal("storage_state in a session with a profile"));
        }
    }
    let lifetime = node.lifetimes.choose(request.lifetime, *idle_timeout)?;
    hold_lease(node).await?;
    let store = node.store().tenant(&caller.tenant);
    let profile = match &request.options.profile {
        Some(name) => store.profile(name).await?,
        None => None,
    };
    let Profile { mut state, concealed: remembered } =
        profile.as_deref().map(Profile::decode).transpose()?.unwrap_or_default();
    let from_profile = state.clone();
    state.extend(storage_state.clone().unwrap_or_default());
    state.local_storage().and(state.databases())?;
    let bare_url = url.as_ref().map_or_else(|| "about:blank".into(), |url| Login::split_from(url).0.to_string());

    let (secrets, values) = Secrets::of(node, caller).load(&request.options.secrets).await?;
    let concealed = Arc::new(Concealed::default());
    concealed.add([remembered, values].concat())?;
    concealed.note_visit(|| Some(url.as_ref()?.origin().ascii_serialization()));

    let checkpoint = Checkpoint {
        concealed: concealed.values_of_secrets(),
        ..Checkpoint::first(request.options.clone(), state.clone(), url.as_ref(), request.login.clone())
    };
    let (id, ends_at, internal) = (Uuid::new_v4(), Utc::now() + lifetime, caller.has(Scope::Internal));
    let ends_at = task.map_or(ends_at, |task| ends_at.min(task.expires_at));
    let policy = request.options.policy(&caller.tenant, internal)?;
    node.host.egress.check_proxy(&policy).await.map_err(navigation_error)?;
    if let Some(url) = url {
        node.host.egress.check(&policy, url).await.map_err(navigation_error)?;
    }
    let row = NewSession {
        id,
        node_id: node.id(),
        url: &without_passwords(&concealed.redactor().apply(&bare_url)),
        thread_id: request.thread_id.as_deref(),
        bot_id: request.bot_id.as_deref(),
        internal,
        idle_timeout: *idle_timeout,
        ends_at,
        devtools_token: request.devtools_token.as_deref(),
        checkpoint: &checkpoint.to_bytes()?,
        is_restricted: request.options.is_restricted(),
        task_token_id: request.options.task_token_id,
        label: task.and_then(|task| task.label.as_deref()),
    };
    let (under_way, capacity) = match request.waits_its_turn {
        true => wait_for_place(node, &caller.tenant, row, &requester).await?,
        false => take_place(node, &caller.tenant, row, &requester).await?,
    };
    tracing::Span::current().record("session", id.to_string());

    let terms = Terms { id, policy, options: request.options.clone(), idle_timeout: *idle_timeout, ends_at, concealed };
    // What the profile lacks counts as a change, and so is saved to it.
    let session =
        Session::new(node.host.clone(), terms, Checkpoint { state: from_profile, ..checkpoint }, None, capacity);
    let admit = async {
        node.sessions.admit(session.clone());
        match request.options.profile.as_ref().filter(|_| profile.is_none()) {
            Some(name) => store.create_profile(name, b"{}").await.map(drop),
            None => Ok(()),
        }
    };
    let turn =
        Turn::begin_first(&session, under_way, admit, (&state, storage_state.is_some()), options, requester).await;
    if turn.is_err() {
        ending::discard_unopened(&session).await;
    }
    turn.map(|turn| (turn, secrets))
}

/// Among the calls that run, among the node's sessions, and in the tenant's quota.
type Place = (CallUnderWay, OwnedSemaphorePermit);

async fn take_place(node: &Node, tenant: &str, row: NewSession<'_>, requester: &Requester) -> Result<Place> {
    let under_way = requester.wait_in_queue(node.host.load.begin_call(tenant, Urgency::Open)).await?;
    let _turn_to_open = node.sessions.turn_to_open(tenant).await?;
    let capacity = node.sessions.reserve()?;
    requester.timing.phase("db", node.store().tenant(tenant).insert_session(row)).await?;
    Ok((under_way, capacity))
}

async fn wait_for_place(node: &Node, tenant: &str, row: NewSession<'_>, requester: &Requester) -> Result<Place> {
    let given_up_at = Instant::now() + TURN_PATIENCE;
    let _turn = requester.wait_in_queue(node.sessions.turn_to_fetch(tenant, TURN_PATIENCE)).await?;
    loop {
        match take_place(node, tenant, row, requester).await {
            // Without a time to try again, waiting does not help.
            Err(full)
                if full.code == Code::QuotaExceeded
                    && full.more.retry_after_s.is_some()
                    && Instant::now() < given_up_at =>
            {
                requester.timing.phase("queue", sleep(QUOTA_LOOK_GAP)).await;
            }
            outcome => return outcome,
        }
    }
}
