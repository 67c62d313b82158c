//! Work whose time grows with a tenant's data, such as encrypting or encoding it.

const LARGE_BYTES: usize = 64 << 10;

/// For large data, the runtime's other tasks move to another thread meanwhile. Unlike `spawn_blocking`, it can borrow.
pub fn work_on<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    if bytes < LARGE_BYTES { work() } else { tokio::task::block_in_place(work) }
}

#[cfg(test)]
mod tests {
    use std::{sync::mpsc::channel, time::Duration};

    use super::*;

    #[tokio::test(flavor = "multi_thread", worker_threads = 1)]
    async fn other_tasks_run_meanwhile() {
        let working = tokio::spawn(async {
            let (sender, receiver) = channel();
            tokio::spawn(async move { sender.send(()) });
            work_on(LARGE_BYTES, || receiver.recv_timeout(Duration::from_secs(60)))
        });
        assert_eq!(working.await.unwrap(), Ok(()));
    }
}
