//! A browser's own list of its processes. It is asked for ahead of its use, so that a busy browser holds nobody up.

use std::sync::Arc;

use tokio::sync::{Semaphore, watch};

use crate::cdp::{
    Channel,
    commands::{GetProcessInfo, ProcessInfo},
};

pub struct Children {
    list: watch::Sender<Vec<ProcessInfo>>,
    asking: Arc<Semaphore>,
}

impl Default for Children {
    fn default() -> Self {
        Self { list: watch::Sender::default(), asking: Arc::new(Semaphore::new(1)) }
    }
}

impl Children {
    pub fn latest(&self) -> Vec<ProcessInfo> {
        self.list.borrow().clone()
    }

    /// Does not wait for the answer.
    pub fn refresh(&self, browser: &Channel) {
        let Ok(turn) = self.asking.clone().try_acquire_owned() else { return };
        let (listing, list) = (browser.call(GetProcessInfo {}), self.list.clone());
        tokio::spawn(async move {
            list.send_replace(listing.await.map(|listing| listing.process_info).unwrap_or_default());
            drop(turn);
        });
    }
}
