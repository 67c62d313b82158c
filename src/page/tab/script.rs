//! The one way into the page script.

use std::sync::atomic::Ordering;

use futures_util::future::join_all;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json, value::RawValue};
use tokio::time::Instant;

use super::{
    core::Tab,
    document::{Document, Element, stale},
    empty_page::STORAGE_PATH,
    secrets::values_for,
};
use crate::{
    cdp::{
        CdpError,
        commands::{Argument, CallFunction, GetFrameOwner, RemoteObject},
        mend_surrogates,
    },
    contract::{Error, Result},
    page::{
        deadline::Deadline,
        script::{
            Answer, DocumentCall, ElementCall, LocalId, ScriptCall,
            secret::{LearnSecrets, ReadOrigin},
            tab::Title,
        },
    },
};

/// The browser has no code for a call that failed because its document went, only these words.
const WORDS_FOR_GONE: [&str; 7] =
    ["context", "navigated or closed", "collected", "not attached", "given id", "crashed", "terminated"];

#[derive(Deserialize)]
struct Envelope {
    answer: Answer<Box<RawValue>>,
    /// How many elements the document has numbered.
    issued: u64,
    suspects: bool,
}

#[derive(Serialize)]
struct AboutElement<C> {
    id: LocalId,
    #[serde(flatten)]
    call: C,
}

#[derive(Clone, Copy)]
pub struct Script<'a>(pub &'a Tab);

impl Script<'_> {
    pub async fn ask<C: DocumentCall>(
        self,
        document: &Document,
        call: C,
        deadline: Deadline,
    ) -> Result<Answer<C::Reply>> {
        self.exchange::<C>(document, json!(call), deadline).await
    }

    /// Asks about an element, which may have gone.
    pub async fn ask_if_there<C: ElementCall>(
        self,
        element: &Element,
        call: C,
        deadline: Deadline,
    ) -> Result<Answer<C::Reply>> {
        self.exchange::<C>(&element.document, json!(AboutElement { id: element.local, call }), deadline.for_answer())
            .await
    }

    /// Asks about an element, which must still be there.
    pub async fn ask_about<C: ElementCall>(self, element: &Element, call: C, deadline: Deadline) -> Result<C::Reply> {
        self.ask_if_there(element, call, deadline).await?.unless_gone().ok_or_else(|| stale(element.id()))
    }

    /// For a call that walks the document: it is made again if the walk passed over closed shadow roots.
    pub async fn walk<C: DocumentCall>(
        self,
        document: &Document,
        call: &C,
        deadline: Deadline,
    ) -> Result<Answer<C::Reply>> {
        self.adopt_frames(document, deadline).await?;
        loop {
            let answer = self.exchange::<C>(document, json!(call), deadline).await?;
            if !document.has_suspects.load(Ordering::Relaxed) || !self.adopt_roots(document, deadline).await? {
                return Ok(answer);
            }
        }
    }

    /// Makes a call whose answer and outcome do not matter.
    pub fn tell<C: DocumentCall>(self, document: &Document, call: C) {
        document.channel.send(function_for::<C>(document, json!(call)));
    }

    /// Resolves when a document answers at all, however long that takes.
    pub(super) fn ping(document: &Document) -> impl Future + Send + use<> {
        document.channel.call(function_for::<Title>(document, json!(Title {})))
    }

    /// Tells a document's script the elements of its child frames, and returns the frames' ids.
    pub async fn adopt_frames(self, parent: &Document, deadline: Deadline) -> Result<Vec<String>> {
        let children = self.0.read(|state| state.frames().child_ids_of(&parent.frame_id));
        let known = parent.adopted_frames.lock().clone();
        let adopt = |frame_id: String| async move {
            let owner = parent.channel.call(GetFrameOwner { frame_id: frame_id.clone() }).await.ok()?;
            let arguments =
                vec![Argument::Value(json!(frame_id)), parent.handle_of(owner.backend_node_id).await.ok()??];
            parent.channel.call(parent.function("adoptFrame", arguments)).await.ok()
        };
        let adoptions: Vec<_> = children.iter().filter(|id| !known.contains(id)).cloned().map(adopt).collect();
        if !adoptions.is_empty() {
            self.0.race(deadline, join_all(adoptions)).await?;
            parent.release_handles();
            parent.adopted_frames.lock().clone_from(&children);
        }
        Ok(children)
    }

    async fn adopt_roots(self, document: &Document, deadline: Deadline) -> Result<bool> {
        let mut take = document.function("takeSuspects", Vec::new());
        let with_roots = json!({ "maxNodeDepth": 0, "includeShadowTree": "all" });
        take.serialization_options = Some(json!({ "serialization": "deep", "additionalParameters": with_roots }));
        let suspects =
            self.invoke(document, take, deadline).await?.unless_gone().and_then(|array| array.deep_serialized_value);
        let hosts = suspects.as_ref().and_then(|array| array["value"].as_array()).into_iter().flatten();
        let roots = hosts.map(|host| &host["value"]["shadowRoot"]["value"]).filter(|root| root["mode"] == "closed");
        let lookups: Vec<_> =
            roots.filter_map(|root| root["backendNodeId"].as_i64()).map(|id| document.handle_of(id)).collect();
        let handles: Vec<_> = self.0.race(deadline, join_all(lookups)).await?.into_iter().flatten().flatten().collect();
        let found_any = !handles.is_empty();
        if found_any {
            self.invoke(document, document.function("adoptRoots", handles), deadline).await?;
        }
        document.release_handles();
        Ok(found_any)
    }

    /// The protocol's handle on an element, valid until the document's handles are released.
    pub async fn handle_on(self, element: &Element, deadline: Deadline) -> Result<String> {
        let lookup = element.document.function("liveElement", vec![Argument::Value(json!(element.local))]);
        let found = self.invoke(&element.document, lookup, deadline.for_answer()).await?;
        found.unless_gone().and_then(|found| found.object_id).ok_or_else(|| stale(element.id()))
    }

    /// Names the file input that is about to get files. Returns its `accept`, or none if it asks for a folder.
    pub async fn offer_files(self, document: &Document, input: &str, deadline: Deadline) -> Result<Option<String>> {
        let question = document.function("offerFiles", vec![Argument::ObjectId(input.to_owned())]);
        let answer = self.invoke(document, question, deadline.for_answer()).await?.unless_gone();
        Ok(answer.map_or(Some(String::new()), |answer| answer.value?.as_str().map(str::to_owned)))
    }

    async fn exchange<C: ScriptCall>(
        self,
        document: &Document,
        request: Value,
        deadline: Deadline,
    ) -> Result<Answer<C::Reply>> {
        if document.secrets_revision.load(Ordering::Relaxed) != self.0.concealed().revision() {
            Box::pin(self.share_secrets(document, deadline)).await?;
        }
        self.exchange_now::<C>(document, request, deadline).await
    }

    /// Tells a document the secret values that are for its origin, which it masks. No other process ever gets them.
    async fn share_secrets(self, document: &Document, deadline: Deadline) -> Result<()> {
        let concealed = self.0.concealed();
        let revision = concealed.revision();
        let origin = self.exchange_now::<ReadOrigin>(document, json!(ReadOrigin {}), deadline).await?;
        let Answer::Given(origin) = origin else { return Ok(()) };
        concealed.note_visit(|| Some(origin.clone()).filter(|_| !self.0.url().ends_with(STORAGE_PATH)));
        let values = values_for(&concealed, document.origin.get_or_init(|| origin));
        let learnt = self.exchange_now::<LearnSecrets>(document, json!(LearnSecrets { values }), deadline).await?;
        if learnt == Answer::Given(()) {
            document.secrets_revision.store(revision, Ordering::Relaxed);
        }
        Ok(())
    }

    async fn exchange_now<C: ScriptCall>(
        self,
        document: &Document,
        request: Value,
        deadline: Deadline,
    ) -> Result<Answer<C::Reply>> {
        let call = function_for::<C>(document, request);
        Ok(match self.exchange_json(document, call, C::GIVES_PAGE_TEXT, deadline).await? {
            Answer::Given(json) => {
                Answer::Given(serde_json::from_str(json.get()).map_err(|cause| self.unreadable(C::NAME, &cause))?)
            }
            Answer::ElementGone => Answer::ElementGone,
            Answer::DocumentGone => Answer::DocumentGone,
        })
    }

    /// The part that is the same for every type of call, and so is compiled once.
    async fn exchange_json(
        self,
        document: &Document,
        call: CallFunction,
        gives_page_text: bool,
        deadline: Deadline,
    ) -> Result<Answer<Box<RawValue>>> {
        let Answer::Given(returned) = self.invoke(document, call, deadline).await? else {
            return Ok(Answer::DocumentGone);
        };
        let mut json = if let Some(Value::String(json)) = returned.value { json.into_bytes() } else { Vec::new() };
        mend_surrogates(&mut json);
        if gives_page_text {
            let origins = Vec::from_iter(document.origin.get().cloned());
            json = self.0.concealed().redactor_at(&origins).apply_to_json(json).await?;
        }
        let envelope: Envelope = serde_json::from_slice(&json).map_err(|cause| self.unreadable("call", &cause))?;
        *document.answered_at.lock() = Some(Instant::now());
        document.cover(envelope.issued, &self.0.environment.next_element_id);
        document.has_suspects.store(envelope.suspects, Ordering::Relaxed);
        Ok(envelope.answer)
    }

    fn unreadable(self, name: &str, cause: &serde_json::Error) -> Error {
        self.0.explain(CdpError::Unreadable(format!("{name}: {cause}")))
    }

    async fn invoke(self, document: &Document, call: CallFunction, deadline: Deadline) -> Result<Answer<RemoteObject>> {
        let tab = self.0;
        // Once a navigation starts, Chromium holds calls back until it ends.
        let leaving = tab.until(|state| {
            let frame = state.frames().get(&document.frame_id);
            let is_current = frame.and_then(|it| it.document.as_ref()).is_some_and(|it| it.world == document.world);
            (!is_current || state.loading().is_some_and(|loading| loading.started)).then_some(())
        });
        let reply = document.channel.call(call);
        let outcome = tab.race(deadline, async {
            tokio::select! {
                biased;
                reply = reply => Some(reply),
                () = leaving => None,
            }
        });
        match outcome.await? {
            Some(Ok(evaluated)) => match evaluated.exception_details {
                Some(thrown) => {
                    // Stopping a page's endless loop can also stop the script's loading, so the next call loads it again.
                    *document.has_main_script.lock() = false;
                    Err(tab.explain(CdpError::Refused(thrown.message())))
                }
                None => Ok(Answer::Given(evaluated.result)),
            },
            Some(Err(cause)) if !means_gone(&cause) => Err(tab.explain(cause)),
            _ => tab.check_usable().map(|()| Answer::DocumentGone),
        }
    }
}

fn function_for<C: ScriptCall>(document: &Document, request: Value) -> CallFunction {
    if !C::IS_IN_BOOT {
        document.load_main_script();
    }
    function_named(document, C::NAME, C::IS_GESTURE, request)
}

fn function_named(document: &Document, name: &str, user_gesture: bool, request: Value) -> CallFunction {
    let arguments = vec![Argument::Value(name.into()), Argument::Value(request)];
    CallFunction { user_gesture, ..document.function("call", arguments) }
}

fn means_gone(cause: &CdpError) -> bool {
    match cause {
        CdpError::Refused(reason) => WORDS_FOR_GONE.iter().any(|words| reason.to_lowercase().contains(words)),
        other => matches!(other, CdpError::Detached),
    }
}
