//! Writes an origin's web storage before any of its pages has run, and reaches its IndexedDB.

use std::collections::BTreeMap;

use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use super::{core::Tab, driver::Driver, empty_page::STORAGE_PATH, navigation, script::Script, state::TabState};
use crate::{
    cdp::{
        CdpError, Channel,
        commands::{EnableFetch, EvaluateToValue, UrlPattern},
        mend_surrogates,
    },
    contract::Result,
    page::{
        deadline::Deadline,
        script::{
            DATABASES_SOURCE,
            tab::{FillStorage, OriginWithFiles},
        },
    },
};

pub type StorageItems = BTreeMap<String, String>;

pub async fn fill_origin(driver: Driver<'_>, origin: &str, local: &StorageItems, session: &StorageItems) -> Result<()> {
    let Driver { tab, progress } = driver;
    let deadline = progress.navigation_deadline();
    tab.update(TabState::go_offline);
    tab.channel.send(EnableFetch { patterns: vec![UrlPattern::new("*")], handle_auth_requests: false });
    let filled = async {
        let url = format!("{origin}{STORAGE_PATH}");
        if tab.url() != url {
            navigation::go_to(driver, &url, deadline).await?;
        }
        let items = FillStorage { origin, local: local.iter().collect(), session: session.iter().collect() };
        Script(tab).ask(&*tab.document(deadline).await?, items, deadline).await
    };
    let filled = filled.await;
    tab.update(TabState::go_online);
    tab.environment.requests.lock().intercept(&tab.channel);
    filled.map(drop)
}

/// The origin of the tab's page, if it keeps files in its private file system. No checkpoint holds those.
pub async fn origin_with_files(tab: &Tab, deadline: Deadline) -> Option<String> {
    let document = tab.document(deadline).await.ok()?;
    Script(tab).ask(&document, OriginWithFiles {}, deadline).await.ok()?.unless_gone()?
}

/// Runs `script/databases` in one document. Its calls have no deadline of their own.
pub struct DatabaseScript {
    channel: Channel,
    world: Option<String>,
}

impl DatabaseScript {
    /// Out of the page's reach. None unless the tab has a document that can answer.
    pub fn in_tab(tab: &Tab) -> Option<Self> {
        let document = tab.read(|state| state.document()).filter(|_| tab.check_usable().is_ok())?;
        Some(Self { channel: document.channel.clone(), world: Some(document.world.clone()) })
    }

    pub fn in_empty_page(channel: &Channel) -> Self {
        Self { channel: channel.clone(), world: None }
    }

    pub async fn call<T: DeserializeOwned>(&self, request: &(impl Serialize + Sync)) -> Result<T, CdpError> {
        let unreadable = |cause: serde_json::Error| CdpError::Unreadable(format!("databases: {:?}", cause.classify()));
        let expression =
            format!("({DATABASES_SOURCE})({})", json!(serde_json::to_string(request).map_err(unreadable)?));
        let evaluation =
            EvaluateToValue { unique_context_id: self.world.clone(), ..EvaluateToValue::in_page(expression) };
        let Some(Value::String(reply)) = self.channel.call(evaluation).await?.result.value else {
            return Err(CdpError::Refused("the document has no access to IndexedDB".into()));
        };
        let mut reply = reply.into_bytes();
        mend_surrogates(&mut reply);
        serde_json::from_slice(&reply).map_err(unreadable)
    }
}
