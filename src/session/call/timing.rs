use std::{fmt, time::Duration};

use parking_lot::Mutex;
use tokio::time::Instant;

/// How long each phase of a call took. It prints as a `Server-Timing` header.
#[derive(Default)]
pub struct Timing(Mutex<Vec<(&'static str, Duration)>>);

impl Timing {
    pub async fn phase<T>(&self, name: &'static str, work: impl Future<Output = T>) -> T {
        let started = Instant::now();
        let output = work.await;
        let mut phases = self.0.lock();
        match phases.iter_mut().find(|(known, _)| *known == name) {
            Some((_, total)) => *total += started.elapsed(),
            None => phases.push((name, started.elapsed())),
        }
        output
    }
}

impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let phases = self.0.lock();
        let entries = phases.iter().map(|(name, took)| format!("{name};dur={:.1}", took.as_secs_f64() * 1000.0));
        f.write_str(&entries.collect::<Vec<_>>().join(", "))
    }
}
