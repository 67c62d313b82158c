//! Leaves a node's sessions open and freshly saved, for whichever node gets their next call.

use std::{convert::Infallible, sync::Arc, time::Duration};

use futures_util::{StreamExt, stream};
use tokio::time::{Instant, interval_at, timeout};
use tokio_util::task::AbortOnDropHandle;

use super::core::Node;
use crate::session::{Session, ending, saving};

const HAND_OVER_PERIOD: Duration = Duration::from_millis(500);
const SAVE_DEADLINE: Duration = Duration::from_secs(6);
const BROWSERS_DEADLINE: Duration = Duration::from_secs(10);
const SAVES_AT_ONCE: usize = 8;

/// For as long as the node waits for its last calls, so that one slow call does not hold up every other session.
pub async fn hand_over_idle_sessions(node: &Node) -> Infallible {
    let mut ticks = interval_at(Instant::now() + HAND_OVER_PERIOD, HAND_OVER_PERIOD);
    loop {
        ticks.tick().await;
        for_each_session(node, |session| async move { drop(ending::hand_over_if_idle(&session).await) }).await;
    }
}

pub async fn save_sessions(node: &Node) {
    node.stopping.cancel();
    let saves = for_each_session(node, |session| async move { drop(saving::save(&session).await) });
    let _ = timeout(SAVE_DEADLINE, saves).await;
}

pub async fn finish(node: &Node) {
    node.stopping.cancel();
    node.sessions.all().iter().for_each(|session| session.end(None));
    // A renewal that is under way would bring the lease back.
    let _no_renewal = node.lease.renewing.lock().await;
    let _ = node.store().maintenance().release_lease(node.id()).await;
    // A browser that is left ends when its pipe closes, and the next start removes its folder.
    let _ = timeout(BROWSERS_DEADLINE, node.pool.shut_down()).await;
    node.store().close().await;
}

/// Each gets a task of its own. In the caller's, encrypting a large checkpoint would hold up the deadlines.
async fn for_each_session<F>(node: &Node, work: impl Fn(Arc<Session>) -> F)
where
    F: Future<Output = ()> + Send + 'static,
{
    let tasks = stream::iter(node.sessions.all()).map(|session| AbortOnDropHandle::new(tokio::spawn(work(session))));
    tasks.buffer_unordered(SAVES_AT_ONCE).count().await;
}
