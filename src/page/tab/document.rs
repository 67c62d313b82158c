//! One frame's document, as the page script in its isolated world sees it.

use std::sync::{
    Arc, LazyLock, OnceLock,
    atomic::{AtomicBool, AtomicU64, Ordering},
};

use parking_lot::Mutex;
use tokio::time::Instant;

use crate::{
    cdp::{
        CdpError, Channel,
        commands::{Argument, CallFunction, EvaluateInWorld, JsonText, ReleaseObjectGroup, ResolveNode},
    },
    contract::{Code, ElementId, Error, Result},
    page::script::{LocalId, MAIN_SOURCE, READABILITY_SOURCE},
};

const HANDLES: &str = "tabyard";

pub struct Document {
    pub channel: Channel,
    pub frame_id: String,
    pub world: String,
    world_number: i64,
    pub created: Instant,
    pub parsed: AtomicBool,
    /// Input was aimed here since the last settling.
    pub acted_in: AtomicBool,
    /// A wait gave up on work here, which may still be owed.
    pub is_overdue: AtomicBool,
    /// The script is watching values that were entered here.
    pub has_entries: AtomicBool,
    /// A call to it timed out, and it has not answered since.
    pub hung: AtomicBool,
    pub(super) answered_at: Mutex<Option<Instant>>,
    /// The child frames whose elements the script has been told.
    pub adopted_frames: Mutex<Vec<String>>,
    /// The script saw elements that may hold shadow roots which only the protocol can find.
    pub has_suspects: AtomicBool,
    /// Which revision of the session's secrets the script has been told of.
    pub secrets_revision: AtomicU64,
    /// It is asked for along with that, so only in a session with secrets.
    pub(super) origin: OnceLock<String>,
    /// The part of the script that does not run before the page has been sent.
    pub(super) has_main_script: Mutex<bool>,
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
            is_overdue: AtomicBool::new(false),
            has_entries: AtomicBool::new(false),
            hung: AtomicBool::new(false),
            answered_at: Mutex::default(),
            adopted_frames: Mutex::default(),
            has_suspects: AtomicBool::new(false),
            secrets_revision: AtomicU64::new(0),
            origin: OnceLock::new(),
            has_main_script: Mutex::new(false),
            ranges: Mutex::default(),
        }
    }

    /// Takes ids from the session for the document's elements up to `issued`.
    pub(super) fn cover(&self, issued: u64, counter: &AtomicU64) {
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

    pub(super) fn is_world(&self, channel: &Channel, world_number: i64) -> bool {
        self.channel == *channel && self.world_number == world_number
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

    /// Sends the main part of the script, once. Calls run in order, so the next one need not wait for an answer.
    pub(super) fn load_main_script(&self) {
        static SOURCE: LazyLock<JsonText> = LazyLock::new(|| JsonText::new(MAIN_SOURCE));
        let mut is_sent = self.has_main_script.lock();
        if !std::mem::replace(&mut *is_sent, true) {
            self.channel.send(EvaluateInWorld { expression: SOURCE.clone(), unique_context_id: self.world.clone() });
        }
    }

    /// For the next call, which is to find the page's main content.
    pub fn load_readability(&self) {
        static SOURCE: LazyLock<JsonText> = LazyLock::new(|| JsonText::new(READABILITY_SOURCE));
        self.channel.send(EvaluateInWorld { expression: SOURCE.clone(), unique_context_id: self.world.clone() });
    }

    /// A call to a function of the page script.
    pub(super) fn function(&self, name: &str, arguments: Vec<Argument>) -> CallFunction {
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
    Code::StaleRef
        .because(format!(
            "{id} is not on this tab's page any more: it was removed or drawn anew, or the page changed. \
         Use an id from the fresh snapshot."
        ))
        .with(|more| more.gone = Some(id))
}
