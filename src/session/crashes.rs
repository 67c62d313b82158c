//! Tells a page that crashes its browser from a session that was only in the wrong process.

use std::time::Duration;

use tokio::time::Instant;

const WINDOW: Duration = Duration::from_secs(60);
const SUSPECT_AT: usize = 2;
const HOPELESS_AT: usize = 5;

#[derive(Default)]
pub struct Crashes {
    recent: Vec<Instant>,
    /// When the latest action began that its browser survived.
    survived: Option<Instant>,
}

impl Crashes {
    pub fn record(&mut self) {
        self.recent.retain(|at| at.elapsed() < WINDOW);
        self.recent.push(Instant::now());
    }

    pub fn survive(&mut self, action: Option<Instant>) {
        self.survived = action;
    }

    pub fn is_empty(&self) -> bool {
        self.recent.is_empty()
    }

    /// A suspect gets a process of its own, where it can harm no other session.
    pub fn is_suspect(&self) -> bool {
        self.recent.len() >= SUSPECT_AT
    }

    pub fn is_hopeless(&self) -> bool {
        self.recent.iter().filter(|at| Some(**at) > self.survived).count() >= HOPELESS_AT
    }
}
