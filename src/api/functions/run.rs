//! Runs a model's call.

use serde_json::Value;

use super::{
    arguments::Arguments,
    catalogue::{FUNCTIONS, PREFIX},
    outcome::Outcome,
};
use crate::{
    api::{
        app::App,
        call::{Closed, Operation, Sender},
        routes::browsers::{self, BrowserList},
    },
    contract::{Code, Error, Result, quote},
    tools::{self, open, registry::Transcript},
};

pub async fn call(app: &App, sender: Sender, name: &str, arguments: Value) -> Outcome {
    try_call(app, sender, name, arguments).await.unwrap_or_else(Outcome::from)
}

async fn try_call(app: &App, sender: Sender, name: &str, arguments: Value) -> Result<Outcome> {
    let mut arguments = Arguments::new(arguments)?;
    let lowered = name.trim().to_lowercase();
    let (operation, body, transcribe) = match lowered.strip_prefix(PREFIX).unwrap_or(&lowered) {
        "open" => (Operation::Open, arguments.into_body(&open::INTERFACE), open::TRANSCRIBE),
        "close" => (
            Operation::Close(arguments.take_session_id()?),
            arguments.into_empty_body()?,
            Transcript::of_reply::<Closed> as _,
        ),
        "list_browsers" => {
            arguments.into_empty_body()?;
            let answer = browsers::describe(app, &sender.caller).await;
            return Ok(Outcome::new(answer, Transcript::of_reply::<BrowserList>));
        }
        short => {
            let tool = tools::named(short).filter(|tool| tool.is_for_models()).ok_or_else(|| unknown(name))?;
            (Operation::Run(arguments.take_session_id()?, tool), arguments.into_body(&tool.interface), tool.transcribe)
        }
    };
    Ok(Outcome::new(app.dispatcher.dispatch(sender, operation, body).await?, transcribe))
}

fn unknown(name: &str) -> Error {
    let names: Vec<_> = FUNCTIONS.iter().map(|function| function.name.as_str()).collect();
    Code::NotFound.because(format!("There is no tool {}. The tools are: {}.", quote(name), names.join(", ")))
}
