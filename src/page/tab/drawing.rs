//! Stops the browser from drawing a tab that nobody uses, and starts it again. Its scripts and connections go on.
//!
//! Chromium draws a tab while its window is shown or its focus is emulated, so a resting tab has neither.
//! `script/tab/rest.js` keeps that from the page.

use std::{sync::atomic::Ordering, time::Duration};

use futures_util::future::join_all;
use tokio::time::timeout_at;

use super::{core::Tab, frames::MAX_FRAMES, script::Script, state::Rest};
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

#[derive(Clone, Copy)]
pub struct Drawing<'a>(pub &'a Tab);

impl Drawing<'_> {
    /// It may be dropped at any point, and [`Self::resume`] undoes what it had done.
    pub async fn stop(self) {
        let (tab, deadline) = (self.0, Deadline::after(NOTICE_PATIENCE));
        if tab.is_resting() {
            return;
        }
        tab.update(|state| state.rest = Some(Rest { window_id: None }));
        let window = timeout_at(deadline.at, tab.channel.call(GetWindow {}));
        let (Ok(Ok(window)), ()) = tokio::join!(window, self.tell_documents(|| script::tab::Rest {}, deadline)) else {
            return;
        };
        let window_id = window.window_id;
        tab.update(|state| state.rest = Some(Rest { window_id: Some(window_id) }));
        if window.bounds == Corner::UNDER_MOUSE {
            tab.channel.send(MoveWindow { window_id, bounds: Corner::BESIDE_MOUSE });
        }
        // With the real focus, the page loses nothing when the emulated one goes.
        tab.channel.send(BringToFront {});
        tab.channel.send(SetWindowState { window_id, bounds: WindowState::Minimized });
        tab.channel.send(SetFocusEmulationEnabled { enabled: false });
    }

    /// Returns once what was waiting for a frame has run.
    pub async fn resume(self) {
        let (tab, mut ended) = (self.0, None);
        tab.update_if(|state| {
            ended = state.rest.take();
            false
        });
        let Some(Rest { window_id }) = ended else { return };
        if let Some(window_id) = window_id {
            tab.channel.send(SetFocusEmulationEnabled { enabled: true });
            tab.channel.send(SetWindowState { window_id, bounds: WindowState::Normal });
        }
        let wake = || script::tab::Wake { limit_ms: CATCH_UP_LIMIT.as_millis() };
        self.tell_documents(wake, Deadline::after(CATCH_UP_LIMIT).for_wait()).await;
    }

    /// Waits for the answers of those that are not known to hang.
    async fn tell_documents<C: DocumentCall>(self, call: impl Fn() -> C, deadline: Deadline) {
        let script = Script(self.0);
        let documents: Vec<_> = self.0.read(|state| state.documents().cloned().collect());
        let told = documents.iter().enumerate().map(async |(index, document)| {
            if index >= MAX_FRAMES || document.hung.load(Ordering::Relaxed) {
                return script.tell(document, call());
            }
            let _ = script.ask(document, call(), deadline).await;
        });
        join_all(told).await;
    }
}
