//! Pastes from the session's own clipboard.
//!
//! The contexts of one browser process share its clipboard, so nothing may read that one. A key that would is sent with
//! a command that takes the place of its own, and the page script pastes instead.

use std::sync::Arc;

use crate::{
    cdp::commands::KeyEvent,
    contract::Result,
    page::{
        deadline::Deadline,
        script::watch::{ExpectPaste, FinishPaste, FocusedFrame},
        tab::{Document, Driver, Frames, MAX_FRAMES, Script},
    },
};

/// Without an argument it changes nothing, and it never fails. The browser falls back on a key's own command otherwise.
const IDLE_COMMAND: &str = "defaultParagraphSeparator";
const KEY_V: u32 = 86;
const KEY_INSERT: u32 = 45;
const ALT: u8 = 1;
const CONTROL_OR_META: u8 = 2 | 4;
const SHIFT: u8 = 8;

pub(super) fn is_paste_key(key: &KeyEvent) -> bool {
    match key.windows_virtual_key_code {
        KEY_V => key.modifiers & CONTROL_OR_META != 0 && key.modifiers & ALT == 0,
        KEY_INSERT => key.modifiers == SHIFT,
        _ => false,
    }
}

#[derive(Clone, Copy)]
pub struct Paster<'a>(pub Driver<'a>);

impl Paster<'_> {
    /// Strikes a key of which [`is_paste_key`] is true.
    pub(super) async fn strike(self, down: KeyEvent, up: KeyEvent, deadline: Deadline) -> Result<()> {
        let tab = self.0.tab;
        let mut contents = tab.environment.clipboard.lock().clone();
        if down.windows_virtual_key_code == KEY_V && down.modifiers & SHIFT != 0 {
            contents.retain(|(media_type, _)| media_type == "text/plain");
        }
        let document = self.focused_document(deadline).await?;
        Script(tab).ask(&document, ExpectPaste { contents }, deadline.for_answer()).await?;
        let pasted = async {
            tab.finish(deadline, tab.channel.call(KeyEvent { commands: vec![IDLE_COMMAND], ..down })).await?;
            Script(tab).ask(&document, FinishPaste {}, deadline.for_answer()).await
        };
        let pasted = pasted.await;
        let released = tab.channel.call(up);
        pasted?;
        tab.finish(deadline, released).await.map(drop)
    }

    pub(super) async fn focused_document(self, deadline: Deadline) -> Result<Arc<Document>> {
        let tab = self.0.tab;
        let mut document = tab.document(deadline).await?;
        for _ in 0..MAX_FRAMES {
            Script(tab).adopt_frames(&document, deadline.for_answer()).await?;
            let inner = Script(tab).ask(&document, FocusedFrame {}, deadline.for_answer()).await?.unless_gone();
            let Some(inner) = inner.flatten().and_then(|frame_id| Frames(tab).document_of(&frame_id)) else { break };
            document = inner;
        }
        Ok(document)
    }
}
