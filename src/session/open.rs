//! Makes a new session, up to its first blank tab.

use std::{sync::Arc, time::Duration};

use chrono::Utc;
use url::Url;
use uuid::Uuid;

use super::{
    Call, CallOptions, Node, Session, SessionOptions, StorageState, Timing,
    browsing::navigation_error,
    checkpoint::{Checkpoint, SavedTab, decode},
    live::Terms,
};
use crate::{
    auth::{Caller, Scope},
    contract::{CloseReason, Result, TabId},
    store::NewSession,
};

pub struct NewSessionRequest {
    pub url: Url,
    pub options: SessionOptions,
    pub storage_state: Option<StorageState>,
    pub thread_id: Option<String>,
    pub bot_id: Option<String>,
    pub idle_timeout: Duration,
}

impl Node {
    /// Returns the new session's first call, which must end in [`Self::end_open`].
    pub async fn open(
        self: &Arc<Self>,
        caller: &Caller,
        request: NewSessionRequest,
        options: CallOptions,
        timing: Arc<Timing>,
    ) -> Result<Call> {
        let NewSessionRequest { url, storage_state, idle_timeout, .. } = &request;
        self.hold_lease().await?;
        let (tenant, internal) = (caller.tenant.clone(), caller.has(Scope::Internal));
        let store = self.store.tenant(&caller.tenant);
        let profile = match &request.options.profile {
            Some(name) => store.profile(name).await?,
            None => None,
        };
        let mut state: StorageState = profile.as_deref().map(decode).transpose()?.unwrap_or_default();
        let from_profile = state.clone();
        state.extend(storage_state.clone().unwrap_or_default());
        state.local_storage()?;

        // Restorable from the first moment. The caller gave this URL, so it may carry the token.
        let first_tab = SavedTab {
            id: TabId(1),
            url: Some(url.to_string()),
            is_entitled: true,
            session_storage: Default::default(),
        };
        let checkpoint = Checkpoint {
            options: request.options.clone(),
            state,
            tabs: vec![first_tab],
            active_tab: Some(TabId(1)),
            last_tab_id: 1,
        };
        let (stored, state) = (checkpoint.to_bytes()?, checkpoint.state.clone());
        let (id, ends_at) = (Uuid::new_v4(), Utc::now() + self.session_lifetime);
        let terms = Terms { id, tenant, internal, idle_timeout: *idle_timeout, ends_at };
        self.egress.check(&terms.policy(&request.options)?, url).await.map_err(navigation_error)?;
        let application = self.apply_for_seat(&caller.tenant).await?;
        // What the profile lacks counts as a change, and so is saved to it.
        let session = Session::new(terms, Checkpoint { state: from_profile, ..checkpoint }, self.reserve()?)?;

        let row = NewSession {
            id,
            node_id: self.id(),
            url: url.as_str(),
            thread_id: request.thread_id.as_deref(),
            bot_id: request.bot_id.as_deref(),
            internal,
            idle_timeout: *idle_timeout,
            ends_at,
            checkpoint: &stored,
        };
        timing.phase("db", store.insert_session(row)).await?;
        drop(application);
        tracing::Span::current().record("session", id.to_string());
        let turn = session.take_turn().await?;
        self.admit(&session);

        let furnished = async {
            if let Some(name) = session.options.profile.as_ref().filter(|_| profile.is_none()) {
                store.create_profile(name, b"{}").await?;
            }
            let (browsing, seat) = timing.phase("context", self.furnish(&session)).await?;
            session.place(Some((browsing.clone(), seat)));
            let call = Call::new(self.clone(), session.clone(), browsing, options, timing.clone(), Some(turn));
            let loading = self.progress(None, None);
            call.browsing.load_state(&state, storage_state.is_some(), &*call.browsing.tab(None)?, &loading).await?;
            Ok(call)
        };
        let outcome = furnished.await;
        if outcome.is_err() {
            self.discard(&session).await;
        }
        outcome
    }

    /// Only now is the stock refilled, since that would compete with the first page for the processor.
    pub async fn end_open(&self, call: &Call, succeeded: bool) {
        if !succeeded {
            self.discard(&call.session).await;
        }
        self.stock.refill(&call.browsing.context.process);
    }

    /// Nobody knows the session's id, so it goes even if its row cannot be closed now. The row then expires.
    async fn discard(&self, session: &Session) {
        let _ = self.close(session, CloseReason::OpenFailed).await;
        self.dismiss(session, Some(CloseReason::OpenFailed));
    }
}
