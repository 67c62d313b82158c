//! Reads and writes a client's WebSocket.

use std::{sync::Arc, time::Duration};

use axum::body::Bytes;
use futures_util::{Sink, SinkExt, Stream, StreamExt};
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use tokio::time::{Instant, interval_at, timeout};
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{
        self, Message,
        protocol::{
            CloseFrame, Role, WebSocketConfig,
            frame::{
                Frame,
                coding::{CloseCode, Data, OpCode},
            },
        },
    },
};
use tokio_util::io::InspectReader;

use super::read_buffer::ReadBuffer;
use crate::{
    contract::{Code, Error, Result},
    session::{Connected, DevToolsClient, Messages},
};

/// Some clients never answer one. A client that has gone is found when TCP cannot deliver it, and any other stays for
/// as long as its session.
pub const PING_PERIOD: Duration = Duration::from_secs(20);
pub const UPGRADE_DEADLINE: Duration = Duration::from_secs(10);
const FAREWELL_DEADLINE: Duration = Duration::from_secs(2);
/// Playwright sends an upload of up to 50 MB as one message, in base64.
const MAX_MESSAGE_BYTES: usize = 72 << 20;
/// The library keeps a buffer the size of the largest frame that it has written.
const FRAME_BYTES: usize = 256 << 10;
/// WebSocket's own limit.
const MAX_REASON_BYTES: usize = 123;

pub async fn serve(upgrade: OnUpgrade, Connected { client, messages }: Connected) {
    let Ok(Ok(upgraded)) = timeout(UPGRADE_DEADLINE, upgrade).await else { return client.leave().await };
    let buffer = Arc::new(ReadBuffer::new(client.room.clone()));
    let counted = buffer.clone();
    let stream = InspectReader::new(TokioIo::new(upgraded), move |bytes: &[u8]| counted.add(bytes.len()));
    let limits = WebSocketConfig::default()
        .max_message_size(Some(MAX_MESSAGE_BYTES))
        .max_frame_size(Some(MAX_MESSAGE_BYTES))
        // The answers to a client's pings would pile up there if it read none.
        .max_write_buffer_size(2 * FRAME_BYTES);
    let (mut writer, reader) = WebSocketStream::from_raw_socket(stream, Role::Server, Some(limits)).await.split();
    let outcome = tokio::select! {
        outcome = read(reader, &client, &buffer) => outcome,
        () = write(&mut writer, messages) => Ok(()),
        dismissal = client.until_dismissed() => Err(dismissal),
        no_room = buffer.overflow() => Err(no_room),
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
    buffer: &ReadBuffer,
) -> Result<()> {
    loop {
        match reader.next().await {
            Some(Ok(message @ (Message::Text(_) | Message::Binary(_)))) => {
                let room = buffer.finish(message.len())?;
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
        let (frames, _room) = tokio::select! {
            _ = pings.tick() => (vec![Frame::ping(Bytes::new())], None),
            next = messages.next() => match next {
                Some((text, room)) => (frames_of(text), Some(room)),
                None => return,
            },
        };
        for frame in frames {
            if writer.send(Message::Frame(frame)).await.is_err() {
                return;
            }
        }
    }
}

fn frames_of(text: String) -> Vec<Frame> {
    let (mut rest, mut frames) = (Bytes::from(text), Vec::new());
    while !rest.is_empty() {
        let kind = if frames.is_empty() { Data::Text } else { Data::Continue };
        let part = rest.split_to(rest.len().min(FRAME_BYTES));
        frames.push(Frame::message(part, OpCode::Data(kind), rest.is_empty()));
    }
    frames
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
