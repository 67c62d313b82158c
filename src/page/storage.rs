//! Writes an origin's web storage before any of its pages has run.

use std::collections::BTreeMap;

use serde_json::json;

use super::{Progress, Tab};
use crate::{
    cdp::{
        Channel,
        commands::{DisableFetch, EnableFetch, FulfillRequest, Header, UrlPattern},
        events::RequestPaused,
    },
    contract::Result,
};

pub const STORAGE_PATH: &str = "/.well-known/tabyard-storage";

pub type StorageItems = BTreeMap<String, String>;

impl Tab {
    /// Storage is reached only through a document of its origin, so the tab loads an empty one that no server sees.
    pub async fn fill_storage(
        &self,
        origin: &str,
        local: &StorageItems,
        session: &StorageItems,
        progress: &Progress,
    ) -> Result<()> {
        let deadline = progress.navigation_deadline();
        self.channel.send(EnableFetch { patterns: vec![UrlPattern { url_pattern: "*".into() }] });
        let filled = async {
            let url = format!("{origin}{STORAGE_PATH}");
            if self.url() != url {
                self.go_to(&url, deadline, progress).await?;
            }
            let items = json!({ "origin": origin, "local": Vec::from_iter(local), "session": Vec::from_iter(session) });
            self.ask::<()>(&*self.document(deadline).await?, "fillStorage", items, deadline).await
        };
        let filled = filled.await;
        self.channel.send(DisableFetch(None));
        // The next page is this tab's first, as far as anyone should know.
        self.state.send_modify(|state| (state.attempt, state.repeatable_url) = (None, None));
        filled.map(drop)
    }
}

/// A tab holds requests back only while its storage is being filled.
pub fn answer_with_empty_page(channel: &Channel, request: RequestPaused) {
    let response_headers = vec![Header { name: "Content-Type".into(), value: "text/html".into() }];
    channel.send(FulfillRequest { request_id: request.request_id, response_code: 200, response_headers, body: "" });
}
