//! Follows a link that the caller has seen, without the page's handlers.

use crate::{
    contract::{Code, ElementId, Result, quote},
    page::{
        script::{
            AddressNumber, Answer,
            input::{FollowLink, InspectLink, LinkInspection},
        },
        tab::{Driver, Element, Script, stale},
    },
};

/// A link that passed every check.
pub struct FollowableLink {
    pub url: String,
    element: Element,
}

/// `seen_address` is where the link led when the caller was last shown it.
pub async fn inspect(driver: Driver<'_>, id: ElementId, seen_address: AddressNumber) -> Result<FollowableLink> {
    let Driver { tab, progress } = driver;
    let element = tab.element(id)?;
    match Script(tab).ask_about(&element, InspectLink { seen_address }, progress.element_deadline()).await? {
        LinkInspection { url, changed: Some(changed), .. } => Err(Code::UrlChanged.because(format!(
            "{id} led to {} when it was last shown, and leads to {} now. Read the page again.",
            changed.from.as_deref().map_or("another address".into(), quote),
            quote(&url)
        ))),
        LinkInspection { refusal: Some(reason), .. } => {
            Err(Code::LinkNotFollowable.because(format!("{id} cannot be followed: {reason}. Click it instead.")))
        }
        LinkInspection { url, .. } => Ok(FollowableLink { url, element }),
    }
}

pub async fn follow(driver: Driver<'_>, link: &FollowableLink) -> Result<()> {
    let Driver { tab, progress } = driver;
    progress.touch()?;
    match Script(tab).ask_if_there(&link.element, FollowLink { url: &link.url }, progress.element_deadline()).await? {
        Answer::ElementGone => Err(stale(link.element.id())),
        Answer::Given(()) | Answer::DocumentGone => Ok(()),
    }
}
