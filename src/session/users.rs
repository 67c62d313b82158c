//! Counts the calls and watchers that are using a session's pages.

use tokio::sync::watch;

#[derive(Default)]
pub struct Users {
    count: watch::Sender<usize>,
    /// Held while the pages are put to rest or woken.
    pub transition: tokio::sync::Mutex<()>,
}

/// While it lives, the session does not rest.
pub struct InUse(watch::Sender<usize>);

impl Users {
    pub fn add(&self) -> InUse {
        self.count.send_modify(|count| *count += 1);
        InUse(self.count.clone())
    }

    pub fn count(&self) -> watch::Receiver<usize> {
        self.count.subscribe()
    }
}

impl Drop for InUse {
    fn drop(&mut self) {
        self.0.send_modify(|count| *count -= 1);
    }
}
