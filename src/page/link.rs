//! Follows a link that the caller has seen, without the page's handlers.

use serde::Deserialize;
use serde_json::json;

use super::{Progress, Tab, document::Element};
use crate::contract::{Code, ElementId, Result, quote};

/// A link that passed every check.
pub struct FollowableLink {
    pub url: String,
    element: Element,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Inspection {
    url: String,
    changed_from: Option<String>,
    refusal: Option<String>,
}

impl Tab {
    pub async fn inspect_link(&self, id: ElementId, progress: &Progress) -> Result<FollowableLink> {
        let element = self.element(id)?;
        match self.ask_about(&element, "inspectLink", json!({}), progress.element_deadline()).await? {
            Inspection { url, changed_from: Some(seen), .. } => Err(Code::UrlChanged.because(format!(
                "{id} led to {} when it was last shown, and leads to {} now. Read the page again.",
                quote(&seen),
                quote(&url)
            ))),
            Inspection { refusal: Some(reason), .. } => {
                Err(Code::LinkNotFollowable.because(format!("{id} cannot be followed: {reason}. Click it instead.")))
            }
            Inspection { url, .. } => Ok(FollowableLink { url, element }),
        }
    }

    pub async fn follow(&self, link: &FollowableLink, progress: &Progress) -> Result<()> {
        progress.touch()?;
        let request = json!({ "id": link.element.local, "url": link.url });
        let deadline = progress.element_deadline().for_answer();
        self.ask::<bool>(&link.element.document, "followLink", request, deadline).await.map(drop)
    }
}
