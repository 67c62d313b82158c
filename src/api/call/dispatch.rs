//! Runs a call here, or has it run where its session is.

use std::sync::Arc;

use axum::{
    body::Bytes,
    http::{HeaderMap, HeaderValue, StatusCode},
};
use futures_util::future::join_all;
use tokio_util::task::TaskTracker;
use tracing::Instrument;

use super::{
    forward::{Forwarder, Placed, has_moved},
    idempotency,
    job::{AS_TEXT, Job, Operation, Sender},
    peers::Peers,
    replies::{Closed, Parked},
};
use crate::{
    api::{
        answer::{Answer, success},
        public_origin::PublicOrigin,
    },
    contract::{CloseReason, Code, Effect, Error, Result, SessionId},
    node::{Node, ParkedSession, directory, task_tokens},
    session::{Requester, Session, ending, parking},
    tools::{
        self,
        registry::{JsonBody, Reply},
    },
};

/// A session can be parked, or leave its node, while a call waits for its turn.
const MAX_PLACINGS: usize = 3;

pub struct Dispatcher {
    node: Arc<Node>,
    peers: Peers,
    calls: TaskTracker,
    public_origin: PublicOrigin,
}

impl Dispatcher {
    pub fn new(node: Arc<Node>, calls: TaskTracker, public_origin: PublicOrigin) -> reqwest::Result<Self> {
        Ok(Self { node, peers: Peers::new()?, calls, public_origin })
    }

    pub async fn dispatch(&self, mut sender: Sender, operation: Operation, body: JsonBody) -> Result<Answer> {
        // The keys are the tenant's, so a guest could otherwise fetch or block the replies to its calls.
        let key = idempotency::key_in(&sender.headers)?.filter(|_| sender.caller.guest.is_none());
        // A task token has keys of its own. No header can hold the line break.
        let key = key.map(|key| sender.caller.task_token_id().map_or(key.clone(), |id| format!("{id}\n{key}")));
        if key.is_none() && matches!(operation, Operation::Run(_, tool) if tool.ends_with_client) {
            sender.cancellation.get_or_insert_default();
        }
        let job = Arc::new(Job { key, sender, operation, body });
        let cancellation = job.sender.cancellation.clone().unwrap_or_default();
        // Nobody else can learn a new session's id, unless a key lets a retry fetch the reply.
        let is_unkeyed_open = matches!(operation, Operation::Open | Operation::Fetch) && job.key.is_none();
        let _on_hang_up =
            (is_unkeyed_open || job.sender.cancellation.is_some()).then(|| cancellation.clone().drop_guard());
        // With a key, a retry is to find the call made.
        let hang_up = cancellation.child_token();
        let _unless_begun = job.key.is_none().then(|| hang_up.clone().drop_guard());
        let requester = Requester {
            hang_up,
            timing: Arc::default(),
            cancellation: cancellation.clone(),
            unsent: job.sender.admitted.unsent.clone(),
            person: job.sender.person.clone(),
            guest_may_control: job.sender.caller.guest.map(|guest| guest.may_control),
            task: job.sender.caller.task.clone(),
            is_model: job.sender.headers.contains_key(AS_TEXT),
            public_origin: self.public_origin.for_request(&job.sender.headers),
        };
        let answering = async {
            match operation {
                Operation::Open | Operation::Fetch => self.open(job, requester).await,
                Operation::Run(id, _) | Operation::Park(id) => self.run(job, id, requester).await,
                Operation::Close(id) => self.close(&job, id).await,
            }
        };
        // For a forwarded call, this hangs up on the other node.
        cancellation.run_until_cancelled(answering).await.unwrap_or_else(|| Err(Error::cancelled()))
    }

    pub fn peers(&self) -> &Peers {
        &self.peers
    }

    /// Posts a message to every other node.
    pub async fn notify_others(&self, path: &str, headers: HeaderMap, body: Bytes) {
        let others = directory::other_nodes(&self.node).await.unwrap_or_default();
        join_all(others.iter().map(|peer| self.peers.notify(peer, path, headers.clone(), body.clone()))).await;
    }

    async fn open(&self, job: Arc<Job>, requester: Requester) -> Result<Answer> {
        let node = self.node.clone();
        let opened = self.run_to_end(job.clone(), requester, async move |job, requester| {
            if matches!(job.operation, Operation::Fetch) {
                return encode(tools::fetch::run(&node, &job.sender.caller, &job.body, requester).await?);
            }
            let reply = tools::open::run(&node, &job.sender.caller, &job.body, requester).await?;
            Ok(Answer::encoded(StatusCode::CREATED, reply.into_json()?.into()))
        });
        match opened.await {
            // A fetch can find the node full after it has loaded its address, which must not happen twice.
            Err(full) if full.code == Code::AtCapacity && full.effect == Effect::None => {
                self.forwarder().pass_on(&job).await.ok_or(full)
            }
            opened => opened,
        }
    }

    /// Runs a call wherever its session is by the time of its turn.
    async fn run(&self, job: Arc<Job>, id: SessionId, requester: Requester) -> Result<Answer> {
        let mut placings = 0;
        loop {
            placings += 1;
            let session = match self.forwarder().place(&job, id).await {
                Ok(Placed::Answered(answer)) => return Ok(answer),
                Ok(Placed::Parked(parked)) => return answer_for_parked(&job, id, parked, &requester).await,
                Ok(Placed::Here(session)) => Ok(session),
                // A retry gets its first reply even if the session has ended since.
                Err(error) if error.code == Code::SessionClosed => Err(error),
                Err(error) => return Err(error),
            };
            if let Operation::Run(_, tool) = job.operation {
                tool.authorize(&job.sender.caller, &job.body).await?;
            }
            let here = session.as_ref().ok().cloned();
            let work = async move |job: Arc<Job>, requester| answer_here(&job, &session?, requester).await;
            let answer = self.run_to_end(job.clone(), requester.clone(), work).await?;
            if placings == MAX_PLACINGS || !(here.is_some_and(|session| session.has_moved()) && has_moved(&answer)) {
                return Ok(answer);
            }
        }
    }

    async fn close(&self, job: &Job, id: SessionId) -> Result<Answer> {
        let events = match self.forwarder().place(job, id).await {
            Ok(Placed::Answered(answer)) => return Ok(answer),
            Ok(Placed::Here(session)) => {
                let actor = job.sender.actor();
                let closing = async move {
                    ending::close_as(&session, actor, CloseReason::Closed).await?;
                    Ok::<_, Error>(ending::last_events(&session).await)
                };
                self.calls.spawn(closing.in_current_span()).await.map_err(Error::internal)??
            }
            Ok(Placed::Parked(_)) => return Err(Error::internal("a parked session was not closed")),
            Err(error) if error.code == Code::SessionClosed => Vec::new(),
            Err(error) => return Err(error),
        };
        Ok(success(Closed::new(id, events)))
    }

    fn forwarder(&self) -> Forwarder<'_> {
        Forwarder { node: &self.node, peers: &self.peers }
    }

    /// Runs a call in a task that outlives its client, and at most once for its idempotency key.
    async fn run_to_end<F: Future<Output = Result<Answer>> + Send + 'static>(
        &self,
        job: Arc<Job>,
        requester: Requester,
        work: impl FnOnce(Arc<Job>, Requester) -> F,
    ) -> Result<Answer> {
        let (timing, node) = (requester.timing.clone(), self.node.clone());
        let work = Box::pin(work(job.clone(), requester));
        // Counted here, where it runs, so that neither forwarding nor a retry counts it twice.
        let once =
            async move { idempotency::once(&node, &job, task_tokens::counted(&node, &job.sender.caller, work)).await };
        let running = self.calls.spawn(once.in_current_span());
        let mut answer = match running.await.map_err(Error::internal)? {
            Err(full) if full.code == Code::AtCapacity => return Err(full),
            outcome => outcome.unwrap_or_else(Answer::from),
        };
        if let Ok(phases) = HeaderValue::try_from(timing.to_string()) {
            answer.headers.insert("server-timing", phases);
        }
        Ok(answer)
    }
}

async fn answer_here(job: &Job, session: &Arc<Session>, requester: Requester) -> Result<Answer> {
    match job.operation {
        Operation::Run(_, tool) => encode(tools::registry::run(session, tool, &job.body, requester).await?),
        _ => Ok(success(Parked::new(session.id(), parking::park(session, requester).await?))),
    }
}

async fn answer_for_parked(job: &Job, id: SessionId, parked: ParkedSession, requester: &Requester) -> Result<Answer> {
    match job.operation {
        Operation::Run(_, tool) => encode(tools::registry::run_parked(parked, tool, &job.body, requester).await?),
        _ => Ok(success(Parked::new(id, parked))),
    }
}

fn encode(reply: Reply) -> Result<Answer> {
    Ok(Answer::encoded(StatusCode::OK, reply.into_json()?.into()))
}
