//! The deadlines of one call, and whether it has touched the page yet.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use parking_lot::{Mutex, MutexGuard};
use tokio_util::sync::CancellationToken;

use super::{action_notes::ActionNotes, deadline::Deadline};
use crate::contract::{Effect, Error, Result};

const ELEMENT_TIMEOUT: Duration = Duration::from_secs(5);
const NAVIGATION_TIMEOUT: Duration = Duration::from_secs(10);
const SWEEP_TIMEOUT: Duration = Duration::from_secs(90);
const SETTLE_TIMEOUT: Duration = Duration::from_secs(2);

/// Fails when the call may no longer act on the session.
pub type Fence = Arc<dyn Fn() -> Result<()> + Send + Sync>;

/// Whether a call has touched the page.
#[derive(Clone, Default)]
pub struct TouchFlag(Arc<AtomicBool>);

impl TouchFlag {
    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

pub struct Progress {
    timeout: Option<Duration>,
    pub settle: Duration,
    /// An id passes to the element that was drawn in its place.
    pub follows_redraws: bool,
    touched: TouchFlag,
    fence: Fence,
    cancellation: CancellationToken,
    notes: Mutex<ActionNotes>,
    /// How a wait for the page ended, if one came after the latest touch.
    settled: Mutex<Option<bool>>,
}

impl Progress {
    pub fn new(timeout: Option<Duration>, settle: Option<Duration>, fence: Fence) -> Self {
        Self {
            timeout,
            settle: settle.unwrap_or(SETTLE_TIMEOUT),
            follows_redraws: false,
            touched: TouchFlag::default(),
            fence,
            cancellation: CancellationToken::new(),
            notes: Mutex::default(),
            settled: Mutex::default(),
        }
    }

    /// The same, for a call that its caller can cancel.
    pub fn until(self, cancellation: CancellationToken) -> Self {
        Self { cancellation, ..self }
    }

    /// For one command of a batch, which has an effect of its own.
    pub fn for_command(&self, timeout: Option<Duration>) -> Self {
        let fresh = Self::new(timeout.or(self.timeout), Some(self.settle), self.fence.clone());
        Self { follows_redraws: self.follows_redraws, ..fresh.until(self.cancellation.clone()) }
    }

    /// Whether the caller has said how long to wait.
    pub(super) fn has_own_timeout(&self) -> bool {
        self.timeout.is_some()
    }

    pub fn settling_for(self, settle: Duration) -> Self {
        Self { settle, ..self }
    }

    pub fn absorb(&self, command: &Self) {
        self.touched.0.fetch_or(command.effect() == Effect::Started, Ordering::Relaxed);
    }

    pub fn element_deadline(&self) -> Deadline {
        Deadline::after(self.timeout.unwrap_or(ELEMENT_TIMEOUT))
    }

    pub fn navigation_deadline(&self) -> Deadline {
        Deadline::after(self.timeout.unwrap_or(NAVIGATION_TIMEOUT))
    }

    /// For scrolling through whole lists.
    pub fn sweep_deadline(&self) -> Deadline {
        Deadline::after(self.timeout.unwrap_or(SWEEP_TIMEOUT))
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancellation.is_cancelled()
    }

    /// Input that has begun is finished even after a cancel, so that no field is left half typed.
    pub fn check_wanted(&self) -> Result<()> {
        let is_unwanted = self.is_cancelled() && self.effect() == Effect::None;
        if is_unwanted { Err(Error::cancelled()) } else { Ok(()) }
    }

    /// Fails if the call may send no input now.
    pub fn check_allowed(&self) -> Result<()> {
        self.check_wanted()?;
        (self.fence)()
    }

    /// Call it right before anything that the page can react to.
    pub fn touch(&self) -> Result<()> {
        self.check_allowed()?;
        self.touched.0.store(true, Ordering::Relaxed);
        *self.settled.lock() = None;
        Ok(())
    }

    /// Takes back a touch that provably did not reach the page.
    pub fn rewind(&self, to: Effect) {
        self.touched.0.store(to == Effect::Started, Ordering::Relaxed);
    }

    pub(super) fn settled_since_touch(&self) -> Option<bool> {
        *self.settled.lock()
    }

    pub(super) fn note_settled(&self, is_settled: bool) {
        *self.settled.lock() = Some(is_settled);
    }

    pub fn notes(&self) -> MutexGuard<'_, ActionNotes> {
        self.notes.lock()
    }

    pub fn touch_flag(&self) -> TouchFlag {
        self.touched.clone()
    }

    pub fn effect(&self) -> Effect {
        if self.touched.is_set() { Effect::Started } else { Effect::None }
    }
}
