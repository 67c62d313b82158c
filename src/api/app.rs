//! What the routes share.

use std::sync::Arc;

use tokio_util::task::TaskTracker;
use url::Url;

use super::{call::Dispatcher, middleware::Rates, public_origin::PublicOrigin};
use crate::node::Node;

pub struct App {
    pub(super) node: Arc<Node>,
    pub(super) dispatcher: Dispatcher,
    pub(super) rates: Rates,
    pub(super) public_origin: PublicOrigin,
}

impl App {
    /// Calls go on when their client hangs up, so a shutdown waits for `calls` and not only for connections.
    pub fn new(node: Arc<Node>, calls: TaskTracker, public_url: Option<Url>) -> anyhow::Result<Arc<Self>> {
        let public_origin = PublicOrigin(public_url);
        let dispatcher = Dispatcher::new(node.clone(), calls, public_origin.clone())?;
        Ok(Arc::new(Self { dispatcher, rates: Rates::new(node.clone()), public_origin, node }))
    }
}
