//! Stops drawing a session's pages soon after each use, and wakes them for the next.

use std::{convert::Infallible, time::Duration};

use futures_util::future::join_all;
use tokio::{
    sync::watch::Receiver,
    time::{sleep, timeout},
};

use super::{core::Session, users::InUse};
use crate::{context::Context, page::Drawing};

/// Longer than a program takes between two calls. Drawing an animated page for this long costs about what a rest and a
/// waking do.
const DEFAULT_REST_AFTER_MS: u64 = 30;

#[derive(Clone, Copy)]
pub struct Resting<'a>(pub &'a Session);

impl Resting<'_> {
    pub async fn wake(self, context: &Context, _use: &InUse) {
        let _transition = self.0.users.transition.lock().await;
        join_all(context.tabs.list().open.iter().map(|tab| Drawing(tab).resume())).await;
    }

    /// Returns when the session has ended, or at once if it never rests.
    pub async fn rest_when_unused(self) {
        let delay = Duration::from_millis(self.0.terms.options.rest_after_ms.unwrap_or(DEFAULT_REST_AFTER_MS));
        if !delay.is_zero() {
            self.0.ended.run_until_cancelled(self.follow_uses(delay)).await;
        }
    }

    async fn follow_uses(self, delay: Duration) -> Infallible {
        let mut users = self.0.users.count();
        loop {
            let _ = users.wait_for(|count| *count == 0).await;
            if timeout(delay, users.changed()).await.is_ok() {
                continue;
            }
            let running = self.0.state().running_context();
            match running {
                Some(context) => self.rest_until_used(&context, &mut users, delay).await,
                None => drop(users.changed().await),
            }
        }
    }

    async fn rest_until_used(self, context: &Context, users: &mut Receiver<usize>, delay: Duration) {
        let (session, node_id) = (self.0, self.0.host.node_id);
        if unless_used(users, self.stop_drawing(context)).await.is_none() {
            return;
        }
        let _ = session.store().record_rest(session.id(), node_id, true).await;
        let rest_popups = async {
            loop {
                context.tabs.until_one_draws().await;
                sleep(delay).await;
                self.stop_drawing(context).await;
            }
        };
        unless_used::<Infallible>(users, rest_popups).await;
        let _ = session.store().record_rest(session.id(), node_id, false).await;
    }

    async fn stop_drawing(self, context: &Context) {
        let _transition = self.0.users.transition.lock().await;
        // A user that came a moment ago has already found the pages awake.
        if *self.0.users.count().borrow() == 0 {
            join_all(context.tabs.list().open.iter().map(|tab| Drawing(tab).stop())).await;
        }
    }
}

async fn unless_used<T>(users: &mut Receiver<usize>, work: impl Future<Output = T>) -> Option<T> {
    tokio::select! {
        biased;
        _ = users.changed() => None,
        done = work => Some(done),
    }
}
