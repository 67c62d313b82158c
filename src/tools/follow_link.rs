use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::read::{Found, Place, Read, ReadMode, is_at};
use super::registry::{Takes, Tool};
use crate::{
    contract::{Code, ElementId, NavigationSource, Receipt, Result},
    page::Tab,
    session::{Access, Call},
};

/// Go straight to a link's href without running click handlers. Refused if the page or the link has changed.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct FollowLink {
    /// The link's id.
    element: ElementId,
    /// The document in which the link was seen.
    document_id: String,
    /// The page's URL now.
    expected_url: String,
    /// Then read the destination, if the tab really is there.
    read: Option<ReadMode>,
}

#[derive(Serialize, ToSchema)]
pub struct Followed {
    receipt: Receipt,
    /// Where the tab is now.
    #[serde(flatten)]
    place: Place,
    #[serde(flatten)]
    found: Found,
}

impl Tool for FollowLink {
    const NAME: &str = "follow_link";
    const ACCESS: Access = Access::Act;
    const TAKES: Takes = Takes::Settling;
    const EXAMPLE: &str = r#"{"element": "el_2", "document_id": "doc_0123456789ab", "expected_url": "/docs/"}"#;
    type Output = Followed;

    async fn run(&self, call: &Call) -> Result<Followed> {
        let tab = call.ready_tab().await?;
        self.check_source(call, &tab)?;
        let link = tab.inspect_link(self.element, &call.progress).await?;
        call.check_url(&call.node.resolve(&link.url)?).await?;
        let navigation_source = NavigationSource { url: tab.url(), document_id: tab.document_id() };
        let receipt =
            Receipt { tab_id: tab.id, url_before: tab.url(), destination_url: link.url.clone(), navigation_source };
        let arrive = async {
            call.perform(&tab, tab.follow(&link, &call.progress)).await?;
            if self.read.is_none() {
                return Ok((Place::of(&tab, tab.title().await), Found::default()));
            }
            let (expected_url, navigation_source) = (Some(link.url.clone()), Some(receipt.navigation_source.clone()));
            let guarded = Read { mode: self.read, expected_url, navigation_source, ..Read::default() };
            guarded.read(call, &tab).await.map(|reading| (reading.place, reading.found))
        };
        match arrive.await {
            Ok((place, found)) => Ok(Followed { receipt, place, found }),
            Err(error) => Err(error.with(|more| more.receipt = Some(receipt))),
        }
    }
}

impl FollowLink {
    fn check_source(&self, call: &Call, tab: &Tab) -> Result<()> {
        if self.document_id.trim() != tab.document_id() {
            return Err(Code::StaleRef
                .because("The tab shows another document than document_id. Pick a link from the fresh snapshot."));
        }
        if !is_at(call, tab, &self.expected_url)? {
            let moved = Code::UrlChanged.because("The tab is not at expected_url. Read the page again.");
            return Err(moved.with(|more| more.observed_url = Some(tab.url())));
        }
        Ok(())
    }
}
