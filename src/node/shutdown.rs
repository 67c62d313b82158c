//! Leaves a node's sessions open and freshly saved, for whichever node gets their next call.

use std::{convert::Infallible, sync::Arc, time::Duration};

use futures_util::{StreamExt, stream};
use tokio::time::{Instant, interval_at, timeout};

use super::core::Node;
use crate::session::{Ending, Saver, Session};

const HAND_OVER_PERIOD: Duration = Duration::from_millis(500);
const SAVE_DEADLINE: Duration = Duration::from_secs(6);
const BROWSERS_DEADLINE: Duration = Duration::from_secs(10);
const SAVES_AT_ONCE: usize = 8;

#[derive(Clone, Copy)]
pub struct Shutdown<'a>(pub &'a Node);

impl Shutdown<'_> {
    /// For as long as the node waits for its last calls, so that one slow call does not hold up every other session.
    pub async fn hand_over_idle_sessions(self) -> Infallible {
        let mut ticks = interval_at(Instant::now() + HAND_OVER_PERIOD, HAND_OVER_PERIOD);
        loop {
            ticks.tick().await;
            let hand_over = |session: Arc<Session>| async move { drop(Ending(&session).hand_over_if_idle().await) };
            stream::iter(self.0.sessions.all()).for_each_concurrent(SAVES_AT_ONCE, hand_over).await;
        }
    }

    pub async fn save_sessions(self) {
        self.0.stopping.cancel();
        let saves = stream::iter(self.0.sessions.all()).for_each_concurrent(SAVES_AT_ONCE, |session| async move {
            let _ = Saver(&session).save().await;
        });
        let _ = timeout(SAVE_DEADLINE, saves).await;
    }

    pub async fn finish(self) {
        self.0.stopping.cancel();
        self.0.sessions.all().iter().for_each(|session| session.end(None));
        // A renewal that is under way would bring the lease back.
        let _no_renewal = self.0.lease.renewing.lock().await;
        let _ = self.0.store().maintenance().release_lease(self.0.id()).await;
        // A browser that is left ends when its pipe closes, and the next start removes its folder.
        let _ = timeout(BROWSERS_DEADLINE, self.0.pool.shut_down()).await;
        self.0.store().close().await;
    }
}
