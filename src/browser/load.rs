//! Whether the node has the processor and the memory for more work.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use tokio::{task::spawn_blocking, time::sleep};

use super::{
    crowding::{Crowding, Precedence},
    idle_cores::IdleReading,
    run_queue::{RunQueue, Running, Urgency},
};
use crate::contract::{Code, Result};

const IDLE_READING_GAP: Duration = Duration::from_millis(50);
/// Opens leave this part of the memory, or this much of a large one, for the pages that are open to grow into.
const SPARE_MEMORY_PART: u64 = 8;
const SPARE_MEMORY_BYTES: u64 = 1 << 30;

pub struct NodeLoad {
    pub(super) cores: usize,
    pub(super) crowding: Arc<Crowding>,
    pub(super) queue: Arc<RunQueue>,
    is_memory_full: AtomicBool,
}

/// A call that may use the processor. While it lives, other tenants' busy pages give way to its tenant.
pub struct CallUnderWay {
    _precedence: Precedence,
    _running: Running,
}

impl NodeLoad {
    pub fn new(cores: usize, max_delay: Duration) -> Arc<Self> {
        let (crowding, queue) = (Crowding::new(cores), RunQueue::new(cores, max_delay));
        Arc::new(Self { cores, crowding, queue, is_memory_full: AtomicBool::new(false) })
    }

    /// Waits for the processor, or fails at once if that would take too long.
    pub async fn begin_call(&self, tenant: &str, urgency: Urgency) -> Result<CallUnderWay> {
        if urgency == Urgency::Open {
            self.check_memory()?;
        }
        let precedence = self.crowding.begin_call(tenant);
        Ok(CallUnderWay { _running: self.queue.enter(tenant, urgency).await?, _precedence: precedence })
    }

    /// Fails if an open of this tenant would be refused now.
    pub fn check_room(&self, tenant: &str) -> Result<()> {
        self.check_memory().and_then(|()| self.queue.check(tenant, Urgency::Open))
    }

    /// Whether it has lately refused work, or would refuse an open.
    pub fn is_overloaded(&self) -> bool {
        self.queue.is_overloaded() || self.check_memory().is_err()
    }

    /// How many calls run, and how many wait for the processor.
    pub fn calls(&self) -> (usize, usize) {
        self.queue.counts()
    }

    pub(super) fn note_memory(&self, free: u64, total: u64) {
        self.is_memory_full.store(free < SPARE_MEMORY_BYTES.min(total / SPARE_MEMORY_PART), Ordering::Relaxed);
    }

    /// Never returns. Where idle time cannot be read, all cores count as idle.
    pub(super) async fn follow_idle_cores(&self) {
        let read = async || spawn_blocking(IdleReading::take).await.ok().flatten();
        loop {
            self.queue.until_filled().await;
            let mut earlier = read().await;
            while self.queue.is_filled() {
                sleep(IDLE_READING_GAP).await;
                let latest = read().await;
                let idle = latest.as_ref().zip(earlier).map(|(latest, earlier)| latest.idle_cores_since(&earlier));
                self.queue.note_idle_cores(idle.unwrap_or(self.cores as f64));
                earlier = latest;
            }
        }
    }

    fn check_memory(&self) -> Result<()> {
        if !self.is_memory_full.load(Ordering::Relaxed) {
            return Ok(());
        }
        let detail = "This node has no memory for another session. Close or park one, or try again shortly.";
        Err(Code::AtCapacity.because(detail).retry_after(2))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_full_memory_refuses_opens_and_no_calls() {
        let load = NodeLoad::new(1, Duration::from_secs(1));
        load.note_memory(400 << 20, 4 << 30);
        assert!(load.is_overloaded() && load.begin_call("one", Urgency::Open).await.is_err());
        assert!(load.begin_call("one", Urgency::Call).await.is_ok());
        load.note_memory(2 << 30, 64 << 30);
        assert!(load.check_room("one").is_ok());
    }
}
