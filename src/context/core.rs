//! The part of a session that lives in a browser. It is made before its session, and made again after a crash.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use futures_util::future::OptionFuture;
use parking_lot::Mutex;

use super::{
    downloads::Downloads,
    failures::check_arrival,
    hidden_page::HiddenPages,
    tabs::{TabFamily, Tabs},
    token::TokenGate,
    tracker::Tracker,
};
use crate::{
    browser::{BrowserContext, ContextObserver, Process},
    cdp::{
        self, CdpError, Channel,
        commands::{GrantPermissions, TargetInfo},
    },
    contract::{Code, Error, Event, Result},
    net::{Egress, Login, Policy, Proxy},
    page::{self, Arrival, Deadline, Emulation, RequestRules, Source, TabEnvironment, TabObserver},
    secret::Concealed,
};

const PREPARE_DEADLINE: Duration = Duration::from_secs(30);
const EMULATION_DEADLINE: Duration = Duration::from_secs(10);

pub struct Context {
    pub tabs: Tabs,
    pub downloads: Downloads,
    pub(super) browser: Arc<BrowserContext>,
    pub(super) tracker: Arc<Tracker>,
    pub(super) hidden_pages: HiddenPages,
    pub(super) environment: Arc<TabEnvironment>,
    proxy: Proxy,
}

impl Context {
    /// A context with one blank tab. It reaches no network until it is claimed.
    pub async fn prepare(process: Arc<Process>, egress: Arc<Egress>, gate: Arc<TokenGate>) -> Result<Arc<Self>> {
        let deadline = Deadline::after(PREPARE_DEADLINE);
        let context = Self::without_tabs(process, egress, gate, Arc::default(), deadline).await?;
        let opened = context.tabs.open(deadline).await;
        opened.map_err(|error| Code::BrowserUnavailable.because(error.detail).retry_after(1))?;
        let _ = tokio::time::timeout_at(deadline.at, context.process().find_storage_processes()).await;
        Ok(context)
    }

    /// One more in the same process, without tabs, and not yet claimed. The two share the limit on tabs.
    pub async fn another(&self, egress: Arc<Egress>) -> Result<Arc<Self>> {
        Self::without_tabs(
            self.process().clone(),
            egress,
            self.tracker.gate.clone(),
            self.tabs.family.clone(),
            Deadline::after(PREPARE_DEADLINE),
        )
        .await
    }

    async fn without_tabs(
        process: Arc<Process>,
        egress: Arc<Egress>,
        gate: Arc<TokenGate>,
        family: Arc<TabFamily>,
        deadline: Deadline,
    ) -> Result<Arc<Self>> {
        let tracker = Arc::new(Tracker::new(egress.local().origin.clone(), gate, process.id));
        let proxy = Proxy::start(egress, process.channel.closing()).await.map_err(Error::internal)?;
        let environment = Arc::new(TabEnvironment {
            next_element_id: AtomicU64::new(1),
            emulation: Mutex::default(),
            default_user_agent: process.user_agent.clone(),
            clipboard: Mutex::default(),
            requests: Mutex::default(),
            devtools_clients: Default::default(),
            concealed: Mutex::default(),
            observer: Arc::<Tracker>::downgrade(&tracker),
        });
        let browser = tokio::time::timeout_at(deadline.at, BrowserContext::create(process, proxy.rules())).await;
        let browser = Arc::new(browser.map_err(|_| Code::BrowserUnavailable.because("The browser does not answer."))??);
        let context = Arc::new(Self {
            tabs: Tabs::new(browser.clone(), tracker.clone(), environment.clone(), family),
            downloads: Downloads::new(browser.clone(), tracker.clone()),
            hidden_pages: HiddenPages::default(),
            browser,
            tracker,
            environment,
            proxy,
        });
        context.browser.observe(Arc::<Self>::downgrade(&context));
        Ok(context)
    }

    /// Puts the context under a session's rules. From now on, what happens in it goes to `journal`.
    pub async fn claim(
        &self,
        policy: Policy,
        emulation: &Emulation,
        requests: RequestRules,
        journal: Arc<dyn TabObserver>,
    ) -> Result<()> {
        self.tracker.claim(policy.clone(), journal.clone());
        self.proxy.claim(
            policy,
            Box::new(move |refusal| {
                metrics::counter!("tabyard_requests_refused_total").increment(1);
                journal.report(Event::RequestBlocked { host: refusal.host.clone(), detail: refusal.to_string() });
            }),
        );
        if !requests.patterns().is_empty() {
            self.change_requests(|rules| *rules = requests);
        }
        if *emulation == Emulation::default() {
            return Ok(());
        }
        self.environment.emulation.lock().clone_from(emulation);
        let deadline = Deadline::after(EMULATION_DEADLINE);
        self.grant_permissions(deadline).await?;
        page::emulate(&*self.tabs.get(None)?, deadline).await
    }

    pub(super) async fn grant_permissions(&self, deadline: Deadline) -> Result<()> {
        let permissions = self.environment.emulation.lock().granted();
        if permissions.is_empty() {
            return Ok(());
        }
        let granting =
            self.process().channel.call(GrantPermissions { browser_context_id: self.id().into(), permissions });
        let granted = tokio::time::timeout_at(deadline.at, granting).await.unwrap_or(Err(CdpError::Unanswered));
        granted
            .map(drop)
            .map_err(|cause| Code::InvalidResponse.because(format!("permissions were not granted: {cause}.")))
    }

    /// From now on, the login answers its origin's requests for HTTP authentication.
    pub fn add_login(&self, login: Login) {
        self.change_requests(|rules| rules.logins.add(login));
    }

    fn change_requests(&self, change: impl FnOnce(&mut RequestRules)) {
        change(&mut self.environment.requests.lock());
        self.tabs.list().open.iter().for_each(|tab| page::use_request_rules(tab));
    }

    pub fn logins(&self) -> Vec<Login> {
        self.environment.requests.lock().logins.all()
    }

    /// Call it before the first page is loaded.
    pub fn conceal(&self, concealed: Arc<Concealed>) {
        *self.environment.concealed.lock() = concealed;
    }

    /// The browser's id for it.
    pub fn id(&self) -> &str {
        &self.browser.id
    }

    pub fn process(&self) -> &Arc<Process> {
        &self.browser.process
    }

    pub fn next_element_id(&self) -> u64 {
        self.environment.next_element_id.load(Ordering::Relaxed)
    }

    pub fn issue_ids_from(&self, next_element_id: u64) {
        self.environment.next_element_id.store(next_element_id, Ordering::Relaxed);
    }

    pub fn has_crashed(&self) -> bool {
        self.process().has_died()
    }

    /// Ends every page now, and wakes the calls that wait on them.
    pub fn dispose(&self) {
        self.browser.dispose();
        self.tabs.list().open.iter().for_each(|tab| tab.mark_closed());
    }

    pub async fn dispose_and_wait(&self) {
        let disposal = self.browser.dispose();
        self.dispose();
        OptionFuture::from(disposal).await;
    }

    /// What a browser without a proxy would call the latest failure at this URL's host.
    pub fn name_of_failure(&self, url: &str) -> Option<&'static str> {
        self.proxy.failure_for(&url.parse().ok()?)?.browsers_name()
    }

    /// Fails if a navigation got no reply.
    pub fn check_arrival(&self, arrival: &Arrival) -> Result<()> {
        check_arrival(&self.proxy, arrival)
    }
}

impl ContextObserver for Context {
    fn attached(self: Arc<Self>, channel: Channel, target: TargetInfo) {
        if target.r#type == "page" {
            self.hidden_pages.sort_new_page(&self.tabs, channel, target);
        } else if target.r#type.ends_with("worker") {
            let source = Source { tab: None, worker_url: Some(target.url) };
            page::watch_worker(channel, source, &self.environment);
        }
    }

    fn overheard(&self, event: &cdp::Event) {
        match event {
            cdp::Event::Detached(target) => self.tabs.detached(&self.process().channel.to_target(&target.session_id)),
            cdp::Event::DownloadBegan(download) => self.downloads.began(download, &self.tabs),
            cdp::Event::DownloadProgress(progress) => self.downloads.progressed(progress),
            _ => {}
        }
    }
}
