//! The contexts that a client has: the session's own, and those that it makes.

use std::sync::Arc;

use parking_lot::Mutex;

use crate::{
    budget::Grant,
    cdp::{self, Refusal, commands::TargetInfo},
    context::{Context, SharedContext},
    contract::{Code, Event, Result},
    page::{Emulation, PasswordEdit, Source, Tab, TabObserver},
    session::{
        core::{FURTHER_CONTEXTS, Session},
        journal::Journal,
    },
};

pub(super) struct Contexts {
    pub own: Arc<SharedContext>,
    further: Mutex<Vec<(Arc<SharedContext>, Grant)>>,
}

impl Contexts {
    pub fn new(own: Arc<Context>) -> Self {
        Self { own: Arc::new(SharedContext::new(own)), further: Mutex::default() }
    }

    pub fn all(&self) -> Vec<Arc<SharedContext>> {
        std::iter::once(&self.own).chain(self.further.lock().iter().map(|(it, _)| it)).cloned().collect()
    }

    pub fn further_ids(&self) -> Vec<String> {
        self.further.lock().iter().map(|(it, _)| it.context().id().to_owned()).collect()
    }

    pub fn named(&self, id: Option<&str>) -> Result<Arc<SharedContext>, Refusal> {
        self.all().into_iter().find(|it| id.is_none_or(|id| it.context().id() == id)).ok_or_else(no_context)
    }

    pub fn tab(&self, target_id: Option<&str>) -> Option<(Arc<SharedContext>, Arc<Tab>)> {
        self.all().into_iter().find_map(|context| Some((context.clone(), context.tab(target_id?)?)))
    }

    pub fn show(&self, target: &TargetInfo) -> bool {
        self.all().iter().any(|context| context.shows(target))
    }

    pub fn name_of_failure(&self, url: &str) -> Option<&'static str> {
        self.all().iter().find_map(|context| context.context().name_of_failure(url))
    }

    /// It has the session's network rules, headers and logins. Its device is for the client to set. Returns its id.
    pub async fn add(&self, session: &Session) -> Result<String> {
        let full = format!("A session's clients may make {} contexts. Close one.", FURTHER_CONTEXTS.tenant);
        let place = session.further_contexts.try_take(1).map_err(|_| Code::QuotaExceeded.because(full))?;
        let (own, terms) = (self.own.context(), &session.terms);
        let context = own.another(session.host.egress.clone()).await?;
        context.downloads.count_against(session.host.workspace.downloads.of(session.tenant()));
        let journal = Arc::new(FailuresOnly(session.journal.clone()));
        context.claim(terms.policy.clone(), &Emulation::default(), terms.options.request_rules(), journal).await?;
        own.logins().into_iter().for_each(|login| context.add_login(login));
        let id = context.id().to_owned();
        self.further.lock().push((Arc::new(SharedContext::new(context)), place));
        Ok(id)
    }

    /// Returns once the browser has closed its pages.
    pub async fn remove(&self, id: &str) -> Result<(), Refusal> {
        let removed = self.further.lock().extract_if(.., |(it, _)| it.context().id() == id).next();
        let (context, _place) = removed.ok_or_else(no_context)?;
        context.context().dispose_and_wait().await;
        Ok(())
    }

    pub fn remove_further(&self) {
        let further = std::mem::take(&mut *self.further.lock());
        further.iter().for_each(|(context, _)| context.context().dispose());
    }
}

fn no_context() -> Refusal {
    Refusal::new("Failed to find a browser context with that id among those that this client made")
}

/// A further context's tabs are not the session's, so its caller hears only of what was refused or lost there.
struct FailuresOnly(Arc<Journal>);

impl TabObserver for FailuresOnly {
    fn report(&self, event: Event) {
        if matches!(event, Event::RequestBlocked { .. } | Event::DownloadFailed { .. }) {
            self.0.report(event);
        }
    }

    fn saw(&self, _: &Source, _: &cdp::Event) {}
    fn noticed(&self, _: String, _: i64) {}
    fn saw_password(&self, _: PasswordEdit) {}
}
