//! Runs a model's call.

use super::{
    arguments::Arguments,
    catalogue::{FUNCTIONS, short_name},
    outcome::Outcome,
};
use crate::{
    api::{
        app::App,
        call::{Closed, Operation, Sender},
        routes::browsers::{self, BrowserList},
    },
    contract::{Code, Error, Result, quote},
    tools::{
        self, open,
        registry::{JsonBody, Transcribe, Transcript},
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
    match arguments.read(move |given| read_call(&name, Arguments::new(given.tree()?)?)).await? {
        Wanted::Dispatch(operation, body, transcribe) => {
            let body = JsonBody::new(&sender.caller.tenant, body);
            Ok(Outcome::new(app.dispatcher.dispatch(sender, operation, body).await?, transcribe))
        }
        Wanted::BrowserList => {
            Ok(Outcome::new(browsers::describe(app, &sender.caller).await, Transcript::of_reply::<BrowserList>))
        }
    }
}

fn read_call(name: &str, mut arguments: Arguments) -> Result<Wanted> {
    let (operation, body, transcribe) = match short_name(name).as_str() {
        "open" => (Operation::Open, arguments.into_body("open", &open::INTERFACE), open::TRANSCRIBE),
        "close" => (
            Operation::Close(arguments.take_session_id()?),
            arguments.into_empty_body()?,
            Transcript::of_reply::<Closed> as _,
        ),
        "list_browsers" => return arguments.into_empty_body().map(|_| Wanted::BrowserList),
        short => {
            let tool = tools::named(short).filter(|tool| tool.is_for_models()).ok_or_else(|| unknown(name))?;
            (
                Operation::Run(arguments.take_session_id()?, tool),
                arguments.into_body(tool.name, &tool.interface),
                tool.transcribe,
            )
        }
    };
    Ok(Wanted::Dispatch(operation, body.to_string(), transcribe))
}

pub fn check_name(name: &str) -> Result<()> {
    let is_known = FUNCTIONS.iter().any(|function| short_name(&function.name) == short_name(name));
    if is_known { Ok(()) } else { Err(unknown(name)) }
}

fn unknown(name: &str) -> Error {
    let names: Vec<_> = FUNCTIONS.iter().map(|function| function.name.as_str()).collect();
    Code::NotFound.because(format!("There is no tool {}. The tools are: {}.", quote(name), names.join(", ")))
}
