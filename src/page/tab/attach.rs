//! Takes over a new tab, and turns its events into its state.

use std::{sync::Arc, time::Duration};

use futures_util::FutureExt;
use tokio::time::sleep;

use super::{
    core::Tab,
    dialogs::note_dialog,
    empty_page::answer_with_empty_page,
    environment::{Source, TabEnvironment},
    reports::{note_navigation, note_signal},
    script::Script,
    setup,
    state::{End, TabState},
    workers::watch_worker,
};
use crate::{
    cdp::{
        Channel, Event,
        commands::{RunIfWaitingForDebugger, SetMedia, SetTouch},
    },
    contract::{Result, TabId},
    page::{deadline::Deadline, script::read::Rehearse},
};

/// For a DevTools client that does not attach to new pages, and so never lets them run.
const CLIENT_PATIENCE: Duration = Duration::from_secs(2);

/// Takes over a new target, and lets it run.
pub fn attach_tab(
    id: TabId,
    channel: Channel,
    target_id: String,
    opener: Option<TabId>,
    environment: Arc<TabEnvironment>,
) -> Arc<Tab> {
    let tab = Arc::new(Tab::new(id, channel, target_id, opener, environment));
    setup::prepare_window(&tab);
    watch_frames(&tab, tab.channel.clone());
    let channel = tab.channel.clone();
    if opener.is_some() && tab.environment.has_devtools_client() {
        // A popup runs as soon as anyone lets it, and the client has its routes and scripts to set first.
        tokio::spawn(sleep(CLIENT_PATIENCE).map(move |()| channel.send(RunIfWaitingForDebugger(None))));
    } else {
        channel.send(RunIfWaitingForDebugger(None));
    }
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
    setup::prepare_window(tab);
    setup::set_preferences(&tab.channel, &tab.environment);
    tab.race(deadline.for_answer(), setup::localize(&tab.channel, &tab.environment)).await?
}

/// Undoes what a DevTools client did to the emulation. The browser ignores a setting that it thinks it has already.
pub fn emulate_again(tab: &Tab) {
    setup::prepare_window(tab);
    for channel in channels(tab) {
        channel.send(SetTouch { enabled: false });
        channel.send(SetMedia::default());
        setup::set_preferences(&channel, &tab.environment);
    }
}

/// Makes a tab that is already open follow the session's latest rules.
pub fn use_request_rules(tab: &Tab) {
    channels(tab).iter().for_each(|channel| tab.environment.requests.lock().intercept(channel));
}

/// The tab's own, and those of its cross-site frames.
pub(super) fn channels(tab: &Tab) -> Vec<Channel> {
    let mut channels = vec![tab.channel.clone()];
    for channel in tab.read(|state| state.documents().map(|it| it.channel.clone()).collect::<Vec<_>>()) {
        if !channels.contains(&channel) {
            channels.push(channel);
        }
    }
    channels
}

fn watch_frames(tab: &Arc<Tab>, channel: Channel) {
    let (listening_tab, own) = (Arc::downgrade(tab), channel.clone());
    channel.listen(Arc::new(move |event| {
        if let Some(tab) = listening_tab.upgrade() {
            handle(&tab, &own, event);
        }
    }));
    setup::prepare_frames(&channel, &tab.environment);
}

fn handle(tab: &Arc<Tab>, channel: &Channel, event: Event) {
    if let Some(observer) = tab.environment.observer.upgrade() {
        observer.saw(&Source { tab: Some(tab.id), worker_url: None }, &event);
    }
    if matches!(event, Event::Committed(_)) && tab.read(TabState::had_cross_site_frame) {
        setup::renew_locale(channel, &tab.environment);
        setup::wake_worlds(channel);
    }
    note_navigation(tab, &event);
    setup::track_databases(&tab.channel, &event);
    match event {
        Event::Attached(child) if child.target_info.r#type == "iframe" => {
            tab.update(TabState::note_cross_site_frame);
            let frame = channel.to_target(&child.session_id);
            watch_frames(tab, frame.clone());
            frame.send(RunIfWaitingForDebugger(None));
        }
        Event::Attached(child) => {
            let source = Source { tab: Some(tab.id), worker_url: Some(child.target_info.url) };
            watch_worker(channel.to_target(&child.session_id), source, &tab.environment);
        }
        Event::Signalled(signalled) => note_signal(tab, channel, &signalled),
        Event::RequestPaused(request) if tab.read(TabState::is_offline) => answer_with_empty_page(channel, request),
        Event::DialogOpened(dialog) => note_dialog(tab, channel, dialog),
        Event::Crashed(_) if *channel == tab.channel => tab.end(End::Crashed),
        Event::Crashed(_) => tab.update(|state| state.frames_mut().drop_documents(|it| it.channel == *channel)),
        Event::Disconnected => tab.end(End::BrowserGone),
        event => {
            let unhandled = tab.environment.requests.lock().handle(channel, event);
            unhandled.map(|event| tab.update_if(|state| state.apply(channel, event)));
        }
    }
}
