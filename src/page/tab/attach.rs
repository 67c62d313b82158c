//! Takes over a new tab, and turns its events into its state.

use std::sync::Arc;

use super::{
    core::Tab,
    dialogs::note_dialog,
    empty_page::answer_with_empty_page,
    environment::{Source, TabEnvironment},
    reports::{note_navigation, note_signal},
    script::Script,
    setup,
    state::{End, TabState},
};
use crate::{
    cdp::{Channel, Event, commands::RunIfWaitingForDebugger},
    contract::{Result, TabId},
    page::{deadline::Deadline, script::read::Rehearse},
};

/// Takes over a new target, and lets it run.
pub fn attach_tab(
    id: TabId,
    channel: Channel,
    target_id: String,
    opener: Option<TabId>,
    environment: Arc<TabEnvironment>,
) -> Arc<Tab> {
    let tab = Arc::new(Tab::new(id, channel, target_id, opener, environment));
    setup::prepare_window(&tab.channel, &tab.environment);
    watch_frames(&tab, tab.channel.clone());
    tab
}

/// Resolves when a new tab can take a navigation without delay.
pub async fn warm_up(tab: &Tab, deadline: Deadline) -> Result<()> {
    tab.document(deadline).await.map(drop)
}

/// Has a blank tab ready itself to read a page.
pub fn rehearse(tab: &Tab) {
    if let Some(document) = tab.read(TabState::document) {
        Script(tab).tell(&document, Rehearse {});
    }
}

/// Applies the session's emulation to a tab that was made before the session.
pub async fn emulate(tab: &Tab, deadline: Deadline) -> Result<()> {
    setup::prepare_window(&tab.channel, &tab.environment);
    tab.race(deadline.for_answer(), setup::localize(&tab.channel, &tab.environment)).await?
}

/// Makes a tab that is already open answer for the session's latest logins.
pub fn use_logins(tab: &Tab) {
    let mut channels = vec![tab.channel.clone()];
    for channel in tab.read(|state| state.documents().map(|it| it.channel.clone()).collect::<Vec<_>>()) {
        if !channels.contains(&channel) {
            channels.push(channel);
        }
    }
    channels.iter().for_each(|channel| tab.environment.logins.lock().intercept(channel));
}

fn watch_frames(tab: &Arc<Tab>, channel: Channel) {
    let (listening_tab, own) = (Arc::downgrade(tab), channel.clone());
    channel.listen(Arc::new(move |event| {
        if let Some(tab) = listening_tab.upgrade() {
            handle(&tab, &own, event);
        }
    }));
    setup::prepare_frames(&channel, &tab.environment);
    channel.send(RunIfWaitingForDebugger(None));
}

fn handle(tab: &Arc<Tab>, channel: &Channel, event: Event) {
    if let Some(observer) = tab.environment.observer.upgrade() {
        observer.saw(&Source { tab: Some(tab.id), worker_url: None }, &event);
    }
    if matches!(event, Event::Committed(_)) && tab.read(|state| state.had_cross_site_frame) {
        setup::renew_locale(channel, &tab.environment);
        setup::wake_worlds(channel);
    }
    note_navigation(tab, &event);
    setup::track_databases(&tab.channel, &event);
    match event {
        Event::Attached(child) if child.target_info.r#type == "iframe" => {
            tab.update(|state| state.had_cross_site_frame = true);
            watch_frames(tab, channel.to_target(&child.session_id));
        }
        Event::Attached(child) => {
            let source = Source { tab: Some(tab.id), worker_url: Some(child.target_info.url) };
            setup::watch_worker(channel.to_target(&child.session_id), source, tab.environment.observer.clone());
        }
        Event::Signalled(signalled) => note_signal(tab, channel, &signalled),
        Event::RequestPaused(request) if tab.read(|state| state.is_offline) => answer_with_empty_page(channel, request),
        Event::RequestPaused(request) => tab.environment.logins.lock().resume(channel, request),
        Event::AuthRequired(challenge) => tab.environment.logins.lock().answer(channel, challenge),
        Event::DialogOpened(dialog) => note_dialog(tab, channel, dialog),
        Event::Crashed(_) if *channel == tab.channel => tab.end(End::Crashed),
        Event::Crashed(_) => tab.update(|state| state.drop_documents(|it| it.channel == *channel)),
        Event::Disconnected => tab.end(End::BrowserGone),
        event => drop(tab.update_if(|state| state.apply(channel, event))),
    }
}
