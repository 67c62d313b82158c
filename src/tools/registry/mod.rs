//! What a tool is, and what wraps every one of them.

mod body;
mod options;
mod run;
pub mod schema;

pub use body::{parse, split};
use futures_util::future::BoxFuture;
pub use options::Takes;
pub use run::{Reply, run};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use utoipa::ToSchema;

use crate::{
    auth::Scope,
    contract::{Code, Result},
    session::{Access, Call, CallOptions},
};

/// Implemented by a tool's input type. That type's doc comment is the tool's description, for people and for models.
pub trait Tool: DeserializeOwned + ToSchema + Send + Sync + 'static {
    const NAME: &str;
    const ACCESS: Access;
    const TAKES: Takes;
    /// A body that works on the service's own `/docs` page.
    const EXAMPLE: &str = "{}";
    const SCOPE: Option<Scope> = None;
    /// A tool for people is not listed for function calling or MCP, and its reply takes no events.
    const IS_FOR_MODELS: bool = true;
    type Output: Serialize + ToSchema + Send;

    fn run(&self, call: &Call) -> impl Future<Output = Result<Self::Output>> + Send;

    /// The failure that a reply of status 200 reports, if any.
    fn failure(_output: &Self::Output) -> Option<Code> {
        None
    }
}

/// A tool without its types.
pub struct Definition {
    pub name: &'static str,
    pub access: Access,
    pub scope: Option<Scope>,
    pub is_for_models: bool,
    pub interface: Interface,
    prepare: fn(&Interface, Value) -> Result<Prepared>,
}

/// What a call takes and gives.
pub struct Interface {
    pub description: String,
    /// A JSON Schema without references, the common options included.
    pub input: Value,
    pub output: schema::Described,
    pub example: Value,
    takes: Takes,
}

type Prepared = (Box<dyn Runnable>, CallOptions);

trait Runnable: Send + Sync {
    fn run_for_reply<'a>(&'a self, call: &'a Call) -> BoxFuture<'a, Result<Reply>>;
}

impl<T: Tool> Runnable for T {
    fn run_for_reply<'a>(&'a self, call: &'a Call) -> BoxFuture<'a, Result<Reply>> {
        Box::pin(async move {
            let output = self.run(call).await?;
            Reply::new(&output, T::failure(&output))
        })
    }
}

impl Definition {
    pub(super) fn of<T: Tool>() -> Self {
        Self {
            name: T::NAME,
            access: T::ACCESS,
            scope: T::SCOPE,
            is_for_models: T::IS_FOR_MODELS,
            interface: Interface::of::<T, T::Output>(T::TAKES, T::EXAMPLE),
            prepare: |interface, body| {
                split::<T>(interface, body).map(|(tool, options)| (Box::new(tool) as _, options))
            },
        }
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        super::TOOLS.iter().find(|tool| tool.name == name)
    }
}

impl Interface {
    pub(super) fn of<I: ToSchema, O: ToSchema>(takes: Takes, example: &str) -> Self {
        let mut input = schema::standalone::<I>();
        let description = input.as_object_mut().and_then(|input| input.shift_remove("description"));
        for (name, option) in takes.schemas() {
            input["properties"][name] = option;
        }
        Self {
            description: description.as_ref().and_then(Value::as_str).unwrap_or_default().replace('\n', " "),
            input,
            output: schema::Described::of::<O>(),
            example: example.parse().unwrap_or_default(),
            takes,
        }
    }
}
