//! Pastes from the session's own clipboard.
//!
//! The contexts of one browser process share its clipboard, so nothing may read that one. A key that would is sent with
//! a command that takes the place of its own, and the page script pastes instead.

use crate::{
    cdp::commands::KeyEvent,
    contract::Result,
    page::{
        deadline::Deadline,
        script::watch::{ExpectPaste, FinishPaste},
        tab::{Driver, Script, frames},
    },
};

/// An editing command that changes nothing and never fails. After one that failed, the browser would run its own paste.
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

/// Strikes a key of which [`is_paste_key`] is true.
pub(super) async fn strike(driver: Driver<'_>, down: KeyEvent, up: KeyEvent, deadline: Deadline) -> Result<()> {
    let tab = driver.tab;
    let mut contents = tab.environment.clipboard.lock().clone();
    if down.windows_virtual_key_code == KEY_V && down.modifiers & SHIFT != 0 {
        contents.retain(|(media_type, _)| media_type == "text/plain");
    }
    let document = frames::focused_document(tab, deadline).await?;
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
