//! What it takes to make a session again. This is a stored format: add fields with defaults, and change none.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use url::Url;

use super::{
    drafts::Drafts,
    record::{TypedPassword, Variables},
    saved_fields::SavedDocument,
    terms::SessionOptions,
};
use crate::{
    context::{ByOrigin, Context, StorageState, read_back, transfer},
    contract::{Error, Event, Result, TabId},
    heavy,
    net::Login,
    page::Tab,
    secret::SecretValue,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Checkpoint {
    pub options: SessionOptions,
    pub state: StorageState,
    pub tabs: Vec<SavedTab>,
    pub active_tab: Option<TabId>,
    pub last_tab_id: u64,
    pub logins: Vec<Login>,
    pub concealed: Vec<SecretValue>,
    pub passwords: Vec<TypedPassword>,
    /// The profile's latest save left out what the quota had no room for.
    pub is_profile_short: bool,
    /// From its parking until it is awake again.
    pub parked: Option<Parked>,
    pub drafts: Drafts,
    pub variables: Variables,
}

/// What a parked session keeps beyond what survives a crash.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Parked {
    /// By the number of their tab.
    pub pages: BTreeMap<u64, SavedPage>,
    pub not_kept: Vec<String>,
    /// Those that the agent has not been given.
    pub events: Vec<Event>,
    /// The agent has not seen the pages since an earlier restore.
    pub is_unseen: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedPage {
    /// Only format version 2 wrote these.
    pub documents: Vec<SavedDocument>,
    /// A digest of what it showed, if a snapshot tells all of that.
    pub look: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedTab {
    pub id: TabId,
    /// The latest page that was reached by GET.
    pub url: Option<String>,
    /// Whether loading it again may carry the internal token.
    pub is_entitled: bool,
    pub session_storage: ByOrigin,
}

/// A session's latest checkpoint, and how far Postgres is behind it.
pub struct LatestCheckpoint {
    pub checkpoint: Checkpoint,
    pub is_stored: bool,
    /// The state whose changes the session's profile has, where that is not the checkpoint's.
    pub profile_base: Option<StorageState>,
}

impl LatestCheckpoint {
    pub fn stored(checkpoint: Checkpoint) -> Self {
        // Which part the profile lacks was known only to the node before, so all its storage counts as changed.
        let profile_base = checkpoint.is_profile_short.then(|| checkpoint.state.cookies_only());
        Self { checkpoint, is_stored: true, profile_base }
    }

    pub fn replace(&mut self, next: Checkpoint, has_profile: bool) {
        if next == self.checkpoint {
            return;
        }
        let earlier = std::mem::replace(&mut self.checkpoint, next);
        self.is_stored = false;
        let is_as_earlier = || earlier.state == self.checkpoint.state && earlier.concealed == self.checkpoint.concealed;
        if has_profile && self.profile_base.is_none() && !is_as_earlier() {
            self.profile_base = Some(earlier.state);
        }
    }
}

impl Checkpoint {
    /// Makes a session restorable from its first moment. The caller gave `url`, so it may carry the internal token.
    pub fn first(options: SessionOptions, state: StorageState, url: Option<&Url>, login: Option<Login>) -> Self {
        let (url, login_in_url) = url.map(Login::split_from).unzip();
        let tab =
            SavedTab { id: TabId(1), url: url.map(Into::into), is_entitled: true, session_storage: ByOrigin::new() };
        Self {
            options,
            state,
            active_tab: Some(tab.id),
            last_tab_id: tab.id.0,
            tabs: vec![tab],
            logins: login.into_iter().chain(login_in_url.flatten()).collect(),
            ..Self::default()
        }
    }

    pub fn drafts(&self) -> Drafts {
        let mut drafts = self.drafts.clone();
        for SavedTab { id, url, .. } in &self.tabs {
            let page = self.parked.as_ref().and_then(|parked| parked.pages.get(&id.0));
            let documents = page.into_iter().flat_map(|page| page.documents.clone());
            drafts.entries.extend(documents.flat_map(|it| it.into_entries(*id, url.as_deref().unwrap_or_default())));
        }
        drafts
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let items = self.tabs.iter().flat_map(|tab| tab.session_storage.values()).flat_map(|items| items.iter());
        let size = self.state.size() + items.map(|(name, value)| name.len() + value.len()).sum::<usize>();
        heavy::work_on(size, || serde_json::to_vec(self)).map_err(Error::internal)
    }

    pub fn active_url(&self) -> Option<&str> {
        self.tabs.iter().find(|tab| Some(tab.id) == self.active_tab)?.url.as_deref()
    }

    /// The next checkpoint. A browser that has died still has all to give but its cookies.
    pub(super) async fn follow(&self, context: &Context) -> Result<Self> {
        read_back::routinely(context).await;
        // A browser that quits closes its tabs first. Cookies that come after this show that it was not quitting.
        let list = context.tabs.list();
        let (open, active_tab, last_tab_id) = (list.open, list.active, list.last_id);
        let tabs = open.iter().map(|tab| self.follow_tab(tab, context)).collect();
        let mut next = Self {
            options: self.options.clone(),
            tabs,
            active_tab,
            last_tab_id,
            logins: context.logins(),
            is_profile_short: self.is_profile_short,
            ..Self::default()
        };
        match transfer::export_storage(context).await {
            Err(_) if context.has_crashed() => {
                next.state = self.state.clone();
                transfer::update_origins(context, &mut next.state);
                if self.tabs.iter().any(|saved| open.iter().all(|tab| tab.id != saved.id)) {
                    (next.tabs, next.active_tab) = (self.tabs.clone(), self.active_tab);
                }
            }
            state => next.state = state?,
        }
        Ok(next)
    }

    fn follow_tab(&self, tab: &Tab, context: &Context) -> SavedTab {
        let (url, is_entitled) = match (tab.repeatable_url(), self.tabs.iter().find(|saved| saved.id == tab.id)) {
            (Some(url), _) => (Some(url.clone()), context.tabs.may_repeat(tab.id, &url)),
            // Its page did not come at the last restore, and may at the next.
            (None, Some(saved)) => (saved.url.clone(), saved.is_entitled),
            (None, None) => (None, false),
        };
        SavedTab { id: tab.id, url, is_entitled, session_storage: transfer::session_storage_of(context, tab.id) }
    }
}

/// The parser's own message could quote a cookie.
pub fn decode<T: DeserializeOwned>(stored: &[u8]) -> Result<T> {
    heavy::work_on(stored.len(), || serde_json::from_slice(stored))
        .map_err(|cause| Error::internal(format!("a stored state is unreadable: {:?}", cause.classify())))
}
