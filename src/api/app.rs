//! What the routes share.

use std::sync::Arc;

use tokio_util::task::TaskTracker;

use super::{call::Dispatcher, middleware::Rates};
use crate::node::Node;

pub struct App {
    pub(super) node: Arc<Node>,
    pub(super) dispatcher: Dispatcher,
    pub(super) rates: Rates,
}

impl App {
    /// Calls go on when their client hangs up, so a shutdown waits for `calls` and not only for connections.
    pub fn new(node: Arc<Node>, calls: TaskTracker) -> anyhow::Result<Arc<Self>> {
        Ok(Arc::new(Self { dispatcher: Dispatcher::new(node.clone(), calls)?, rates: Rates::new(node.clone()), node }))
    }
}
