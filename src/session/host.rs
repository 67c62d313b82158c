//! What a session needs from the node that it is on.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use url::Url;
use uuid::Uuid;

use super::{upload_copies::UploadCopy, workspace::Workspace};
use crate::{
    browser::{NodeLoad, ProcessSlot},
    context::Context,
    contract::{Code, Error, Result},
    net::{Egress, UrlError, resolve_url},
    page::Fence,
    redact::Redactor,
    store::Store,
};

pub struct Host {
    pub node_id: Uuid,
    pub store: Store,
    pub egress: Arc<Egress>,
    pub token_redactor: Redactor,
    pub fence: Fence,
    pub contexts: Arc<dyn ContextSource>,
    pub load: Arc<NodeLoad>,
    pub workspace: Workspace,
}

impl Host {
    /// Reads a URL as a caller wrote it.
    pub fn resolve(&self, input: &str) -> Result<Url> {
        resolve_url(input, &self.egress.local().origin).map_err(|error| match error {
            UrlError::Invalid(_) => Error::invalid(error.to_string()),
            UrlError::UnsupportedScheme(_) => Code::UnsupportedScheme.because(error.to_string()),
        })
    }
}

pub trait ContextSource: Send + Sync {
    /// A blank context in one of the tenant's processes. With `alone`, that process takes no other session.
    fn take<'a>(
        &'a self,
        tenant: &'a str,
        browser_id: Option<&'a str>,
        alone: bool,
    ) -> BoxFuture<'a, Result<Placement>>;

    /// Call it once a context has loaded its first page, with which making the next one would compete.
    fn replace(&self, taken: &Context);
}

/// A context, and the room that it takes in its process. Dropping this ends the context's pages.
pub struct Placement {
    pub context: Arc<Context>,
    /// The files that its pages were given.
    pub(super) uploads: Vec<Arc<UploadCopy>>,
    _slot: ProcessSlot,
}

impl Placement {
    pub fn new(context: Arc<Context>, slot: ProcessSlot) -> Self {
        Self { context, uploads: Vec::new(), _slot: slot }
    }
}

impl Drop for Placement {
    fn drop(&mut self) {
        self.context.dispose();
    }
}
