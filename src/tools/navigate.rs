use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use tokio::time::Instant;
use utoipa::ToSchema;

use super::{
    read_guard::is_same_place,
    registry::{ModelText, Steers, Takes, Tool, Transcript},
};
use crate::{
    contract::{Error, PageState, Result},
    page::HistoryMove,
    session::{ActingCall, Destination, actions, record::CallKind, view},
};

/// Go to a URL, or back, forward or reload.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Navigate {
    url: Option<String>,
    /// Instead of url.
    history: Option<HistoryMove>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Navigated {
    #[serde(flatten)]
    page: PageState,
    /// Whether the server or a script sent the tab on to another URL.
    redirected: bool,
    navigation_ms: u64,
    /// When the page had arrived.
    timestamp: DateTime<Utc>,
}

impl ModelText for Navigated {
    fn write(&self, text: &mut Transcript) {
        text.part(&self.page).flag("redirected", self.redirected);
    }
}

impl Tool for Navigate {
    const NAME: &str = "navigate";
    const TAKES: Takes = Takes::PageState;
    const EXAMPLE: &str = r#"{"url": "/ui/sample.html?page=2"}"#;
    type Access = Steers;
    type Output = Navigated;

    fn call_kind(&self) -> CallKind {
        CallKind::Navigate
    }

    async fn run(&self, call: &ActingCall) -> Result<Navigated> {
        let url = self.url.as_deref().map(|url| call.resolve(url)).transpose()?;
        let tab = call.tab()?;
        let destination = match (&url, self.history) {
            (Some(url), None) => call.check_url(url).await.map(|()| Destination::Url(url))?,
            (None, Some(step)) => call.check_seen().map(|()| Destination::History(step))?,
            _ => return Err(Error::invalid("Give either url or history.")),
        };
        let started = Instant::now();
        let landing = actions::navigate(call, &tab, destination).await?;
        let (navigation_ms, timestamp) = (started.elapsed().as_millis() as u64, Utc::now());
        let page = view::page_state(call, &landing).await?;
        let arrival = landing.arrival;
        // A page's router can redirect without any request.
        let was_rerouted = !arrival.stayed
            && page.dialog.is_none()
            && url.map_or(arrival.was_preceded, |url| !is_same_place(&url, &page.url));
        Ok(Navigated {
            page: PageState { http_status: arrival.status, ..page },
            redirected: arrival.redirected || was_rerouted,
            navigation_ms,
            timestamp,
        })
    }
}
