//! What a tool implements.

use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use utoipa::ToSchema;

use super::{access::ToolAccess, options::Takes, reply::Redaction, transcript::ModelText};
use crate::{
    auth::Scope,
    contract::{Code, Result, TabId},
    node::ParkedSession,
    session::{Actor, Help, Requester, Watcher, record::CallKind},
};

/// Implemented by a tool's input type. That type's doc comment is the tool's description, for people and for models.
pub trait Tool: DeserializeOwned + ToSchema + Send + Sync + 'static {
    const NAME: &str;

    const TAKES: Takes;
    /// A body that works on the sample page, after those of the tools before it in the list.
    const EXAMPLE: &str = "{}";
    /// Further bodies, each with a name and what it needs.
    const MORE_EXAMPLES: &[(&str, &str, &str)] = &[];
    const SCOPE: Option<Scope> = None;
    /// A field that only a token with this scope may give.
    const SCOPED_FIELD: Option<(&str, Scope)> = None;
    /// A tool for people is not listed for function calling or MCP, and its reply takes no events.
    const ACTOR: Actor = Actor::Agent;
    const REDACTION: Redaction = Redaction::OpenPages;
    /// A hang-up cancels it, since it uses up what it reports. With an idempotency key, a retry gets that instead.
    const ENDS_WITH_CLIENT: bool = false;
    type Access: ToolAccess;
    type Output: Serialize + DeserializeOwned + ToSchema + ModelText + Send;

    /// Rewrites the body before it is read.
    fn expand(_body: &mut Value) -> Result<()> {
        Ok(())
    }

    /// A wait during which the session's other calls go on.
    fn before_turn(&self, _help: Help<'_>) -> impl Future<Output = Result<()>> + Send {
        async { Ok(()) }
    }

    /// Whether it goes on the timeline. Only a person's may stay off it.
    fn leaves_step(&self) -> bool {
        true
    }

    /// What the record needs to know of it. A tool that takes text to type, or that a replay must repeat, says so here.
    fn call_kind(&self) -> CallKind {
        CallKind::Other
    }

    fn run(&self, call: &<Self::Access as ToolAccess>::Call) -> impl Future<Output = Result<Self::Output>> + Send;

    /// What the timeline should say of a success.
    fn remark(_output: &Self::Output) -> Option<String> {
        None
    }

    /// The failure that a reply of status 200 reports, if any.
    fn failure(_output: &Self::Output) -> Option<Code> {
        None
    }
}

/// A tool that only looks on. It is for people, and takes `tab_id` and `timeout_ms`.
pub trait WatchingTool: DeserializeOwned + ToSchema + Send + Sync + 'static {
    const NAME: &str;
    const EXAMPLE: &str;
    type Output: Serialize + ToSchema + Send;

    fn run(&self, watcher: &Watcher) -> impl Future<Output = Result<Self::Output>> + Send;

    /// Its answer for a parked session, which it does not wake.
    fn run_parked(session: ParkedSession, tab: Option<TabId>, requester: &Requester) -> Result<Self::Output>;
}
