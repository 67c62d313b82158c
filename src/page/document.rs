//! One frame's document, as the page script in its isolated world sees it.

use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicU64, Ordering},
};

use parking_lot::Mutex;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use tokio::time::Instant;

use super::{Deadline, Tab};
use crate::{
    cdp::{
        CdpError, Channel,
        commands::{Argument, CallFunction, ReleaseObjectGroup, RemoteObject, ResolveNode},
        mend_surrogates,
    },
    contract::{Code, ElementId, Error, Result},
};

const HANDLES: &str = "tabyard";

/// An element's number within its document. Callers see an [`ElementId`] instead.
pub type LocalId = u64;

pub struct Document {
    pub channel: Channel,
    pub frame_id: String,
    pub world: String,
    world_number: i64,
    pub created: Instant,
    pub parsed: AtomicBool,
    /// Input was aimed here since the last settling.
    pub acted_in: AtomicBool,
    /// A call to it timed out, and it has not answered since.
    pub hung: AtomicBool,
    /// The child frames whose elements the script has been told.
    pub adopted_frames: Mutex<Vec<String>>,
    /// The script saw elements that may hold shadow roots which only the protocol can find.
    pub has_suspects: AtomicBool,
    ranges: Mutex<Vec<IdRange>>,
}

/// A run of the session's ids that stands for a run of the document's.
struct IdRange {
    local: LocalId,
    global: u64,
    length: u64,
}

#[derive(Clone)]
pub struct Element {
    pub document: Arc<Document>,
    pub local: LocalId,
}

#[derive(Deserialize)]
struct Answer<T> {
    value: Option<T>,
    issued: u64,
    suspects: bool,
}

impl Document {
    pub fn new(channel: Channel, frame_id: String, world_number: i64, world: String) -> Self {
        Self {
            channel,
            frame_id,
            world,
            world_number,
            created: Instant::now(),
            parsed: AtomicBool::new(false),
            acted_in: AtomicBool::new(false),
            hung: AtomicBool::new(false),
            adopted_frames: Mutex::default(),
            has_suspects: AtomicBool::new(false),
            ranges: Mutex::default(),
        }
    }

    /// Takes ids from the session for the document's elements up to `issued`.
    fn cover(&self, issued: u64, counter: &AtomicU64) {
        let mut ranges = self.ranges.lock();
        let local = ranges.last().map_or(1, |last| last.local + last.length);
        let length = (issued + 1).saturating_sub(local);
        if length == 0 {
            return;
        }
        let global = counter.fetch_add(length, Ordering::Relaxed);
        match ranges.last_mut() {
            Some(last) if last.global + last.length == global => last.length += length,
            _ => ranges.push(IdRange { local, global, length }),
        }
    }

    pub fn global(&self, local: LocalId) -> ElementId {
        let ranges = self.ranges.lock();
        let range = ranges[..ranges.partition_point(|range| range.local <= local)].last();
        ElementId(range.map_or(0, |range| range.global + local - range.local))
    }

    pub fn local(&self, ElementId(id): ElementId) -> Option<LocalId> {
        let ranges = self.ranges.lock();
        let range = ranges.iter().find(|range| (range.global..range.global + range.length).contains(&id))?;
        Some(range.local + id - range.global)
    }

    /// A call to a function of the page script.
    pub fn function(&self, name: &str, arguments: Vec<Argument>) -> CallFunction {
        CallFunction {
            function_declaration: format!("(...args) => tabyard.{name}(...args)"),
            unique_context_id: self.world.clone(),
            arguments,
            await_promise: true,
            object_group: HANDLES,
            ..CallFunction::default()
        }
    }

    /// The protocol's handle on a node, valid in this document's world until [`Self::release_handles`].
    pub async fn handle_of(&self, backend_node_id: i64) -> Result<Option<Argument>, CdpError> {
        let resolve = ResolveNode { backend_node_id, execution_context_id: self.world_number, object_group: HANDLES };
        Ok(self.channel.call(resolve).await?.object.object_id.map(Argument::ObjectId))
    }

    pub fn release_handles(&self) {
        self.channel.send(ReleaseObjectGroup { object_group: HANDLES.into() });
    }
}

impl Element {
    pub fn id(&self) -> ElementId {
        self.document.global(self.local)
    }

    pub fn sibling(&self, local: LocalId) -> Self {
        Self { document: self.document.clone(), local }
    }
}

pub fn stale(id: ElementId) -> Error {
    Code::StaleRef.because(format!(
        "{id} is not on this tab's page any more: it was removed or drawn anew, or the page changed. \
         Use an id from the fresh snapshot."
    ))
}

impl Tab {
    /// Calls one of main.js's `calls`. None means that it answered null, or that its document is going or gone.
    pub(super) async fn ask<T: DeserializeOwned>(
        &self,
        document: &Document,
        name: &str,
        request: Value,
        deadline: Deadline,
    ) -> Result<Option<T>> {
        let mut call = document.function("call", vec![Argument::Value(name.into()), Argument::Value(request)]);
        // Only a gesture lets a frame take the whole tab elsewhere.
        call.user_gesture = name == "followLink";
        let Some(RemoteObject { value: Some(Value::String(json)), .. }) = self.invoke(document, call, deadline).await?
        else {
            return Ok(None);
        };
        let mut json = json.into_bytes();
        mend_surrogates(&mut json);
        let answer: Answer<T> = serde_json::from_slice(&json)
            .map_err(|cause| self.explain(CdpError::Unreadable(format!("{name}: {cause}"))))?;
        document.cover(answer.issued, &self.shared.next_element_id);
        document.has_suspects.store(answer.suspects, Ordering::Relaxed);
        Ok(answer.value)
    }

    /// Like [`Self::ask`] about an element, which must still be there.
    pub(super) async fn ask_about<T: DeserializeOwned>(
        &self,
        element: &Element,
        name: &str,
        mut request: Value,
        deadline: Deadline,
    ) -> Result<T> {
        request["id"] = json!(element.local);
        self.ask(&element.document, name, request, deadline.for_answer()).await?.ok_or_else(|| stale(element.id()))
    }

    /// Makes a call whose answer and outcome do not matter.
    pub(super) fn tell(&self, document: &Document, name: &str) {
        document.channel.send(document.function("call", vec![Argument::Value(name.into())]));
    }

    pub(super) async fn invoke(
        &self,
        document: &Document,
        call: CallFunction,
        deadline: Deadline,
    ) -> Result<Option<RemoteObject>> {
        // Once a navigation starts, Chromium holds calls back until it ends.
        let leaving = self.until(|state| {
            let frame = state.frames.get(&document.frame_id);
            let is_current = frame.and_then(|it| it.document.as_ref()).is_some_and(|it| it.world == document.world);
            (!is_current || state.loading().is_some_and(|loading| loading.started)).then_some(())
        });
        let reply = document.channel.call(call);
        let outcome = self.race(deadline, async {
            tokio::select! {
                biased;
                reply = reply => Some(reply),
                () = leaving => None,
            }
        });
        match outcome.await? {
            Some(Ok(evaluated)) => match evaluated.exception_details {
                Some(thrown) => Err(self.explain(CdpError::Refused(thrown.message()))),
                None => Ok(Some(evaluated.result)),
            },
            None | Some(Err(CdpError::Refused(_) | CdpError::Detached)) => self.check_usable().map(|()| None),
            Some(Err(cause)) => Err(self.explain(cause)),
        }
    }
}
