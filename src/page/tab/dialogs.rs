//! Alerts, and the dialogs that wait for an answer.

use super::{core::Tab, driver::Driver, frame::Loading, prompts::OpenDialog, state::TabState};
use crate::{
    cdp::{Channel, commands::HandleJavaScriptDialog, events::DialogOpened},
    contract::{self, Dialog, DialogKind, Error, Result, clip},
};

const MAX_DIALOG_CHARS: usize = 2_000;

pub(super) fn note_dialog(tab: &Tab, channel: &Channel, opened: DialogOpened) {
    let (kind, message) = (opened.r#type, clip(&opened.message, MAX_DIALOG_CHARS));
    // An agent that names a destination has decided. A person is asked, as in their own browser.
    let is_decided = |state: &TabState| state.is_sent_away() && !state.latest_action().is_persons();
    let is_overruled = kind == DialogKind::Beforeunload && tab.read(is_decided);
    // A DevTools client would fail to answer an alert that had gone.
    if (kind == DialogKind::Alert && !tab.environment.has_devtools_client()) || is_overruled {
        channel.send(HandleJavaScriptDialog { accept: true, prompt_text: None });
    } else {
        let offered = opened.default_prompt.as_deref().filter(|text| !text.is_empty());
        let shown =
            Dialog { kind, message: message.clone(), default_text: offered.map(|it| clip(it, MAX_DIALOG_CHARS)) };
        let dialog = OpenDialog { shown, default_text: opened.default_prompt };
        tab.update(|state| state.prompts_mut().open_dialog(dialog));
    }
    if kind == DialogKind::Alert {
        // The live view lists them, because its pictures show none.
        tab.update_quietly(|state| state.prompts_mut().add_alert(message.clone()));
        tab.report(contract::Event::Dialog { tab_id: tab.id, dialog_type: kind, message });
    }
}

pub async fn answer(driver: Driver<'_>, accept: bool, text: Option<String>) -> Result<()> {
    let Driver { tab, progress } = driver;
    let open = tab.read(|state| state.prompts().dialog().map(|it| (it.shown.clone(), it.default_text.clone())));
    let Some((Dialog { kind, message, .. }, default_text)) = open else {
        return Err(Error::invalid("No dialog is open in this tab. An alert is accepted without being asked."));
    };
    progress.touch()?;
    progress.notes().answered = Some(message);
    tab.update(|state| {
        state.prompts_mut().close_dialog();
        if kind == DialogKind::Beforeunload {
            state.set_loading(accept.then(Loading::requested));
        }
    });
    let answered = tab.channel.call(HandleJavaScriptDialog { accept, prompt_text: text.or(default_text) });
    tab.finish(progress.element_deadline(), answered).await.map(drop)
}
