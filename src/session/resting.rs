//! Stops drawing a session's pages soon after each use, and wakes them for the next.

use std::{convert::Infallible, time::Duration};

use futures_util::future::{join, join_all};
use tokio::{
    sync::watch::{self, Receiver, Sender},
    time::{sleep, timeout},
};

use super::{core::Session, users::InUse};
use crate::{context::Context, page::drawing};

/// Longer than a program takes between two calls. Drawing an animated page for this long costs about what a rest and a
/// waking do.
const DEFAULT_REST_AFTER_MS: u64 = 30;
/// The session's row is told only of a rest or a waking that lasts this long, and so not of each call.
const RECORDING_DELAY: Duration = Duration::from_millis(200);
/// Enough for a frame or two.
const DRAWING_TIME: Duration = Duration::from_millis(40);
const FIRST_LOOK_GAP: Duration = Duration::from_millis(150);
const LONGEST_LOOK_GAP: Duration = Duration::from_secs(30);
/// How many of a rest's looks may come early for an animation.
const MAX_QUICK_FRAMES: u32 = 30;

pub async fn wake(session: &Session, context: &Context, _use: &InUse) {
    let _transition = session.users.transition.lock().await;
    join_all(context.tabs.list().open.iter().map(|tab| drawing::resume(tab))).await;
}

/// Returns when the session has ended, or at once if it never rests.
pub async fn rest_when_unused(session: &Session) {
    let delay = Duration::from_millis(session.terms.options.rest_after_ms.unwrap_or(DEFAULT_REST_AFTER_MS));
    if !delay.is_zero() {
        let (is_resting, changes) = watch::channel(false);
        let following = join(follow_uses(session, delay, &is_resting), record_rests(session, changes));
        session.ended.run_until_cancelled(following).await;
    }
}

/// Each step also marks the row as awake, so a rest is written even if the latest one was.
async fn record_rests(session: &Session, mut changes: Receiver<bool>) {
    let mut was_resting = false;
    while changes.changed().await.is_ok() {
        while let Ok(Ok(())) = timeout(RECORDING_DELAY, changes.changed()).await {}
        let is_resting = *changes.borrow_and_update();
        if std::mem::replace(&mut was_resting, is_resting) || is_resting {
            let _ = session.store().record_rest(session.id(), session.host.node_id, is_resting).await;
        }
    }
}

async fn follow_uses(session: &Session, delay: Duration, is_resting: &Sender<bool>) -> Infallible {
    let mut users = session.users.count();
    loop {
        let _ = users.wait_for(|count| *count == 0).await;
        if timeout(delay, users.changed()).await.is_ok() {
            continue;
        }
        let running = session.state().running_context();
        match running {
            Some(context) => rest_until_used(session, &context, &mut users, delay, is_resting).await,
            None => drop(users.changed().await),
        }
    }
}

async fn rest_until_used(
    session: &Session,
    context: &Context,
    users: &mut Receiver<usize>,
    delay: Duration,
    is_resting: &Sender<bool>,
) {
    if unless_used(users, stop_drawing(session, context)).await.is_none() {
        return;
    }
    is_resting.send_replace(true);
    let rest_popups = async {
        loop {
            context.tabs.until_one_draws().await;
            sleep(delay).await;
            stop_drawing(session, context).await;
        }
    };
    unless_used(users, join(rest_popups, finish_animations(session, context))).await;
    is_resting.send_replace(false);
}

/// A page may wait for the end of an animation, which only a frame tells it of. So a tab is drawn for a moment when one is
/// due. The looks grow rare, so that a page which always has one still rests.
async fn finish_animations(session: &Session, context: &Context) {
    let (mut gap, mut quick_frames) = (FIRST_LOOK_GAP, MAX_QUICK_FRAMES);
    let mut pause = gap;
    loop {
        sleep(pause).await;
        gap = (gap * 3 / 2).min(LONGEST_LOOK_GAP);
        pause = gap;
        for tab in context.tabs.list().open.iter().filter(|tab| tab.is_resting()) {
            let Some(left) = drawing::animation_time_left(tab).await else { continue };
            if left.is_zero() {
                let _transition = session.users.transition.lock().await;
                drawing::resume(tab).await;
                sleep(DRAWING_TIME).await;
                drawing::stop(tab).await;
            }
            if quick_frames > 0 {
                (quick_frames, gap) = (quick_frames - 1, FIRST_LOOK_GAP);
                pause = pause.min(left.max(FIRST_LOOK_GAP));
            }
        }
    }
}

async fn stop_drawing(session: &Session, context: &Context) {
    let _transition = session.users.transition.lock().await;
    // A user that came a moment ago has already found the pages awake.
    if *session.users.count().borrow() == 0 {
        join_all(context.tabs.list().open.iter().map(|tab| drawing::stop(tab))).await;
    }
}

async fn unless_used<T>(users: &mut Receiver<usize>, work: impl Future<Output = T>) -> Option<T> {
    tokio::select! {
        biased;
        _ = users.changed() => None,
        done = work => Some(done),
    }
}
