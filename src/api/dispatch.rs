//! The one way from a REST, function or MCP call to a session.

use std::sync::Arc;

use axum::{
    extract::FromRequestParts,
    http::{HeaderMap, HeaderValue, Method, StatusCode, request::Parts},
};
use serde::Serialize;
use serde_json::Value;
use tracing::Instrument;
use utoipa::ToSchema;

use super::{
    App,
    answer::{Answer, success},
    caller::require,
    forward::Placed,
    idempotency,
};
use crate::{
    auth::Caller,
    contract::{CloseReason, Code, Error, Result, SessionId},
    node::SessionStatus,
    session::{Ending, Requester, Session},
    tools::{self, registry::Definition},
};

#[derive(Clone, Copy)]
pub enum Operation {
    Open,
    Run(SessionId, &'static Definition),
    Close(SessionId),
}

/// Who calls, with the headers that another node would need to take the call.
#[derive(Clone)]
pub struct Sender {
    pub caller: Caller,
    pub headers: HeaderMap,
}

pub struct Job {
    pub sender: Sender,
    pub operation: Operation,
    pub body: Value,
    pub key: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct Closed {
    session_id: uuid::Uuid,
    status: SessionStatus,
}

impl Sender {
    pub fn of(parts: &Parts) -> Result<Self> {
        let caller =
            parts.extensions.get::<Caller>().ok_or_else(|| Error::internal("a route is outside the token check"))?;
        Ok(Self { caller: caller.clone(), headers: parts.headers.clone() })
    }
}

impl<S: Sync> FromRequestParts<S> for Sender {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        Self::of(parts)
    }
}

impl Operation {
    pub fn route(self) -> (Method, String) {
        match self {
            Self::Open => (Method::POST, "/v1/sessions".into()),
            Self::Run(id, tool) => (Method::POST, format!("/v1/sessions/{id}/{}", tool.name)),
            Self::Close(id) => (Method::DELETE, format!("/v1/sessions/{id}")),
        }
    }
}

pub async fn dispatch(app: &Arc<App>, sender: Sender, operation: Operation, body: Value) -> Result<Answer> {
    let job = Arc::new(Job { key: idempotency::key_in(&sender.headers)?, sender, operation, body });
    match operation {
        Operation::Open => open(app, job).await,
        Operation::Run(id, tool) => {
            let session = match app.place(&job, id).await {
                Ok(Placed::Answered(answer)) => return Ok(answer),
                Ok(Placed::Here(session)) => Ok(session),
                // A retry gets its first reply even if the session has ended since.
                Err(error) if error.code == Code::SessionClosed => Err(error),
                Err(error) => return Err(error),
            };
            tool.scope.map_or(Ok(()), |scope| require(&job.sender.caller, scope))?;
            finish_regardless(app, job, Requester::default(), async move |_, job, requester| {
                let reply = tools::registry::run(&session?, tool, job.body.clone(), requester).await?;
                Ok(Answer::json(StatusCode::OK, &reply))
            })
            .await
        }
        Operation::Close(id) => match app.place(&job, id).await {
            Ok(Placed::Answered(answer)) => Ok(answer),
            Ok(Placed::Here(session)) => close(app, session).await.map(|()| closed(id)),
            Err(error) if error.code == Code::SessionClosed => Ok(closed(id)),
            Err(error) => Err(error),
        },
    }
}

async fn open(app: &Arc<App>, job: Arc<Job>) -> Result<Answer> {
    let requester = Requester::default();
    // With a key, a retry can still fetch the reply.
    let _on_hang_up = job.key.is_none().then(|| requester.cancellation.clone().drop_guard());
    let opened = finish_regardless(app, job.clone(), requester, async move |app, job, requester| {
        let reply = tools::open::run(&app.node, &job.sender.caller, job.body.clone(), requester).await?;
        Ok(Answer::json(StatusCode::CREATED, &reply))
    });
    match opened.await {
        Err(full) if full.code == Code::AtCapacity => app.pass_on(&job).await.ok_or(full),
        opened => opened,
    }
}

async fn close(app: &Arc<App>, session: Arc<Session>) -> Result<()> {
    let closing = async move { Ending(&session).close(CloseReason::Closed).await };
    app.calls.spawn(closing.in_current_span()).await.map_err(Error::internal)?
}

fn closed(session_id: SessionId) -> Answer {
    success(Closed { session_id, status: SessionStatus::Closed })
}

/// Runs a call to its end even if its client hangs up, and at most once for its idempotency key.
async fn finish_regardless<F: Future<Output = Result<Answer>> + Send + 'static>(
    app: &Arc<App>,
    job: Arc<Job>,
    requester: Requester,
    work: impl FnOnce(Arc<App>, Arc<Job>, Requester) -> F,
) -> Result<Answer> {
    let (timing, node) = (requester.timing.clone(), app.node.clone());
    let work = Box::pin(work(app.clone(), job.clone(), requester));
    let running = app.calls.spawn(async move { idempotency::once(&node, &job, work).await }.in_current_span());
    let mut answer = match running.await.map_err(Error::internal)? {
        Err(full) if full.code == Code::AtCapacity => return Err(full),
        outcome => outcome.unwrap_or_else(Answer::from),
    };
    if let Ok(phases) = HeaderValue::try_from(timing.to_string()) {
        answer.headers.insert("server-timing", phases);
    }
    Ok(answer)
}
