//! Leaves a node's sessions open and freshly saved, for whichever node gets their next call.

use std::{convert::Infallible, time::Duration};

use futures_util::{StreamExt, stream};
use tokio::time::{Instant, interval_at, timeout};

use super::{Node, Session};
use crate::contract::Result;

const HAND_OVER_PERIOD: Duration = Duration::from_millis(500);
const SAVE_DEADLINE: Duration = Duration::from_secs(6);
const SAVES_AT_ONCE: usize = 8;

impl Node {
    /// For as long as the node waits for its last calls, so that one slow call does not hold up every other session.
    pub async fn hand_over_idle_sessions(&self) -> Infallible {
        let mut ticks = interval_at(Instant::now() + HAND_OVER_PERIOD, HAND_OVER_PERIOD);
        loop {
            ticks.tick().await;
            let hand_over = |session: std::sync::Arc<Session>| async move { drop(self.hand_over(&session).await) };
            stream::iter(self.all_sessions()).for_each_concurrent(SAVES_AT_ONCE, hand_over).await;
        }
    }

    async fn hand_over(&self, session: &Session) -> Result<()> {
        let Some(_turn) = session.free_turn() else { return Ok(()) };
        self.save(session).await?;
        self.dismiss(session, None);
        self.store.tenant(&session.tenant).release_session(session.id, self.id()).await
    }

    pub async fn shut_down(&self) {
        self.stopping.cancel();
        let saves = stream::iter(self.all_sessions()).for_each_concurrent(SAVES_AT_ONCE, |session| async move {
            let _ = self.save(&session).await;
        });
        let _ = timeout(SAVE_DEADLINE, saves).await;
        self.all_sessions().iter().for_each(|session| self.dismiss(session, None));
        // A renewal that is under way would bring the lease back.
        let _no_renewal = self.lease.renewing.lock().await;
        let _ = self.store.maintenance().release_lease(self.id()).await;
        self.pool.shut_down().await;
        self.store.close().await;
    }
}
