//! Counts the calls and watchers that are using a session's pages.

use std::time::Duration;

use tokio::sync::watch;

/// Longer than the live view takes between two pictures.
const LOOK_SPAN: Duration = Duration::from_millis(500);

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

    /// Keeps the pages drawing until a watcher's next look.
    pub fn expect_another_look(&self) {
        let in_use = self.add();
        tokio::spawn(async move {
            tokio::time::sleep(LOOK_SPAN).await;
            drop(in_use);
        });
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
