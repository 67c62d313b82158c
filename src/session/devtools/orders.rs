//! Carries out a client's commands.

use std::{sync::Arc, time::Duration};

use serde_json::{Map, Value, json, value::RawValue};
use tokio::{sync::Semaphore, time::timeout};
use tokio_util::sync::CancellationToken;

use super::contexts::Contexts;
use crate::{
    budget::Grant,
    cdp::{
        CdpError, Refusal,
        commands::RunIfWaitingForDebugger,
        relay::{ChosenFile, Command, Link, Order, Params, Sender},
    },
    contract::Error,
    page::{Deadline, Tab, screen},
    session::{core::Session, transfers},
};

const MAX_TASKS: usize = 256;
const MAX_CHOSEN_FILES: usize = 100;
const TAB_DEADLINE: Duration = Duration::from_secs(30);
const PICTURE_DEADLINE: Duration = Duration::from_secs(60);
const EMPTY: &str = "{}";

/// The reply's JSON, or None if it comes from elsewhere.
type Outcome = Result<Option<String>, Refusal>;

#[derive(Clone)]
pub(super) struct Orders {
    pub session: Arc<Session>,
    pub link: Arc<Link>,
    pub contexts: Arc<Contexts>,
    /// The client has asked for the browser to close, or has gone.
    pub leaving: CancellationToken,
    tasks: Arc<Semaphore>,
}

impl Orders {
    pub fn new(session: Arc<Session>, link: Arc<Link>, contexts: Arc<Contexts>) -> Self {
        Self { session, link, contexts, leaving: CancellationToken::new(), tasks: Arc::new(Semaphore::new(MAX_TASKS)) }
    }

    /// It does not wait, since a command may need the client's next one to finish. `room` is what the text takes.
    pub fn carry_out(&self, command: Command, room: Grant) {
        let sender = command.sender.clone();
        self.answer(&sender, self.begin(command, room));
    }

    fn begin(&self, Command { sender, method, mut params, order }: Command, room: Grant) -> Outcome {
        let (order, target) = (order?, self.link.target_of(&sender)?);
        (self.session.host.fence)().map_err(refusal)?;
        let tab = self.contexts.tab(target.as_deref());
        let own_tab = || {
            tab.as_ref().map(|(_, tab)| tab.clone()).ok_or_else(|| Refusal::new(format!("{method} is only for a page")))
        };
        match order {
            // A client's interception in the whole browser comes after the write gate, and could change what has passed.
            Order::Pass
                if method == "Fetch.enable" && target.is_none() && self.session.terms.policy.writes.is_gated() =>
            {
                return Err(Refusal::new("A session with a write rule takes Fetch.enable only for a page or a worker"));
            }
            Order::Pass => {}
            // A page's cookies are its context's, and the browser refuses to be told so.
            Order::InContext(None) if target.is_some() && method.starts_with("Storage.") => {}
            Order::InContext(id) => {
                params.set("browserContextId", self.contexts.named(id.as_deref())?.context().id())?
            }
            Order::Detach(session) => self.link.check_own(&session)?,
            Order::Navigate(url) => tab.iter().for_each(|(context, tab)| context.announce_navigation(tab, &url)),
            Order::BringToFront => tab.iter().for_each(|(context, tab)| context.context().tabs.activate(tab)),
            Order::LetRun => {
                self.link.pass(&sender, &method, &params, room)?;
                tab.iter().for_each(|(_, tab)| tab.channel.send(RunIfWaitingForDebugger(None)));
                return Ok(None);
            }
            Order::Acknowledge => return Ok(Some(EMPTY.into())),
            Order::Leave => {
                self.link.answer(&sender, Ok(EMPTY));
                self.leaving.cancel();
                return Ok(None);
            }
            Order::ReportDownloads(is_wanted) => {
                self.link.report_downloads(&sender, is_wanted);
                return Ok(Some(EMPTY.into()));
            }
            Order::ListContexts => {
                return Ok(Some(json!({ "browserContextIds": self.contexts.further_ids() }).to_string()));
            }
            Order::ResetSize => {
                screen::reset(&*own_tab()?);
                return Ok(Some(EMPTY.into()));
            }
            Order::Resize => return self.later(sender, resize(own_tab()?, params, room)),
            Order::Picture => return self.later(sender, self.clone().take_picture(own_tab()?, params, room)),
            Order::CreateContext => return self.later(sender, self.clone().create_context()),
            Order::DisposeContext(id) => return self.later(sender, self.clone().dispose_context(id)),
            Order::CreateTab { context, url } => {
                return self.later(sender, self.clone().create_tab(context, url, room));
            }
            Order::ChooseFiles(files) => {
                return self.later(sender.clone(), self.clone().choose_files(sender, files, params, room));
            }
        }
        self.link.pass(&sender, &method, &params, room).map(|()| None)
    }

    /// Each such task has a deadline of its own, and is never cut short halfway.
    fn later(&self, sender: Sender, work: impl Future<Output = Outcome> + Send + 'static) -> Outcome {
        let too_many = |_| Refusal::new(format!("At most {MAX_TASKS} commands of this kind may be under way"));
        let (place, orders) = (self.tasks.clone().try_acquire_owned().map_err(too_many)?, self.clone());
        tokio::spawn(async move {
            orders.answer(&sender, work.await);
            drop(place);
        });
        Ok(None)
    }

    fn answer(&self, sender: &Sender, outcome: Outcome) {
        if let Some(outcome) = outcome.transpose() {
            self.link.answer(sender, outcome.as_deref());
        }
    }

    async fn create_context(self) -> Outcome {
        let id = self.contexts.add(&self.session).await.map_err(refusal)?;
        Ok(Some(json!({ "browserContextId": id }).to_string()))
    }

    async fn dispose_context(self, id: String) -> Outcome {
        transfers::store_downloads(&self.session, self.contexts.named(Some(&id))?.context()).await;
        self.contexts.remove(&id).await.map(|()| Some(EMPTY.into()))
    }

    async fn create_tab(self, context: Option<String>, url: String, _room: Grant) -> Outcome {
        let context = self.contexts.named(context.as_deref())?;
        let tab = context.open_tab(url, Deadline::after(TAB_DEADLINE)).await.map_err(refusal)?;
        Ok(Some(json!({ "targetId": tab.target_id }).to_string()))
    }

    async fn choose_files(self, sender: Sender, files: Vec<ChosenFile>, mut params: Params, room: Grant) -> Outcome {
        if files.len() > MAX_CHOSEN_FILES {
            return Err(Refusal::new(format!("A file input takes at most {MAX_CHOSEN_FILES} files")));
        }
        let mut ids = Vec::new();
        for file in files {
            ids.push(match file {
                ChosenFile::Id(id) => id,
                ChosenFile::Name(name) => transfers::find_sent(&self.session, &name).await.map_err(refusal)?,
            });
        }
        params.set("files", transfers::stage(&self.session, None, &ids).await.map_err(refusal)?)?;
        self.link.pass(&sender, "DOM.setFileInputFiles", &params, room).map(|()| None)
    }

    async fn take_picture(self, tab: Arc<Tab>, params: Params, _room: Grant) -> Outcome {
        let taking = async {
            let Some(_turn) = self.leaving.run_until_cancelled(screen::picture_turn(&tab)).await else {
                return Ok(None);
            };
            as_outcome(tab.channel.call_by_name("Page.captureScreenshot", &params).await)
        };
        timeout(PICTURE_DEADLINE, taking).await.map_err(|_| Refusal::new("The page was not drawn within a minute"))?
    }

    /// Stores a download, and only then lets the client know that it is complete.
    pub fn finish_download(&self, progress: Map<String, Value>, room: Grant) {
        let Self { session, link, contexts, .. } = self.clone();
        tokio::spawn(async move {
            for context in contexts.all() {
                transfers::store_downloads(&session, context.context()).await;
            }
            let id = progress.get("guid").and_then(Value::as_str).and_then(|guid| guid.parse().ok());
            link.end_download(progress, transfers::find(&session, None, id.unwrap_or_default()).await.is_ok());
            drop(room);
        });
    }
}

/// The command is sent at once, so that it stays ahead of the client's next one.
fn resize(tab: Arc<Tab>, params: Params, room: Grant) -> impl Future<Output = Outcome> {
    let resized = tab.channel.call_by_name("Emulation.setDeviceMetricsOverride", &params);
    async move {
        let (reply, _room) = (as_outcome(resized.await)?, room);
        screen::note_resizing(&tab, params.read()?);
        Ok(reply)
    }
}

fn as_outcome(reply: Result<Box<RawValue>, CdpError>) -> Outcome {
    reply.map(|json| Some(Box::<str>::from(json).into())).map_err(|cause| Refusal::new(cause.to_string()))
}

fn refusal(error: Error) -> Refusal {
    Refusal::new(error.detail)
}
