//! Writes an origin's web storage before any of its pages has run.

use std::collections::BTreeMap;

use super::{driver::Driver, empty_page::STORAGE_PATH, navigation::Navigator, script::Script};
use crate::{
    cdp::commands::{DisableFetch, EnableFetch, UrlPattern},
    contract::Result,
    page::script::tab::FillStorage,
};

pub type StorageItems = BTreeMap<String, String>;

#[derive(Clone, Copy)]
pub struct StorageWriter<'a>(pub Driver<'a>);

impl StorageWriter<'_> {
    pub async fn fill(self, origin: &str, local: &StorageItems, session: &StorageItems) -> Result<()> {
        let Driver { tab, progress } = self.0;
        let deadline = progress.navigation_deadline();
        tab.channel.send(EnableFetch { patterns: vec![UrlPattern { url_pattern: "*".into() }] });
        let filled = async {
            let url = format!("{origin}{STORAGE_PATH}");
            if tab.url() != url {
                Navigator(self.0).go_to(&url, deadline).await?;
            }
            let items = FillStorage { origin, local: local.iter().collect(), session: session.iter().collect() };
            Script(tab).ask(&*tab.document(deadline).await?, items, deadline).await
        };
        let filled = filled.await;
        tab.channel.send(DisableFetch(None));
        // The next page is this tab's first, as far as anyone should know.
        tab.update(|state| (state.latest_request, state.repeatable_url) = (None, None));
        filled.map(drop)
    }
}
