use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    read::{Found, Place, Read, ReadMode, Reading},
    read_guard::{is_at, not_observed},
    registry::{Acts, ModelText, Takes, Tool, Transcript},
};
use crate::{
    contract::{Code, Dialog, ElementId, NavigationSource, Receipt, Result},
    page::{Arrival, Tab, link, page_data},
    session::{ActingCall, actions, record::CallKind, view, without_passwords},
};

/// Go straight to a link's href without running click handlers. Refused if the page or the link has changed.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct FollowLink {
    /// The link's id.
    element: ElementId,
    /// Where the link was seen.
    document_id: String,
    /// The page's URL now.
    expected_url: String,
    /// Then read the destination.
    read: Option<ReadMode>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Followed {
    receipt: Receipt,
    /// Where the tab is now.
    #[serde(flatten)]
    place: Place,
    http_status: Option<u16>,
    /// A question that the page asks before it goes on. Answer it with the dialog tool.
    #[serde(skip_serializing_if = "Option::is_none")]
    dialog: Option<Dialog>,
    #[serde(flatten)]
    found: Found,
}

impl ModelText for Followed {
    fn write(&self, text: &mut Transcript) {
        text.line("receipt", &self.receipt).part(&self.place).http_status(self.http_status);
        text.line("dialog", &self.dialog).part(&self.found);
    }
}

impl Tool for FollowLink {
    const NAME: &str = "follow_link";
    const TAKES: Takes = Takes::Settling;
    const EXAMPLE: &str =
        r#"{"element": "el_2", "document_id": "doc_0123456789ab", "expected_url": "/ui/sample.html?page=2"}"#;
    type Access = Acts;
    type Output = Followed;

    fn call_kind(&self) -> CallKind {
        CallKind::FollowLink
    }

    async fn run(&self, call: &ActingCall) -> Result<Followed> {
        let tab = call.ready_tab().await?;
        self.check_source(call, &tab)?;
        let link = link::inspect(call.drive(&tab), self.element, view::seen_address(call, self.element))
            .await
            .inspect_err(|error| {
                if error.code == Code::UrlChanged {
                    view::show_changed_link(call, self.element);
                }
            })?;
        call.check_url(&call.resolve(&link.url)?).await?;
        let navigation_source = NavigationSource { url: tab.url(), document_id: tab.document_id() };
        let receipt =
            Receipt { tab_id: tab.id, url_before: tab.url(), destination_url: link.url.clone(), navigation_source };
        call.tabs().keep_receipt(&receipt);
        call.progress().notes().destination = Some(without_passwords(&link.url));
        let outcome = match actions::perform(call, &tab, link::follow(call.drive(&tab), &link)).await {
            Ok(landing) => self.describe(call, &tab, receipt.clone(), &landing.arrival).await,
            Err(error) => Err(error),
        };
        outcome.map_err(|error| error.with(|more| more.receipt = Some(receipt)))
    }
}

impl FollowLink {
    async fn describe(&self, call: &ActingCall, tab: &Tab, receipt: Receipt, arrival: &Arrival) -> Result<Followed> {
        let (source, http_status, dialog) = (&receipt.navigation_source, arrival.status, tab.dialog());
        if self.read.is_some() {
            tab.check_usable()?;
            let (expected_url, navigation_source) = (Some(receipt.destination_url.clone()), Some(source.clone()));
            let guarded = Read { mode: self.read, expected_url, navigation_source, ..Read::default() };
            let Reading { place, found } = guarded.read(call, tab).await?;
            return Ok(Followed { receipt, place, http_status, dialog, found });
        }
        if arrival.stayed && !arrival.is_download() && dialog.is_none() {
            return Err(not_observed(tab, "The link's server gave no page to show, so the tab stayed where it was."));
        }
        let was_requested = !arrival.url.is_empty();
        let has_moved = tab.document_id() != source.document_id || tab.url() != source.url;
        if !was_requested && !has_moved && dialog.is_none() && receipt.destination_url != source.url {
            return Err(not_observed(
                tab,
                "The page or its sandbox kept the tab from leaving. Click the link instead.",
            ));
        }
        let title = if dialog.is_some() {
            tab.title().await
        } else {
            page_data::title(tab, call.progress().element_deadline()).await?
        };
        Ok(Followed { receipt, place: Place::of(tab, title), http_status, dialog, found: Found::default() })
    }

    fn check_source(&self, call: &ActingCall, tab: &Tab) -> Result<()> {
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
