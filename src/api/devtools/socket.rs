//! Reads and writes a client's WebSocket.

use std::{sync::Arc, time::Duration};

use futures_util::{Sink, SinkExt, Stream, StreamExt};
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use parking_lot::Mutex;
use tokio::time::{Instant, interval_at, timeout};
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{
        self, Message,
        protocol::{CloseFrame, Role, WebSocketConfig, frame::coding::CloseCode},
    },
};
use tokio_util::{io::InspectReader, sync::CancellationToken};

use crate::{
    budget::{Grant, Share},
    contract::{Code, Error, Result},
    session::{Connected, DevToolsClient, Messages},
};

pub const PING_PERIOD: Duration = Duration::from_secs(20);
pub const UPGRADE_DEADLINE: Duration = Duration::from_secs(10);
/// Without even a pong. A script that blocks its own thread sends none.
const LONGEST_SILENCE: Duration = Duration::from_secs(300);
const FAREWELL_DEADLINE: Duration = Duration::from_secs(2);
/// Playwright sends an upload of up to 50 MB as one message, in base64.
const MAX_MESSAGE_BYTES: usize = 72 << 20;
/// WebSocket's own limit.
const MAX_REASON_BYTES: usize = 123;

pub async fn serve(upgrade: OnUpgrade, Connected { client, messages }: Connected) {
    let Ok(Ok(upgraded)) = timeout(UPGRADE_DEADLINE, upgrade).await else { return client.leave().await };
    let arriving = Arc::new(Arriving::new(client.room.clone()));
    let counted = arriving.clone();
    let stream = InspectReader::new(TokioIo::new(upgraded), move |bytes: &[u8]| counted.add(bytes.len()));
    let limits =
        WebSocketConfig::default().max_message_size(Some(MAX_MESSAGE_BYTES)).max_frame_size(Some(MAX_MESSAGE_BYTES));
    let (mut writer, reader) = WebSocketStream::from_raw_socket(stream, Role::Server, Some(limits)).await.split();
    let outcome = tokio::select! {
        outcome = read(reader, &client, &arriving) => outcome,
        () = write(&mut writer, messages) => Ok(()),
        dismissal = client.until_dismissed() => Err(dismissal),
        () = arriving.overflowed.cancelled() => Err(no_room()),
    };
    tracing::info!(error = outcome.as_ref().err().map(|error| error.code.name()), "a DevTools client left");
    // First, so that the session is as it was by the time that the client's close returns.
    client.leave().await;
    let farewell = async {
        let _ = writer.send(Message::Close(Some(close_frame(outcome)))).await;
        writer.close().await
    };
    let _ = timeout(FAREWELL_DEADLINE, farewell).await;
}

async fn read(
    mut reader: impl Stream<Item = tungstenite::Result<Message>> + Unpin,
    client: &DevToolsClient,
    arriving: &Arriving,
) -> Result<()> {
    loop {
        let silent = |_| Code::Timeout.because("The client did not answer pings for five minutes.");
        match timeout(LONGEST_SILENCE, reader.next()).await.map_err(silent)? {
            Some(Ok(message @ (Message::Text(_) | Message::Binary(_)))) => {
                let room = arriving.finish(message.len())?;
                client.receive(message.into_data().into(), room).await?;
            }
            Some(Err(tungstenite::Error::Capacity(_))) => {
                return Err(Code::TooLarge.because("A message may have at most 72 MB."));
            }
            Some(Ok(Message::Close(_)) | Err(_)) | None => return Ok(()),
            Some(Ok(_)) => {}
        }
    }
}

/// Returns when the client has asked to leave, or no longer reads.
async fn write(writer: &mut (impl Sink<Message> + Unpin), mut messages: Messages) {
    let mut pings = interval_at(Instant::now() + PING_PERIOD, PING_PERIOD);
    loop {
        let (message, _room) = tokio::select! {
            _ = pings.tick() => (Message::Ping(Default::default()), None),
            next = messages.next() => match next {
                Some((text, room)) => (Message::text(text), Some(room)),
                None => return,
            },
        };
        if writer.send(message).await.is_err() {
            return;
        }
    }
}

fn close_frame(outcome: Result<()>) -> CloseFrame {
    let Err(Error { code, detail, .. }) = outcome else {
        return CloseFrame { code: CloseCode::Normal, reason: "".into() };
    };
    let reason = format!("{}: {detail}", code.name());
    let code = match code {
        Code::TooLarge => CloseCode::Size,
        Code::InvalidRequest => CloseCode::Invalid,
        Code::QuotaExceeded => CloseCode::Again,
        _ => CloseCode::Away,
    };
    CloseFrame { code, reason: reason[..reason.floor_char_boundary(MAX_REASON_BYTES)].into() }
}

fn no_room() -> Error {
    Code::QuotaExceeded.because("Too many DevTools messages were on their way at once.")
}

/// The bytes of a message that is not yet whole. They count from the first, or many slow senders could fill the node.
struct Arriving {
    room: Share,
    held: Mutex<(usize, Option<Grant>)>,
    overflowed: CancellationToken,
}

impl Arriving {
    fn new(room: Share) -> Self {
        Self { held: Mutex::new((0, room.try_take(0).ok())), room, overflowed: CancellationToken::new() }
    }

    fn add(&self, bytes: usize) {
        let (total, grant) = &mut *self.held.lock();
        *total += bytes;
        if grant.as_mut().is_none_or(|grant| grant.resize(*total).is_err()) {
            self.overflowed.cancel();
        }
    }

    /// Returns the room for a message that has come whole.
    fn finish(&self, bytes: usize) -> Result<Grant> {
        *self.held.lock() = (0, self.room.try_take(0).ok());
        self.room.try_take(bytes).map_err(|_| no_room())
    }
}
