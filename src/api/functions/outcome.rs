//! What came of a model's call, as JSON or as text.

use axum::http::StatusCode;
use serde::Deserialize;

use crate::{
    api::answer::Answer,
    contract::{Code, Effect, Error, Extensions},
    tools::registry::{ModelText, Transcribe, Transcript},
};

pub struct Outcome {
    pub answer: Answer,
    transcribe: Transcribe,
}

/// The members of a problem that do not repeat its HTTP status.
#[derive(Deserialize)]
struct Refusal {
    error: Code,
    detail: String,
    effect: Effect,
    #[serde(flatten)]
    more: Extensions,
}

impl Outcome {
    /// `transcribe` is for an answer that is no problem.
    pub fn new(answer: Answer, transcribe: Transcribe) -> Self {
        Self {
            transcribe: if answer.status.is_success() { transcribe } else { Transcript::of_reply::<Refusal> },
            answer,
        }
    }

    /// The scope for lack of which the call was refused.
    pub fn required_scope(&self) -> Option<String> {
        let body = Some(&self.answer.body).filter(|_| self.answer.status == StatusCode::FORBIDDEN)?;
        serde_json::from_slice::<Refusal>(body).ok()?.more.required_scope
    }

    /// The answer may be another node's, or a stored one, so it is read back into its type first.
    pub fn transcript(&self) -> Transcript {
        // A node of a later release can send what this one has no type for.
        let as_json = |_| {
            Transcript::verbatim(
                String::from_utf8_lossy(&self.answer.body).into_owned(),
                self.answer.status.is_success(),
            )
        };
        (self.transcribe)(&self.answer.body).unwrap_or_else(as_json)
    }
}

impl From<Error> for Outcome {
    fn from(error: Error) -> Self {
        Self::new(error.into(), Transcript::of_reply::<Refusal>)
    }
}

impl ModelText for Refusal {
    fn write(&self, text: &mut Transcript) {
        let Extensions {
            page,
            successor,
            gone: _,
            candidates,
            results,
            value,
            writes,
            close_reason,
            observed_url,
            receipt,
            progress,
            required_scope: _,
            retry_after_s,
        } = &self.more;
        text.line("error", self.error).line("detail", &self.detail).line("effect", self.effect);
        text.line("successor", successor);
        if let Some(value) = value {
            text.quoted("value", value);
        }
        text.action(None, if results.is_some() { &[] } else { writes })
            .line("candidates", candidates)
            .part(results)
            .line("close_reason", close_reason);
        text.line("observed_url", observed_url).line("receipt", receipt).line("progress", progress);
        text.line("retry_after_s", retry_after_s).part(page);
    }
}
