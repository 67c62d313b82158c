use std::{
    collections::HashMap,
    sync::{
        Arc, Weak,
        atomic::{AtomicU32, Ordering},
    },
    time::Duration,
};

use bytes::Bytes;
use headless_chrome::protocol::cdp::types::Method;
use parking_lot::Mutex;
use serde::{Serialize, de::DeserializeOwned};
use tokio::{
    io::{AsyncBufRead, AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader},
    sync::{mpsc, oneshot},
};
use tokio_util::sync::CancellationToken;

use super::{
    CdpError, Event, mend_surrogates,
    message::{Incoming, Outgoing, Refusal, Tap},
};
use crate::redact::Redactor;

const MAX_MESSAGE_BYTES: u64 = 96 << 20;
/// From this size on, a message is read off the runtime.
pub(super) const LARGE_MESSAGE_BYTES: usize = 1 << 20;
const MAX_QUEUED_CALLS: usize = 65_536;
/// Longer than any deadline that a caller can ask for; it only stops a forgotten call from waiting for ever.
const LAST_RESORT_DEADLINE: Duration = Duration::from_secs(150);

/// Runs on the reading task, so an event's effect is visible before any later reply. It must not block.
pub type Listener = Arc<dyn Fn(Event) + Send + Sync>;

type Reply = Result<Bytes, CdpError>;
/// A target's protocol session, or None for the browser itself.
type TargetKey = Option<Arc<str>>;

/// One browser's pipe.
pub struct Connection {
    outgoing: mpsc::Sender<Vec<u8>>,
    next_id: AtomicU32,
    waiting: Mutex<HashMap<u32, (TargetKey, oneshot::Sender<Reply>)>>,
    listeners: Mutex<HashMap<TargetKey, Listener>>,
    parents: Mutex<HashMap<Arc<str>, Arc<str>>>,
    taps: Mutex<Vec<Weak<dyn Tap>>>,
    redactor: Redactor,
    closed: CancellationToken,
}

impl Connection {
    /// Starts reading and writing, and returns the channel to the browser itself.
    pub fn open(
        reader: impl AsyncRead + Send + Unpin + 'static,
        writer: impl AsyncWrite + Send + Unpin + 'static,
        redactor: Redactor,
    ) -> Channel {
        let (outgoing, queued) = mpsc::channel(MAX_QUEUED_CALLS);
        let connection = Arc::new(Self {
            outgoing,
            next_id: AtomicU32::new(1),
            waiting: Mutex::default(),
            listeners: Mutex::default(),
            parents: Mutex::default(),
            taps: Mutex::default(),
            redactor,
            closed: CancellationToken::new(),
        });
        tokio::spawn(connection.closed.clone().run_until_cancelled_owned(write_all(writer, queued)));
        tokio::spawn(connection.clone().read_all(reader));
        Channel { connection, session: None }
    }

    async fn read_all(self: Arc<Self>, reader: impl AsyncRead + Unpin) {
        let mut reader = BufReader::with_capacity(64 << 10, reader);
        while let Some(Some(message)) = self.closed.run_until_cancelled(next_message(&mut reader)).await {
            if message.len() < LARGE_MESSAGE_BYTES {
                self.receive(message);
            } else {
                let connection = self.clone();
                let _ = tokio::task::spawn_blocking(move || connection.receive(message)).await;
            }
        }
        self.closed.cancel();
        self.waiting.lock().clear();
        let listeners = std::mem::take(&mut *self.listeners.lock());
        listeners.values().for_each(|listener| listener(Event::Disconnected));
    }

    fn receive(&self, mut message: Vec<u8>) {
        mend_surrogates(&mut message);
        let bytes = Bytes::from(message);
        let incoming = match serde_json::from_slice::<Incoming<'_>>(&bytes) {
            Ok(incoming) => incoming,
            Err(cause) => return tracing::warn!(%cause, "dropped an unreadable message from the browser"),
        };
        let taps: Vec<_> = self.taps.lock().iter().filter_map(Weak::upgrade).collect();
        if taps.iter().any(|tap| tap.take(&incoming)) {
            return;
        }
        self.deliver(&incoming, &bytes);
        if incoming.id.is_none() && incoming.session_id.is_none() {
            taps.iter().for_each(|tap| tap.overhear(&incoming));
        }
    }

    fn deliver(&self, message: &Incoming<'_>, bytes: &Bytes) {
        let body = message.body();
        if let Some(id) = message.id {
            let Some((_, caller)) = self.waiting.lock().remove(&id) else { return };
            let _ = caller.send(match &message.error {
                Some(refusal) => Err(CdpError::Refused(refusal.message.clone())),
                None => Ok(message.params.map_or(Bytes::from_static(b"{}"), |_| bytes.slice_ref(body.as_bytes()))),
            });
        } else if let Some(event) = message.method.and_then(|method| Event::parse(method, body, &self.redactor)) {
            match (&event, message.session_id) {
                (Event::Attached(child), Some(parent)) => {
                    self.parents.lock().insert(child.session_id.as_str().into(), parent.into());
                }
                (Event::Detached(target), _) => self.forget(target.session_id.as_str().into()),
                _ => {}
            }
            let listener = self.listeners.lock().get(&message.session_id.map(Arc::from)).cloned();
            if let Some(listener) = listener {
                listener(event);
            }
        }
    }

    /// Chromium never answers the calls of a target that has gone, and may not tell of its frames' and workers' end.
    fn forget(&self, session: Arc<str>) {
        let related = |child: &Arc<str>, parent: &mut Arc<str>| *parent == session || *child == session;
        let family: Vec<_> = self.parents.lock().extract_if(related).collect();
        family.into_iter().filter(|(child, _)| *child != session).for_each(|(child, _)| self.forget(child));
        let session = &Some(session);
        let listener = self.listeners.lock().remove(session);
        drop(listener);
        for (_, (_, caller)) in self.waiting.lock().extract_if(|_, (owner, _)| owner == session) {
            let _ = caller.send(Err(CdpError::Detached));
        }
    }
}

async fn write_all(mut writer: impl AsyncWrite + Unpin, mut queued: mpsc::Receiver<Vec<u8>>) {
    let mut batch = Vec::new();
    while queued.recv_many(&mut batch, 256).await > 0 && writer.write_all(&batch.concat()).await.is_ok() {
        batch.clear();
    }
}

/// Each message has a buffer of its own, so that a large one leaves nothing behind. None once the pipe has closed.
async fn next_message(reader: &mut (impl AsyncBufRead + Unpin)) -> Option<Vec<u8>> {
    let mut oversized = None;
    loop {
        let mut message = Vec::new();
        (&mut *reader).take(MAX_MESSAGE_BYTES).read_until(0, &mut message).await.ok()?;
        // A page can log a string of any size. That costs the message, not the connection.
        match (message.pop()? == 0, oversized.take()) {
            (true, None) => return Some(message),
            (true, Some(Some(refusal))) => return Some(refusal),
            (true, Some(None)) => {}
            (false, begun) => oversized = begun.or_else(|| Some(refusal_for_oversized(&message))),
        }
    }
}

/// What stands in for a reply, so that its call does not wait. None for an event.
fn refusal_for_oversized(start: &[u8]) -> Option<Vec<u8>> {
    let digits = start.strip_prefix(br#"{"id":"#)?.split(|byte| *byte == b',').next()?;
    let id: u32 = str::from_utf8(digits).ok()?.parse().ok()?;
    let refusal = Refusal::new(format!("The reply is larger than {} MB", MAX_MESSAGE_BYTES >> 20));
    Some(serde_json::json!({ "id": id, "error": refusal }).to_string().into_bytes())
}

/// The way to one target: the browser, a tab, a cross-site frame or a worker.
#[derive(Clone)]
pub struct Channel {
    connection: Arc<Connection>,
    session: TargetKey,
}

impl PartialEq for Channel {
    fn eq(&self, other: &Self) -> bool {
        self.session == other.session
    }
}

impl Channel {
    pub fn to_target(&self, session_id: &str) -> Self {
        Self { connection: self.connection.clone(), session: Some(session_id.into()) }
    }

    pub fn listen(&self, listener: Listener) {
        self.connection.listeners.lock().insert(self.session.clone(), listener);
    }

    /// Sends the call now, without being polled, so that calls made in a row share one round trip.
    pub fn call<M>(&self, method: M) -> impl Future<Output = Result<M::ReturnObject, CdpError>> + Send + use<M>
    where
        M: Method + Serialize,
        M::ReturnObject: DeserializeOwned,
    {
        self.call_by_name(M::NAME, &method)
    }

    pub fn call_by_name<P: Serialize, R: DeserializeOwned>(
        &self,
        name: &'static str,
        params: &P,
    ) -> impl Future<Output = Result<R, CdpError>> + Send + use<P, R> {
        let id = self.next_id();
        let (caller, reply) = oneshot::channel();
        self.connection.waiting.lock().insert(id, (self.session.clone(), caller));
        let waiting = Waiting { connection: self.connection.clone(), id };
        let sent = self.write(id, name, params);
        async move {
            sent?;
            let reply = tokio::time::timeout(LAST_RESORT_DEADLINE, reply).await.map_err(|_| CdpError::Unanswered)?;
            let json = reply.map_err(|_| CdpError::Closed)??;
            let json = str::from_utf8(&json).map_err(|cause| CdpError::Unreadable(cause.to_string()))?;
            serde_json::from_str(&waiting.connection.redactor.apply_to_message(json))
                .map_err(|cause| CdpError::Unreadable(format!("{name}: {cause}")))
        }
    }

    /// Sends a call whose reply is of no interest.
    pub fn send<M: Method + Serialize>(&self, method: M) {
        let _ = self.write(self.next_id(), M::NAME, &method);
    }

    pub(super) fn write(&self, id: u32, method: &str, params: &impl Serialize) -> Result<(), CdpError> {
        if self.is_closed() {
            return Err(CdpError::Closed);
        }
        let call = Outgoing { id, method, params, session_id: self.session.as_deref() };
        let mut message = serde_json::to_vec(&call).map_err(|cause| CdpError::Unreadable(cause.to_string()))?;
        message.push(0);
        self.connection.outgoing.try_send(message).map_err(|_| CdpError::Unanswered)
    }

    pub fn is_closed(&self) -> bool {
        self.connection.closed.is_cancelled()
    }

    pub async fn closed(&self) {
        self.connection.closed.cancelled().await;
    }

    /// Cancelled before the pipe closes, at which the browser lets go of every request that it holds back.
    pub fn closing(&self) -> CancellationToken {
        self.connection.closed.child_token()
    }

    /// Closes the pipe, which makes Chromium exit.
    pub fn close(&self) {
        self.connection.closed.cancel();
    }

    /// The protocol's ids are signed 32-bit numbers.
    pub(super) fn next_id(&self) -> u32 {
        self.connection.next_id.fetch_add(1, Ordering::Relaxed) & i32::MAX.unsigned_abs()
    }

    pub(super) fn add_tap(&self, tap: Weak<dyn Tap>) {
        let mut taps = self.connection.taps.lock();
        taps.retain(|tap| tap.strong_count() > 0);
        taps.push(tap);
    }

    pub(super) fn redactor(&self) -> &Redactor {
        &self.connection.redactor
    }
}

/// Frees a call's slot when its caller stops waiting.
struct Waiting {
    connection: Arc<Connection>,
    id: u32,
}

impl Drop for Waiting {
    fn drop(&mut self) {
        self.connection.waiting.lock().remove(&self.id);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cdp::commands::GetFrameOwner;

    #[tokio::test]
    async fn an_oversized_reply_fails_its_call_and_an_oversized_event_is_dropped() {
        let oversized = |start: &'static str| start.as_bytes().chain(tokio::io::repeat(b' ').take(MAX_MESSAGE_BYTES));
        let pipe = oversized(r#"{"method":"Log""#).chain(oversized("\0{\"id\":7,\"result\":")).chain(&b"\0{}\0"[..]);
        let mut reader = BufReader::with_capacity(1 << 20, pipe);
        let refusal = String::from_utf8(next_message(&mut reader).await.unwrap()).unwrap();
        assert!(refusal.starts_with(r#"{"id":7,"error":"#) && refusal.contains("96 MB"), "{refusal}");
        assert_eq!(next_message(&mut reader).await.unwrap(), b"{}");
    }

    #[tokio::test]
    async fn a_bad_reply_fails_only_its_own_call() {
        let (ours, mut browser) = tokio::io::duplex(4096);
        let (reader, writer) = tokio::io::split(ours);
        let channel = Connection::open(reader, writer, Redactor::default());
        let [bad, good, lost] = ["a", "b", "c"].map(|id| channel.call(GetFrameOwner { frame_id: id.into() }));
        let replies = "not json\0{\"id\":99,\"result\":{}}\0{\"id\":1,\"result\":{\"backendNodeId\":\"x\"}}\0\
                       {\"id\":2,\"result\":{\"backendNodeId\":7,\"new\":\"\\ud83d\"}}\0";
        browser.write_all(replies.as_bytes()).await.unwrap();
        assert!(matches!(bad.await, Err(CdpError::Unreadable(_))));
        assert_eq!(good.await.unwrap().backend_node_id, 7);
        drop(browser);
        assert!(matches!(lost.await, Err(CdpError::Closed)));
    }
}
