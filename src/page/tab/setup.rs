//! Readies new tabs, cross-site frames and workers before their first script runs.

use std::sync::{Arc, LazyLock, Weak};

use url::Url;

use super::{
    empty_page::STORAGE_PATH,
    environment::{Emulation, Source, TabEnvironment, TabObserver},
};
use crate::{
    cdp::{Channel, Event, commands::*},
    contract::{Error, Result, quote},
    page::script::{HOOK_SOURCE, ISOLATED_SOURCE, SIGNAL_BINDING, WORLD},
};

/// In this order, because the hook takes a node from the isolated world to talk through.
static SCRIPTS: LazyLock<[(JsonText, Option<&str>); 2]> =
    LazyLock::new(|| [(JsonText::new(ISOLATED_SOURCE), Some(WORLD)), (JsonText::new(HOOK_SOURCE), None)]);

/// Readies a tab's main frame or a cross-site frame.
pub(super) fn prepare_frames(channel: &Channel, environment: &TabEnvironment) {
    channel.send(EnablePage { enable_file_chooser_opened_event: None });
    channel.send(EnableStorage(None));
    channel.send(SetInterceptFileChooserDialog { enabled: true, cancel: None });
    observe(channel);
    if let Some(logins) = Some(environment.logins.lock()).filter(|logins| !logins.is_empty()) {
        logins.intercept(channel);
    }
    channel.send(AddBinding { name: SIGNAL_BINDING, execution_context_name: WORLD });
    for (source, world_name) in SCRIPTS.iter().cloned() {
        channel.send(AddScript { source, world_name, run_immediately: true });
    }
    // Frames that share a process share these, and all but the first are refused.
    drop(localize(channel, environment));
}

/// Has the browser report changes to the IndexedDB of each origin that the tab goes to, from before its page runs.
pub(super) fn track_databases(tab: &Channel, event: &Event) {
    let url = match event {
        Event::RequestStarted(started) if started.r#type.as_deref() == Some("Document") => &started.request.url,
        // A popup's first request begins before we listen.
        Event::Committed(committed) if committed.frame.parent_id.is_none() => &committed.frame.url,
        _ => return,
    };
    if let Some(url) =
        Some(url).filter(|it| it.starts_with("http") && !it.ends_with(STORAGE_PATH)).and_then(|it| Url::parse(it).ok())
    {
        tab.send(TrackDatabases { storage_key: format!("{}/", url.origin().ascii_serialization()) });
    }
}

/// Once a cross-site frame has gone, its process makes a document's worlds only when a script needs them, so a
/// document without scripts would never run ours. Reaching for each window makes them.
pub(super) fn wake_worlds(channel: &Channel) {
    let expression = "(function wake(at) { try { for (let i = 0; at[i]; i++) wake(at[i]) } catch {} })(this)";
    channel.send(EvaluateInPage { expression, silent: true });
}

pub(super) fn prepare_window(channel: &Channel, environment: &TabEnvironment) {
    // Keeps a background tab rendering and focusable.
    channel.send(SetFocusEmulationEnabled { enabled: true });
    let Emulation { width, height, .. } = *environment.emulation.lock();
    let (screen_width, screen_height) = (width, height);
    channel.send(SetDeviceMetrics {
        width,
        height,
        screen_width,
        screen_height,
        device_scale_factor: 1,
        mobile: false,
    });
}

fn observe(channel: &Channel) {
    channel.send(EnableRuntime(None));
    // Bodies are never read, so the browser need not keep them.
    channel.send(EnableNetwork { max_total_buffer_size: 1, max_resource_buffer_size: 1, max_post_data_size: 1 });
    channel.send(SetAutoAttach::to(&["iframe", "worker"]));
}

/// A process has one locale, and loses it when the tab or frame that set it goes.
pub(super) fn renew_locale(channel: &Channel, environment: &TabEnvironment) {
    if let locale @ Some(_) = environment.emulation.lock().locale.clone() {
        channel.send(SetLocaleOverride { locale });
    }
}

pub(super) fn localize(channel: &Channel, environment: &TabEnvironment) -> impl Future<Output = Result<()>> + use<> {
    let Emulation { locale, timezone, user_agent, .. } = environment.emulation.lock().clone();
    if locale.is_some() || user_agent.is_some() {
        let user_agent = user_agent.unwrap_or_else(|| environment.default_user_agent.clone());
        channel.send(SetUserAgent { user_agent, accept_language: locale.clone() });
    }
    let locale = locale.map(|name| (channel.call(SetLocaleOverride { locale: Some(name.clone()) }), name));
    let timezone = timezone.map(|name| (channel.call(SetTimezoneOverride { timezone_id: name.clone() }), name));
    async move {
        if let Some((set, name)) = locale {
            set.await.map_err(|_| Error::invalid(format!("locale {} is not a tag such as de-DE.", quote(&name))))?;
        }
        if let Some((set, name)) = timezone {
            let unknown = format!("timezone {} is not an IANA name such as Europe/Berlin.", quote(&name));
            set.await.map_err(|_| Error::invalid(unknown))?;
        }
        Ok(())
    }
}

/// Passes a worker's events to the observer, and lets it run.
pub fn watch_worker(channel: Channel, source: Source, observer: Weak<dyn TabObserver>) {
    let own = channel.clone();
    channel.listen(Arc::new(move |event| match (event, observer.upgrade()) {
        (Event::Attached(child), _) => {
            let source = Source { worker_url: Some(child.target_info.url), ..source.clone() };
            watch_worker(own.to_target(&child.session_id), source, observer.clone());
        }
        (event, Some(observer)) => observer.saw(&source, &event),
        (_, None) => {}
    }));
    observe(&channel);
    channel.send(RunIfWaitingForDebugger(None));
}
