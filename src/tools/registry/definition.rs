//! A tool without its types, so that all can stand in one list.

use futures_util::future::BoxFuture;
use serde_json::Value;

use super::{
    access::ToolAccess,
    body::split,
    interface::Interface,
    json_body::JsonBody,
    options::Takes,
    reply::{Redaction, Reply},
    tool::{Tool, WatchingTool},
    transcript::{Transcribe, Transcript},
};
use crate::{
    auth::{Caller, Scope, TaskToken},
    contract::{Result, TabId},
    node::ParkedSession,
    session::{Access, ActingCall, Actor, CallOptions, Help, Requester, Watcher, record::CallKind},
};

/// Fields that do another tool's work. A task token needs that tool for them.
const FIELDS_OF_TOOLS: [(&str, &str); 3] =
    [("include_screenshot", "screenshot"), ("page", "screenshot"), ("read", "read")];

pub struct Definition {
    pub name: &'static str,
    pub scope: Option<Scope>,
    scoped_field: Option<(&'static str, Scope)>,
    pub interface: Interface,
    pub transcribe: Transcribe,
    pub more_examples: &'static [(&'static str, &'static str, &'static str)],
    pub(super) redaction: Redaction,
    pub ends_with_client: bool,
    pub(super) expand: fn(&mut Value) -> Result<()>,
    pub(super) kind: Kind,
}

pub(super) enum Kind {
    TakesTurn { access: Access, actor: Actor, parse: Parse<ActingCall> },
    Watches { parse: Parse<Watcher>, run_parked: fn(ParkedSession, Option<TabId>, &Requester) -> Result<Reply> },
}

/// Reads a body into a tool that runs on a `Handle`.
type Parse<Handle> = fn(&Interface, Value) -> Result<(Box<dyn Runnable<Handle>>, CallOptions)>;

pub(super) trait Runnable<Handle>: Send + Sync {
    fn run_for_reply<'a>(&'a self, handle: &'a Handle) -> BoxFuture<'a, Result<Reply>>;

    fn wait_before_turn<'a>(&'a self, _help: Help<'a>) -> BoxFuture<'a, Result<()>> {
        Box::pin(async { Ok(()) })
    }

    fn is_recorded(&self) -> bool {
        false
    }

    fn call_kind(&self) -> CallKind {
        CallKind::Other
    }
}

impl<T: Tool> Runnable<ActingCall> for T {
    fn run_for_reply<'a>(&'a self, call: &'a ActingCall) -> BoxFuture<'a, Result<Reply>> {
        Box::pin(async move {
            let output = self.run(T::Access::narrow(call)).await?;
            let mut reply = Reply::new(&output, T::failure(&output))?;
            reply.remark = T::remark(&output);
            Ok(reply)
        })
    }

    fn wait_before_turn<'a>(&'a self, help: Help<'a>) -> BoxFuture<'a, Result<()>> {
        Box::pin(self.before_turn(help))
    }

    fn is_recorded(&self) -> bool {
        self.leaves_step()
    }

    fn call_kind(&self) -> CallKind {
        Tool::call_kind(self)
    }
}

impl<T: WatchingTool> Runnable<Watcher> for T {
    fn run_for_reply<'a>(&'a self, watcher: &'a Watcher) -> BoxFuture<'a, Result<Reply>> {
        Box::pin(async move { Reply::new(&self.run(watcher).await?, None) })
    }
}

impl Definition {
    pub fn of<T: Tool>() -> Self {
        let parse: Parse<ActingCall> =
            |interface, body| split::<T>(interface, body).map(|(tool, options)| (Box::new(tool) as _, options));
        let (interface, kind) = (
            Interface::of::<T, T::Output>(T::TAKES, T::EXAMPLE),
            Kind::TakesTurn { access: T::Access::ACCESS, actor: T::ACTOR, parse },
        );
        Self {
            name: T::NAME,
            scope: T::SCOPE,
            scoped_field: T::SCOPED_FIELD,
            interface,
            transcribe: Transcript::of_reply::<T::Output>,
            more_examples: T::MORE_EXAMPLES,
            redaction: T::REDACTION,
            ends_with_client: T::ENDS_WITH_CLIENT,
            expand: T::expand,
            kind,
        }
    }

    pub fn watching<T: WatchingTool>() -> Self {
        let parse: Parse<Watcher> =
            |interface, body| split::<T>(interface, body).map(|(tool, options)| (Box::new(tool) as _, options));
        let transcribe = |_: &[u8]| Err(serde::de::Error::custom("a model is not offered this tool"));
        let interface = Interface::of::<T, T::Output>(Takes::Tab, T::EXAMPLE);
        let run_parked =
            |session, tab, requester: &Requester| Reply::new(&T::run_parked(session, tab, requester)?, None);
        Self {
            name: T::NAME,
            scope: None,
            scoped_field: None,
            interface,
            transcribe,
            more_examples: &[],
            redaction: Redaction::AnyPage,
            ends_with_client: false,
            expand: |_| Ok(()),
            kind: Kind::Watches { parse, run_parked },
        }
    }

    /// Fails if the caller may not make this call of the tool.
    pub async fn authorize(&self, caller: &Caller, body: &JsonBody) -> Result<()> {
        self.authorize_tool(caller)?;
        let guarded = self.scoped_field.iter().map(|(field, _)| *field).chain(FIELDS_OF_TOOLS.map(|(field, _)| field));
        for field in guarded {
            let is_given = move |body: &JsonBody| Ok(!matches!(body.tree()?[field], Value::Null | Value::Bool(false)));
            if let Err(refusal) = self.authorize_field(caller, field)
                && body.read(is_given).await?
            {
                return Err(refusal);
            }
        }
        Ok(())
    }

    /// Fails if the caller may make no call of it.
    pub fn authorize_tool(&self, caller: &Caller) -> Result<()> {
        match &caller.task {
            Some(_) if !self.is_for_models() => return Err(TaskToken::refusal(format_args!("the tool {}", self.name))),
            Some(task) => task.require_tool(self.name)?,
            None => {}
        }
        self.scope.map_or(Ok(()), |scope| caller.require(scope))
    }

    pub fn authorize_field(&self, caller: &Caller, field: &str) -> Result<()> {
        if let Some((_, scope)) = self.scoped_field.filter(|(name, _)| *name == field) {
            caller.require(scope)?;
        }
        let tool = FIELDS_OF_TOOLS.iter().find(|(name, _)| *name == field);
        tool.zip(caller.task.as_ref()).map_or(Ok(()), |((_, tool), task)| task.require_tool(tool))
    }

    pub fn is_for_models(&self) -> bool {
        matches!(self.kind, Kind::TakesTurn { actor: Actor::Agent, .. })
    }

    pub fn only_watches(&self) -> bool {
        matches!(self.kind, Kind::Watches { .. })
    }

    pub fn acts_on_page(&self) -> bool {
        matches!(self.kind, Kind::TakesTurn { access: Access::Act, .. })
    }

    pub fn may_change_page(&self) -> bool {
        matches!(self.kind, Kind::TakesTurn { access: Access::Act | Access::Steer, .. })
    }
}
