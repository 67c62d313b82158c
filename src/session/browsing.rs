//! The part of a session that lives in a browser. It is made before its session, and made again after a crash.

use std::{
    sync::{Arc, OnceLock, Weak, atomic::AtomicU64},
    time::Duration,
};

use parking_lot::Mutex;
use tokio::sync::watch;
use url::Url;

use super::{
    TokenGate, downloads::Downloads, inbox::Inbox, provenance::Provenance, storage_check::Lobby, tabs::Tabs,
    web_storage::WebStorage,
};
use crate::{
    browser::{Context, ContextObserver, Process},
    cdp::{self, Channel, commands::TargetInfo},
    contract::{Code, Error, Event, Result},
    net::{Egress, Failure, Policy, Proxy, RefusalReason},
    page::{self, Arrival, Deadline, Logs, Source, TabEnvironment, TabObserver},
};

const PREPARE_DEADLINE: Duration = Duration::from_secs(30);

pub struct Browsing {
    pub(super) context: Context,
    pub(super) shared: Arc<TabEnvironment>,
    pub(super) tabs: watch::Sender<Tabs>,
    pub(super) downloads: watch::Sender<Downloads>,
    pub(super) inbox: Mutex<Inbox>,
    pub(super) provenance: Mutex<Provenance>,
    pub(super) web_storage: Mutex<WebStorage>,
    pub(super) lobby: Lobby,
    pub logs: Mutex<Logs>,
    proxy: Proxy,
    policy: OnceLock<Policy>,
    gate: Arc<TokenGate>,
}

impl Browsing {
    /// A context with one blank tab. It reaches no network until it is claimed.
    pub(super) async fn prepare(process: Arc<Process>, egress: Arc<Egress>, gate: Arc<TokenGate>) -> Result<Arc<Self>> {
        let deadline = Deadline::after(PREPARE_DEADLINE);
        let provenance = Provenance::new(egress.local().origin.clone());
        let proxy = Proxy::start(egress).await.map_err(Error::internal)?;
        let default_user_agent = process.user_agent.clone();
        let context = tokio::time::timeout_at(deadline.at, Context::create(process, proxy.address())).await;
        let context = context.map_err(|_| Code::BrowserUnavailable.because("The browser does not answer."))??;
        let browsing = Arc::new_cyclic(|this: &Weak<Self>| Self {
            context,
            shared: Arc::new(TabEnvironment {
                next_element_id: AtomicU64::new(1),
                emulation: Mutex::default(),
                default_user_agent,
                observer: this.clone(),
            }),
            tabs: watch::Sender::default(),
            downloads: watch::Sender::default(),
            inbox: Mutex::default(),
            provenance: Mutex::new(provenance),
            web_storage: Mutex::default(),
            lobby: Lobby::default(),
            logs: Mutex::default(),
            proxy,
            policy: OnceLock::new(),
            gate,
        });
        browsing.context.observe(Arc::<Self>::downgrade(&browsing));
        let tab = browsing.new_tab(deadline).await;
        let tab = tab.map_err(|error| Code::BrowserUnavailable.because(error.detail).retry_after(1))?;
        page::warm_up(&tab, true, deadline).await?;
        let _ = tokio::time::timeout_at(deadline.at, browsing.context.process.find_keepers()).await;
        Ok(browsing)
    }

    pub(super) fn claim(self: &Arc<Self>, policy: Policy) {
        let _ = self.policy.set(policy.clone());
        let this = Arc::downgrade(self);
        self.proxy.claim(
            policy,
            Box::new(move |refusal| {
                metrics::counter!("tabyard_requests_refused_total").increment(1);
                if let Some(browsing) = this.upgrade() {
                    browsing.report(Event::RequestBlocked { host: refusal.host.clone(), detail: refusal.to_string() });
                }
            }),
        );
    }

    pub(super) fn channel(&self) -> &Channel {
        &self.context.process.channel
    }

    pub(super) fn has_crashed(&self) -> bool {
        self.context.process.has_died()
    }

    /// Ends every page now, and wakes the calls that wait on them.
    pub(super) fn dispose(&self) {
        self.context.dispose();
        self.tabs.borrow().open.iter().for_each(|tab| tab.mark_closed());
    }

    /// Fails if a navigation got no reply, with the proxy's reason where it has one.
    pub fn check_arrival(&self, arrival: &Arrival) -> Result<()> {
        let Some(failure) = &arrival.failure else { return Ok(()) };
        let url = Url::parse(&arrival.url).ok();
        if let Some(failure) = url.as_ref().and_then(|url| self.proxy.failure_for(url)) {
            return Err(navigation_error(failure));
        }
        let meaning = match failure.trim_start_matches("net::") {
            "ERR_TOO_MANY_REDIRECTS" => "it redirects in a loop",
            "ERR_CACHE_MISS" => "that page came from a form, and only a reload sends the form again",
            "ERR_UNSAFE_PORT" => "browsers refuse that port",
            "ERR_UNSAFE_REDIRECT" | "ERR_UNKNOWN_URL_SCHEME" => "it redirects to something other than a web page",
            "ERR_SSL_PROTOCOL_ERROR" => "it does not speak HTTPS; try http://",
            name if name.starts_with("ERR_CERT") => {
                "its certificate is not trusted; an operator can add a CA with TABYARD_EXTRA_CA_CERTS"
            }
            _ => "it gave no usable reply",
        };
        let host = url.as_ref().map_or("The server", |url| &url[url::Position::BeforeHost..url::Position::AfterPort]);
        Err(Code::NavigationFailed.because(format!("{host} could not be loaded: {meaning} ({failure}).")))
    }

    /// The events since the last reply.
    pub(super) fn take_events(&self) -> Vec<Event> {
        let mut events = self.inbox.lock().take();
        for event in &mut events {
            // A popup has no URL yet when it opens.
            if let Event::TabOpened { tab_id, url } = event {
                *url = self.tab(Some(*tab_id)).map(|tab| tab.url()).unwrap_or_default();
            }
        }
        events
    }
}

pub(super) fn navigation_error(failure: Failure) -> Error {
    let code = match &failure {
        Failure::Refused(refusal) if refusal.reason == RefusalReason::NeedsInternalScope => Code::Forbidden,
        Failure::Refused(_) => Code::EgressBlocked,
        Failure::Unreachable(_) => Code::NavigationFailed,
    };
    code.because(failure.to_string())
}

impl TabObserver for Browsing {
    fn saw(&self, source: &Source, event: &cdp::Event) {
        self.logs.lock().record(source, event);
        match (event, source.tab) {
            (cdp::Event::StorageChanged(change), Some(tab)) => self.web_storage.lock().apply(tab, change),
            (cdp::Event::Committed(page), Some(tab)) if page.frame.parent_id.is_none() => {
                self.web_storage.lock().show(tab, &page.frame.url);
            }
            _ => {}
        }
        let sightings = self.provenance.lock().follow(source, event);
        let Some(policy) = self.policy.get() else { return };
        for (subject, starter) in sightings {
            self.gate.sighted(self.context.process.id, subject, starter, policy);
        }
    }

    fn report(&self, event: Event) {
        self.inbox.lock().push(event);
    }
}

impl ContextObserver for Browsing {
    fn attached(self: Arc<Self>, channel: Channel, target: TargetInfo) {
        if target.r#type == "page" {
            return self.greet_page(channel, target);
        }
        if !target.r#type.ends_with("worker") {
            return;
        }
        page::watch_worker(channel, Source { tab: None, worker_url: Some(target.url) }, self.shared.observer.clone());
    }

    fn overheard(&self, event: &cdp::Event) {
        match event {
            cdp::Event::Detached(target) => self.tab_detached(&self.channel().to_target(&target.session_id)),
            cdp::Event::DownloadBegan(download) => self.download_began(download),
            cdp::Event::DownloadProgress(progress) => self.download_progressed(progress),
            _ => {}
        }
    }
}
