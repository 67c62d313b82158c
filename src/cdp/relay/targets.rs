//! Which of a browser's targets a client has, and may see.

use std::collections::HashMap;

use crate::cdp::commands::TargetInfo;

/// A browser's own pages can do what no web page can.
const WEB_TYPES: [&str; 7] = ["page", "tab", "iframe", "worker", "shared_worker", "service_worker", "worklet"];
const OWN_SCHEMES: [&str; 4] = ["chrome:", "chrome-extension:", "chrome-untrusted:", "devtools:"];

pub(super) fn is_web_content(target: &TargetInfo) -> bool {
    WEB_TYPES.contains(&target.r#type.as_str()) && !OWN_SCHEMES.iter().any(|scheme| target.url.starts_with(scheme))
}

/// A client's protocol session with one target.
pub(super) struct Attachment {
    pub parent: Option<String>,
    /// None for the browser itself.
    pub target_id: Option<String>,
    pub hears_downloads: bool,
}

/// By their session ids.
#[derive(Default)]
pub(super) struct Attachments(pub HashMap<String, Attachment>);

impl Attachments {
    pub fn add(&mut self, session: &str, parent: Option<&str>, target: Option<&TargetInfo>) {
        let target_id = target.filter(|it| it.r#type != "browser").map(|it| it.target_id.clone());
        self.0.insert(session.into(), Attachment { parent: parent.map(Into::into), target_id, hears_downloads: false });
    }

    /// The browser may not tell of the end of a target's frames and workers. Returns whether it was there.
    pub fn remove(&mut self, session: &str) -> bool {
        let children = self.0.iter().filter(|(_, it)| it.parent.as_deref() == Some(session)).map(|(id, _)| id.clone());
        for child in children.collect::<Vec<_>>() {
            self.remove(&child);
        }
        self.0.remove(session).is_some()
    }
}
