//! What the routes share.

use std::sync::Arc;

use tokio_util::task::TaskTracker;
use url::Url;

use super::{
    call::Dispatcher,
    middleware::{Guests, Rates},
    public_origin::PublicOrigin,
};
use crate::{auth::Verifier, node::Node};

#[derive(Default)]
pub struct ApiSettings {
    pub public_url: Option<Url>,
    /// The web origins beside the service's own that a request to `/mcp` may name.
    pub mcp_origins: Vec<Url>,
    /// Those whose pages may show a share's page in a frame.
    pub embed_origins: Vec<Url>,
    pub issuer: Option<String>,
    /// What an MCP host should ask the issuer for.
    pub oauth_scopes: Vec<String>,
    /// What stands before a scope's name at the issuer.
    pub scope_prefix: String,
}

pub struct App {
    pub(super) node: Arc<Node>,
    pub(super) dispatcher: Dispatcher,
    /// What a shutdown waits for.
    pub(super) calls: TaskTracker,
    pub(super) rates: Rates,
    pub(super) verifier: Arc<Verifier>,
    pub(super) guests: Arc<Guests>,
    pub(super) public_origin: PublicOrigin,
    pub(super) settings: ApiSettings,
}

impl App {
    /// Calls go on when their client hangs up, so a shutdown waits for `calls` and not only for connections.
    pub fn new(
        node: Arc<Node>,
        verifier: Verifier,
        calls: TaskTracker,
        settings: ApiSettings,
    ) -> anyhow::Result<Arc<Self>> {
        let public_origin = PublicOrigin(settings.public_url.clone());
        Ok(Arc::new(Self {
            dispatcher: Dispatcher::new(node.clone(), calls.clone(), public_origin.clone())?,
            rates: Rates::new(node.clone()),
            verifier: Arc::new(verifier),
            guests: Arc::new(Guests::new(node.clone())),
            calls,
            public_origin,
            settings,
            node,
        }))
    }
}
