//! Runs a model's call.

use super::{arguments::Arguments, catalogue::FUNCTIONS, offered::offered, outcome::Outcome, sets::ToolSet};
use crate::{
    api::{
        app::App,
        call::{Closed, Operation, Sender},
        routes::browsers::{self, BrowserList},
    },
    auth::{Caller, TaskToken},
    contract::{Code, Error, Result, quote},
    tools::{
        self, fetch, open,
        registry::{JsonBody, Transcribe, Transcript},
        short_name,
    },
};

enum Wanted {
    /// With the body that the tool's own route would get.
    Dispatch(Operation, String, Transcribe),
    BrowserList,
}

pub async fn call(app: &App, sender: Sender, name: String, arguments: JsonBody) -> Outcome {
    try_call(app, sender, name, arguments).await.unwrap_or_else(Outcome::from)
}

async fn try_call(app: &App, sender: Sender, name: String, arguments: JsonBody) -> Result<Outcome> {
    let caller = sender.caller.clone();
    match arguments.read(move |given| read_call(&name, &caller, Arguments::new(given.tree()?)?)).await? {
        Wanted::Dispatch(operation, body, transcribe) => {
            let body = JsonBody::new(&sender.caller.tenant, body);
            Ok(Outcome::new(app.dispatcher.dispatch(sender, operation, body).await?, transcribe))
        }
        Wanted::BrowserList => {
            Ok(Outcome::new(browsers::describe(app, &sender.caller).await, Transcript::of_reply::<BrowserList>))
        }
    }
}

fn read_call(name: &str, caller: &Caller, mut arguments: Arguments) -> Result<Wanted> {
    let (operation, body, transcribe) = match short_name(name).as_str() {
        "open" => (Operation::Open, arguments.into_body("open", &open::INTERFACE), open::TRANSCRIBE),
        "fetch" => (Operation::Fetch, arguments.into_body("fetch", &fetch::INTERFACE), fetch::TRANSCRIBE),
        "close" => (
            Operation::Close(arguments.take_session_id()?),
            arguments.into_empty_body()?,
            Transcript::of_reply::<Closed> as _,
        ),
        // It counts all of the tenant's sessions.
        "list_browsers" if caller.task.is_some() => return Err(TaskToken::refusal("the tool list_browsers")),
        "list_browsers" => return arguments.into_empty_body().map(|_| Wanted::BrowserList),
        short => {
            let tool = tools::named(short).filter(|tool| tool.is_for_models()).ok_or_else(|| unknown(name, caller))?;
            (
                Operation::Run(arguments.take_session_id()?, tool),
                arguments.into_body(tool.name, &tool.interface),
                tool.transcribe,
            )
        }
    };
    Ok(Wanted::Dispatch(operation, body.to_string(), transcribe))
}

pub fn check_name(name: &str, caller: &Caller) -> Result<()> {
    let is_known = FUNCTIONS.iter().any(|function| short_name(&function.name) == short_name(name));
    if is_known { Ok(()) } else { Err(unknown(name, caller)) }
}

fn unknown(name: &str, caller: &Caller) -> Error {
    let functions = offered(ToolSet::All, caller);
    let names: Vec<_> = functions.iter().map(|function| function.name.as_str()).collect();
    Code::NotFound.because(format!("There is no tool {}. The tools are: {}.", quote(name), names.join(", ")))
}
