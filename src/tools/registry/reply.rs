use serde::{Deserialize, Serialize};

use super::transcript::Transcribe;
use crate::{
    contract::{Code, Effect, Error, Event, Result},
    redact::Redactor,
    session::record::Outcome,
};

/// Which values are taken out of a tool's output.
#[derive(Clone, Copy, PartialEq)]
pub enum Redaction {
    Verbatim,
    /// Those that the pages which are open now may show.
    OpenPages,
    /// Also those of the pages that the session has left, as a log may hold them.
    AnyPage,
}

/// A tool's output, as it is sent. It stays text, since a tree of a large table would take many times the memory.
pub struct Reply {
    /// A JSON object.
    json: Vec<u8>,
    /// None for a person.
    pub(super) events: Option<Vec<Event>>,
    pub(super) failure: Option<Code>,
    /// For the record.
    pub(super) remark: Option<String>,
}

impl Reply {
    pub fn new(output: &impl Serialize, failure: Option<Code>) -> Result<Self> {
        #[derive(Serialize)]
        struct WithSuccess<T> {
            success: bool,
            #[serde(flatten)]
            output: T,
        }
        let json = serde_json::to_vec(&WithSuccess { success: failure.is_none(), output }).map_err(Error::internal)?;
        Ok(Self { json, events: None, failure, remark: None })
    }

    /// Takes the values of a session's secrets out of a call's outcome. `redactor` is for its events and its error.
    pub async fn redact(outcome: Result<Self>, of_output: &Redactor, redactor: &Redactor) -> Result<Self> {
        let Self { json, events, failure, remark } = match outcome {
            Ok(reply) => reply,
            Err(error) => return Err(redactor.apply_to_error(error).await),
        };
        let json = of_output.apply_to_json(json).await?;
        Ok(Self { json, events: redactor.apply_to(events).await?, failure, remark })
    }

    /// What the record keeps of it. Only with `transcribe` is there any of the page.
    pub(super) fn outcome(&self, effect: Effect, transcribe: Option<Transcribe>) -> Outcome {
        #[derive(Default, Deserialize)]
        struct Parts {
            snapshot: Option<String>,
        }
        let shown = transcribe.and_then(|transcribe| {
            let snapshot = serde_json::from_slice::<Parts>(&self.json).ok()?.snapshot;
            snapshot.or_else(|| Some(transcribe(&self.json).ok()?.to_string()))
        });
        Outcome {
            error: self.failure,
            effect,
            detail: self.remark.clone(),
            events: self.events.clone().unwrap_or_default(),
            shown,
        }
    }

    pub fn with_events(mut self, more: Vec<Event>) -> Self {
        self.events.get_or_insert_default().extend(more);
        self
    }

    pub fn into_json(self) -> Result<Vec<u8>> {
        let Self { mut json, events, .. } = self;
        if let Some(events) = events {
            json.pop();
            json.extend_from_slice(br#","events":"#);
            serde_json::to_writer(&mut json, &events).map_err(Error::internal)?;
            json.push(b'}');
        }
        Ok(json)
    }
}
