//! Accepts connections, and serves each for as long as it is wanted.

use std::{pin::pin, sync::Arc, time::Duration};

use axum::{Router, extract::Request, serve::Listener};
use hyper::{body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::{
    net::{TcpListener, TcpStream},
    time::{sleep, timeout},
};
use tokio_io_timeout::TimeoutStream;
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tower::ServiceExt;

use super::idle::{Connection, IdleConnections};

/// How long a connection lasts on which no valid token comes.
const STRANGER_LIFETIME: Duration = Duration::from_secs(20);
/// For a last request, which may be about to show a token.
const GRACE: Duration = Duration::from_secs(1);
/// Longer than load balancers keep a connection, so that they are the ones to close it.
const IDLE_LIFETIME: Duration = Duration::from_secs(15 * 60);
const STALLED_READER_DEADLINE: Duration = Duration::from_secs(30);
const MAX_HEAD_BYTES: usize = 64 << 10;

/// Returns after `stop`, once the replies that were under way have been sent.
pub async fn serve(mut listener: TcpListener, router: Router, stop: CancellationToken) {
    let (idle, connections) = (Arc::<IdleConnections>::default(), TaskTracker::new());
    let accepting = async {
        for number in 0.. {
            let (stream, _) = Listener::accept(&mut listener).await;
            idle.make_room().await;
            let connection = Connection::new(number, idle.clone());
            connections.spawn(serve_connection(stream, connection, router.clone(), stop.clone()));
        }
    };
    stop.run_until_cancelled(accepting).await;
    drop(listener);
    connections.close();
    connections.wait().await;
}

async fn serve_connection(stream: TcpStream, connection: Arc<Connection>, router: Router, stop: CancellationToken) {
    let _ = stream.set_nodelay(true);
    let mut stream = TimeoutStream::new(stream);
    stream.set_write_timeout(Some(STALLED_READER_DEADLINE));
    let service = service_fn(|mut request: Request<Incoming>| {
        request.extensions_mut().insert(connection.clone());
        router.clone().oneshot(request)
    });
    let mut settings = http1::Builder::new();
    settings.timer(TokioTimer::new()).header_read_timeout(IDLE_LIFETIME).max_buf_size(MAX_HEAD_BYTES);
    let mut serving = pin!(settings.serve_connection(TokioIo::new(Box::pin(stream)), service).with_upgrades());
    let grace = tokio::select! {
        _ = &mut serving => return,
        () = connection.evicted.cancelled() => Duration::ZERO,
        true = async { sleep(STRANGER_LIFETIME).await; connection.is_stranger() } => GRACE,
        () = stop.cancelled() => GRACE,
    };
    serving.as_mut().graceful_shutdown();
    if timeout(grace, &mut serving).await.is_err() && connection.is_busy() {
        let _ = serving.await;
    }
}
