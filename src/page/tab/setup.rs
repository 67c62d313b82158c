//! Readies new tabs and cross-site frames before their first script runs.

use std::sync::LazyLock;

use url::Url;

use super::{
    client_hints::client_hints,
    core::Tab,
    empty_page::STORAGE_PATH,
    emulation::{Emulation, Geolocation},
    environment::TabEnvironment,
    screen,
};
use crate::{
    cdp::{Channel, Event, commands::*},
    contract::{Error, Result, quote},
    page::script::{BOOT_SOURCE, HOOK_SOURCE, SIGNAL_BINDING, WORLD},
};

/// What the browser keeps of a page's latest responses, in all and of one.
const KEPT_BODY_BYTES: u32 = 4 << 20;
const MAX_BODY_BYTES: u32 = 2 << 20;
/// A request's body of up to this size comes with the word of the request, and so can outlast its page.
const MAX_REPORTED_BODY_BYTES: u32 = 64 << 10;

/// In this order, because the hook takes a node from the isolated world to talk through.
static SCRIPTS: LazyLock<[(JsonText, Option<&str>); 2]> =
    LazyLock::new(|| [(JsonText::new(BOOT_SOURCE), Some(WORLD)), (JsonText::new(HOOK_SOURCE), None)]);

/// Readies a tab's main frame or a cross-site frame.
pub(super) fn prepare_frames(channel: &Channel, environment: &TabEnvironment) {
    channel.send(EnablePage { enable_file_chooser_opened_event: None });
    channel.send(EnableStorage(None));
    channel.send(SetInterceptFileChooserDialog { enabled: true, cancel: None });
    observe(channel);
    environment.requests.lock().begin_in_frame(channel);
    set_preferences(channel, environment);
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
    channel.send(EvaluateInPage { expression: expression.into(), silent: true });
}

pub(super) fn prepare_window(tab: &Tab) {
    // Keeps a background tab rendering and focusable.
    tab.channel.send(SetFocusEmulationEnabled { enabled: true });
    screen::reset(tab);
    if let Some(Geolocation { latitude, longitude, accuracy }) = tab.environment.emulation.lock().geolocation {
        tab.channel.send(SetGeolocation { latitude, longitude, accuracy: accuracy.unwrap_or_default() });
    }
}

/// Each process of a tab has its own.
pub(super) fn set_preferences(channel: &Channel, environment: &TabEnvironment) {
    let Emulation { has_touch, color_scheme, .. } = *environment.emulation.lock();
    if has_touch {
        channel.send(SetTouch { enabled: true });
    }
    if let Some(scheme) = color_scheme {
        channel.send(SetMedia { features: vec![MediaFeature { name: "prefers-color-scheme", value: scheme.into() }] });
    }
}

pub(super) fn set_identity(channel: &Channel, environment: &TabEnvironment) {
    let Emulation { locale, user_agent, is_mobile, .. } = environment.emulation.lock().clone();
    if locale.is_some() || user_agent.is_some() {
        let hints = user_agent.as_ref().map(|given| client_hints(given, &environment.default_user_agent, is_mobile));
        // An empty one leaves the browser's own, with its hints.
        let user_agent = user_agent.unwrap_or_default();
        channel.send(SetUserAgent { user_agent, accept_language: locale, user_agent_metadata: hints });
    }
}

pub(super) fn observe(channel: &Channel) {
    channel.send(EnableRuntime(None));
    channel.send(EnableNetwork {
        max_total_buffer_size: KEPT_BODY_BYTES,
        max_resource_buffer_size: MAX_BODY_BYTES,
        max_post_data_size: MAX_REPORTED_BODY_BYTES,
    });
    channel.send(SetAutoAttach::to(&["iframe", "worker"]));
}

/// A process has one locale, and loses it when the tab or frame that set it goes.
pub(super) fn renew_locale(channel: &Channel, environment: &TabEnvironment) {
    if let locale @ Some(_) = environment.emulation.lock().locale.clone() {
        channel.send(SetLocaleOverride { locale });
    }
}

pub(super) fn localize(channel: &Channel, environment: &TabEnvironment) -> impl Future<Output = Result<()>> + use<> {
    set_identity(channel, environment);
    let Emulation { locale, timezone, .. } = environment.emulation.lock().clone();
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
