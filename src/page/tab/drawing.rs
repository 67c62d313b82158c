//! Stops the browser from drawing a tab that nobody uses, and starts it again. Its scripts and connections go on.
//!
//! Chromium draws a tab while its window is shown or its focus is emulated, so a resting tab has neither.
//! `script/boot/rest.js` keeps that from the page.

use std::{sync::atomic::Ordering, time::Duration};

use futures_util::future::join_all;
use tokio::time::timeout_at;

use super::{
    core::Tab,
    frames::MAX_FRAMES,
    script::Script,
    state::{Rest, TabState},
};
use crate::{
    cdp::commands::{
        BringToFront, Corner, GetWindow, MoveWindow, SetFocusEmulationEnabled, SetWindowState, WindowState,
    },
    page::{
        deadline::Deadline,
        script::{self, DocumentCall},
    },
};

/// A page that is too busy to answer has its message waiting for it.
const NOTICE_PATIENCE: Duration = Duration::from_secs(1);
/// The longest that a call waits for animations which were due during the rest.
const CATCH_UP_LIMIT: Duration = Duration::from_millis(500);

/// It may be dropped at any point, and [`resume`] undoes what it had done.
pub async fn stop(tab: &Tab) {
    let deadline = Deadline::after(NOTICE_PATIENCE);
    if tab.is_resting() {
        return;
    }
    tab.update(|state| state.note_rest(Rest { window_id: None }));
    let window = timeout_at(deadline.at, tab.channel.call(GetWindow {}));
    let (Ok(Ok(window)), ()) = tokio::join!(window, tell_documents(tab, || script::tab::Rest {}, deadline)) else {
        return;
    };
    let window_id = window.window_id;
    tab.update(|state| state.note_rest(Rest { window_id: Some(window_id) }));
    if window.bounds == Corner::UNDER_MOUSE {
        tab.channel.send(MoveWindow { window_id, bounds: Corner::BESIDE_MOUSE });
    }
    // With the real focus, the page loses nothing when the emulated one goes.
    tab.channel.send(BringToFront {});
    tab.channel.send(SetWindowState { window_id, bounds: WindowState::Minimized });
    tab.channel.send(SetFocusEmulationEnabled { enabled: false });
}

/// Returns once what was waiting for a frame has run.
pub async fn resume(tab: &Tab) {
    let Some(Rest { window_id }) = tab.update_quietly(TabState::end_rest) else { return };
    if let Some(window_id) = window_id {
        tab.channel.send(SetFocusEmulationEnabled { enabled: true });
        tab.channel.send(SetWindowState { window_id, bounds: WindowState::Normal });
    }
    let wake = || script::tab::Wake { limit_ms: CATCH_UP_LIMIT.as_millis() };
    tell_documents(tab, wake, Deadline::after(CATCH_UP_LIMIT).for_wait()).await;
}

/// How long it is until one of a resting tab's animations needs a frame, to begin or to end.
pub async fn animation_time_left(tab: &Tab) -> Option<Duration> {
    tab.check_usable().ok()?;
    let documents: Vec<_> = tab.read(|state| {
        state.documents().filter(|it| !it.hung.load(Ordering::Relaxed)).take(MAX_FRAMES).cloned().collect()
    });
    let asked = documents.iter().map(async |document| {
        let answer = Script(tab).ask(document, script::tab::AnimationTimeLeft {}, Deadline::after(NOTICE_PATIENCE));
        Duration::try_from_secs_f64(answer.await.ok()?.unless_gone()?? / 1_000.0).ok()
    });
    join_all(asked).await.into_iter().flatten().min()
}

/// Waits for the answers of those that are not known to hang.
async fn tell_documents<C: DocumentCall>(tab: &Tab, call: impl Fn() -> C, deadline: Deadline) {
    let script = Script(tab);
    let documents: Vec<_> = tab.read(|state| state.documents().cloned().collect());
    let told = documents.iter().enumerate().map(async |(index, document)| {
        if index >= MAX_FRAMES || document.hung.load(Ordering::Relaxed) {
            return script.tell(document, call());
        }
        let _ = script.ask(document, call(), deadline).await;
    });
    join_all(told).await;
}
