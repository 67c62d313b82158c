//! A link between two loopback ports that can go silent, as a network does: nothing is refused, and nothing arrives.

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio_util::task::AbortOnDropHandle;

pub struct Relay {
    pub port: u16,
    state: watch::Sender<State>,
    _accepting: AbortOnDropHandle<()>,
}

#[derive(Default)]
struct State {
    is_silent: bool,
    accepted: usize,
    /// The connections up to this number are silent for good.
    forgotten: usize,
}

impl Relay {
    pub async fn to(target: u16) -> Self {
        let (listener, state) = (TcpListener::bind("127.0.0.1:0").await.unwrap(), watch::Sender::<State>::default());
        let (port, shared) = (listener.local_addr().unwrap().port(), state.clone());
        let accepting = tokio::spawn(async move {
            for number in 1.. {
                let (near, _) = listener.accept().await.unwrap();
                shared.send_modify(|state| state.accepted = number);
                tokio::spawn(carry(near, target, number, shared.subscribe()));
            }
        });
        Self { port, state, _accepting: AbortOnDropHandle::new(accepting) }
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    /// What is sent meanwhile arrives when it ends.
    pub fn set_silent(&self, is_silent: bool) {
        self.state.send_modify(|state| state.is_silent = is_silent);
    }

    /// Silences the connections that are open now, and lets new ones work.
    pub fn forget_connections(&self) {
        self.state.send_modify(|state| state.forgotten = state.accepted);
    }
}

async fn carry(mut near: TcpStream, target: u16, number: usize, state: watch::Receiver<State>) -> std::io::Result<()> {
    let mut far = TcpStream::connect(("127.0.0.1", target)).await?;
    near.set_nodelay(true).and(far.set_nodelay(true))?;
    let ((from_near, to_near), (from_far, to_far)) = (near.split(), far.split());
    tokio::join!(pass(from_near, to_far, number, state.clone()), pass(from_far, to_near, number, state));
    Ok(())
}

async fn pass(
    mut from: impl AsyncRead + Unpin,
    mut to: impl AsyncWrite + Unpin,
    number: usize,
    mut state: watch::Receiver<State>,
) {
    let mut bytes = vec![0; 64 << 10];
    loop {
        let count = from.read(&mut bytes).await.unwrap_or(0);
        let is_open = state.wait_for(|state| !state.is_silent && number > state.forgotten).await.is_ok();
        if !is_open || count == 0 || to.write_all(&bytes[..count]).await.is_err() {
            return drop(to.shutdown().await);
        }
    }
}
