//! Readies new tabs, cross-site frames and workers before their first script runs.

use std::sync::{Arc, Weak, atomic::AtomicU64};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::Tab;
use crate::{
    cdp::{Channel, Event, commands::*},
    contract::{self, Error, Result, TabId, quote},
};

pub(super) const WORLD: &str = "tabyard";
const ISOLATED_SCRIPT: &str = include_str!(concat!(env!("OUT_DIR"), "/isolated.js"));
const HOOK_SCRIPT: &str = include_str!(concat!(env!("OUT_DIR"), "/hook.js"));

/// Called on the connection's reading task, so it must not block.
pub trait TabObserver: Send + Sync {
    fn saw(&self, source: &Source, event: &Event);
    fn report(&self, event: contract::Event);
}

/// Where an event came from.
#[derive(Clone, Debug)]
pub struct Source {
    /// None for a worker that tabs share.
    pub tab: Option<TabId>,
    pub worker_url: Option<String>,
}

/// What a session's tabs have in common.
pub struct Shared {
    /// The session owns it, so that no navigation or recovery can issue an id twice.
    pub next_element_id: AtomicU64,
    pub emulation: Mutex<Emulation>,
    pub default_user_agent: String,
    pub observer: Weak<dyn TabObserver>,
}

/// Stored with the session.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Emulation {
    pub width: u32,
    pub height: u32,
    pub locale: Option<String>,
    pub timezone: Option<String>,
    pub user_agent: Option<String>,
}

impl Default for Emulation {
    fn default() -> Self {
        Self { width: 1280, height: 720, locale: None, timezone: None, user_agent: None }
    }
}

/// Readies a tab's main frame or a cross-site frame.
pub(super) fn prepare_frames(channel: &Channel, shared: &Shared) {
    channel.send(EnablePage { enable_file_chooser_opened_event: None });
    channel.send(EnableStorage(None));
    channel.send(SetInterceptFileChooserDialog { enabled: true, cancel: None });
    observe(channel);
    // In this order, because the hook takes its courier from the isolated world.
    for (source, world) in [(ISOLATED_SCRIPT, Some(WORLD)), (HOOK_SCRIPT, None)] {
        channel.send(AddScriptToEvaluateOnNewDocument {
            source: source.into(),
            world_name: world.map(Into::into),
            include_command_line_api: None,
            run_immediately: Some(true),
        });
    }
    // Frames that share a process share these, and all but the first are refused.
    drop(localize(channel, shared));
}

/// Once a cross-site frame has gone, its process makes a document's worlds only when a script needs them, so a
/// document without scripts would never run ours. Reaching for each window makes them.
pub(super) fn wake_worlds(channel: &Channel) {
    let expression = "(function wake(at) { try { for (let i = 0; at[i]; i++) wake(at[i]) } catch {} })(this)";
    channel.send(EvaluateInPage { expression, silent: true });
}

pub(super) fn prepare_window(channel: &Channel, shared: &Shared) {
    // Keeps a background tab rendering and focusable.
    channel.send(SetFocusEmulationEnabled { enabled: true });
    let Emulation { width, height, .. } = *shared.emulation.lock();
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
pub(super) fn renew_locale(channel: &Channel, shared: &Shared) {
    if let locale @ Some(_) = shared.emulation.lock().locale.clone() {
        channel.send(SetLocaleOverride { locale });
    }
}

fn localize(channel: &Channel, shared: &Shared) -> impl Future<Output = Result<()>> + use<> {
    let Emulation { locale, timezone, user_agent, .. } = shared.emulation.lock().clone();
    if locale.is_some() || user_agent.is_some() {
        let user_agent = user_agent.unwrap_or_else(|| shared.default_user_agent.clone());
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

impl Tab {
    /// Applies the session's emulation to a tab that was made before the session.
    pub async fn emulate(&self, deadline: super::Deadline) -> Result<()> {
        prepare_window(&self.channel, &self.shared);
        self.race(deadline.for_answer(), localize(&self.channel, &self.shared)).await?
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
