//! Lets only as many calls run at once as the processor can serve. The others wait briefly, or are refused at once.
//!
//! Calls that share too few cores all miss their deadlines, so a few at a time get more done. But a call that waits for a
//! slow site needs no core. So the limit follows what is measured: it grows while cores are idle, and shrinks while
//! threads wait for one.

use std::{
    collections::{HashMap, VecDeque},
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use tokio::sync::{Notify, oneshot};

use crate::contract::{Code, Error, Result};

const LEAST_CALLS_PER_CORE: usize = 2;
/// Less than this is the gap between two pieces of work.
const IDLE_CORES: f64 = 0.35;
const CALLS_PER_IDLE_CORE: f64 = 4.0;
/// Calls that come this close together, to a node that has refused none lately, are a burst and no overload.
const BURST_SPAN: Duration = Duration::from_millis(400);
/// As multiples of the longest delay: what a burst is admitted with, and what a call waits if its estimate was wrong.
const BURST_DELAYS: u32 = 5;
const MOST_DELAYS: u32 = 10;
/// A node counts as overloaded for this long after a refusal.
const OVERLOAD_SPAN: Duration = Duration::from_secs(5);
/// What a call is taken to cost until a queue has shown better, which is forgotten after a while.
const USUAL_COST: Duration = Duration::from_millis(100);
const GAP_MEMORY: Duration = Duration::from_secs(10);
const GAPS_AVERAGED: u32 = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Urgency {
    /// An open or a waking. Another node can take it, so it is refused first.
    Open,
    Call,
    /// A person's call goes ahead of their tenant's others.
    Person,
}

pub struct RunQueue {
    cores: usize,
    max_delay: Duration,
    state: Mutex<State>,
    filled: Notify,
}

struct State {
    limit: usize,
    /// By tenant.
    running: HashMap<Arc<str>, usize>,
    waiting: VecDeque<Waiter>,
    /// When the first of an unbroken line of waiters came.
    waiting_since: Instant,
    /// The latest start of a waiter, and the usual time between two.
    moved_at: Instant,
    gap: Duration,
    refused_at: Option<Instant>,
}

struct Waiter {
    tenant: Arc<str>,
    start: oneshot::Sender<Running>,
}

/// A call's place among those that run.
pub struct Running {
    queue: Arc<RunQueue>,
    tenant: Arc<str>,
}

impl RunQueue {
    pub fn new(cores: usize, max_delay: Duration) -> Arc<Self> {
        let (running, waiting, refused_at) = Default::default();
        let (limit, gap, now) = (LEAST_CALLS_PER_CORE * cores, USUAL_COST / cores as u32, Instant::now());
        let state = State { limit, running, waiting, waiting_since: now, moved_at: now, gap, refused_at };
        Arc::new(Self { cores, max_delay, state: Mutex::new(state), filled: Notify::new() })
    }

    pub async fn enter(self: &Arc<Self>, tenant: &str, urgency: Urgency) -> Result<Running> {
        let started = self.join(tenant, urgency, Instant::now())?;
        let waited = tokio::time::timeout(self.max_delay * MOST_DELAYS, started).await;
        waited.ok().and_then(Result::ok).ok_or_else(|| self.state.lock().refuse(self.max_delay, Instant::now()))
    }

    /// Fails if such a call would be refused now.
    pub fn check(&self, tenant: &str, urgency: Urgency) -> Result<()> {
        self.judge(&mut self.state.lock(), tenant, urgency, Instant::now())
    }

    pub fn is_overloaded(&self) -> bool {
        self.state.lock().is_overloaded(Instant::now())
    }

    /// How many calls run, and how many wait.
    pub fn counts(&self) -> (usize, usize) {
        let state = self.state.lock();
        (state.total(), state.waiting.len())
    }

    /// Whether a further call would need the limit to be higher than its least.
    pub(super) fn is_filled(&self) -> bool {
        self.state.lock().total() >= self.least_limit()
    }

    /// It has no deadline of its own.
    pub(super) async fn until_filled(self: &Arc<Self>) {
        while !self.is_filled() {
            self.change(Instant::now(), |state| state.limit = 0);
            self.filled.notified().await;
        }
    }

    pub(super) fn note_idle_cores(self: &Arc<Self>, idle: f64) {
        self.change(Instant::now(), |state| {
            state.limit = match idle >= IDLE_CORES {
                true => state.total() + (idle * CALLS_PER_IDLE_CORE) as usize,
                false => state.limit.min(state.total()),
            };
        });
    }

    /// With few of the browsers' threads runnable, it is other programs that keep the cores busy.
    pub(super) fn note_runnable_threads(self: &Arc<Self>, threads: usize) {
        self.change(Instant::now(), |state| {
            if threads > self.least_limit() {
                state.limit = state.limit.min(state.total()) * 3 / 4;
            } else if threads < self.cores && !state.waiting.is_empty() {
                state.limit = state.total() + self.cores;
            }
        });
    }

    fn least_limit(&self) -> usize {
        LEAST_CALLS_PER_CORE * self.cores
    }

    fn join(self: &Arc<Self>, tenant: &str, urgency: Urgency, now: Instant) -> Result<oneshot::Receiver<Running>> {
        let (start, started) = oneshot::channel();
        let waiter = Waiter { tenant: tenant.into(), start };
        self.change(now, |state| {
            self.judge(state, tenant, urgency, now)?;
            if state.waiting.is_empty() {
                state.waiting_since = now;
            }
            if urgency == Urgency::Person {
                state.waiting.push_front(waiter)
            } else {
                state.waiting.push_back(waiter)
            }
            Ok(started)
        })
    }

    fn judge(&self, state: &mut State, tenant: &str, urgency: Urgency, now: Instant) -> Result<()> {
        if state.waiting.is_empty() && now - state.moved_at > GAP_MEMORY {
            state.gap = USUAL_COST / self.cores as u32;
        }
        let ahead = state.ahead_of(tenant);
        // A few always wait, so that no core is idle between two calls.
        if ahead < self.cores || urgency == Urgency::Person {
            return Ok(());
        }
        let allowed = match urgency {
            _ if now - state.waiting_since < BURST_SPAN && !state.is_overloaded(now) => self.max_delay * BURST_DELAYS,
            Urgency::Open => self.max_delay * 2 / 3,
            _ => self.max_delay,
        };
        let delay = state.gap * (ahead as u32 + 1) + state.standing_for(now);
        if delay > allowed { Err(state.refuse(delay, now)) } else { Ok(()) }
    }

    /// Makes a change, and starts the waiters that then have room.
    fn change<T>(self: &Arc<Self>, now: Instant, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.state.lock();
        state.waiting.retain(|waiter| !waiter.start.is_closed());
        let had_waiters = !state.waiting.is_empty();
        let outcome = change(&mut state);
        state.limit = state.limit.max(self.least_limit());
        let mut starting = Vec::new();
        while let Some(waiter) = state.take_next(self.cores) {
            if had_waiters {
                state.gap = (state.gap * (GAPS_AVERAGED - 1) + state.standing_for(now)) / GAPS_AVERAGED;
                state.moved_at = now;
            }
            starting.push(waiter);
        }
        if !starting.is_empty() && state.total() >= self.least_limit() {
            self.filled.notify_one();
        }
        // A place that nobody takes comes straight back here.
        drop(state);
        for Waiter { tenant, start } in starting {
            let _ = start.send(Running { queue: self.clone(), tenant });
        }
        outcome
    }
}

impl State {
    fn total(&self) -> usize {
        self.running.values().sum()
    }

    fn running_for(&self, tenant: &str) -> usize {
        self.running.get(tenant).copied().unwrap_or_default()
    }

    fn is_overloaded(&self, now: Instant) -> bool {
        self.refused_at.is_some_and(|at| now - at < OVERLOAD_SPAN)
    }

    /// For how long no waiter has started.
    fn standing_for(&self, now: Instant) -> Duration {
        now - self.moved_at.max(self.waiting_since)
    }

    /// Tenants take turns, so a call waits for no more of another tenant's calls than of its own, and one.
    fn ahead_of(&self, tenant: &str) -> usize {
        let mut waiting = HashMap::<&str, usize>::new();
        self.waiting.iter().for_each(|waiter| *waiting.entry(&waiter.tenant).or_default() += 1);
        let own = waiting.get(tenant).copied().unwrap_or_default();
        waiting.values().map(|count| (*count).min(own + 1)).sum()
    }

    /// The oldest waiter of the tenant that has the fewest running. The `reserve` is for tenants that have none.
    fn take_next(&mut self, reserve: usize) -> Option<Waiter> {
        let counts = self.waiting.iter().map(|waiter| self.running_for(&waiter.tenant));
        let (position, running) = counts.enumerate().min_by_key(|(_, running)| *running)?;
        if self.total() >= self.limit + if running == 0 { reserve } else { 0 } {
            return None;
        }
        let waiter = self.waiting.remove(position)?;
        *self.running.entry(waiter.tenant.clone()).or_default() += 1;
        Some(waiter)
    }

    fn refuse(&mut self, delay: Duration, now: Instant) -> Error {
        self.refused_at = Some(now);
        metrics::counter!("tabyard_overload_refusals_total").increment(1);
        let detail = "This node has more work than it can do in time. Nothing was done; try again.";
        Code::AtCapacity.because(detail).retry_after(delay.as_secs().clamp(1, OVERLOAD_SPAN.as_secs()))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.queue.change(Instant::now(), |state| {
            state.running.entry(self.tenant.clone()).and_modify(|count| *count -= 1);
            state.running.retain(|_, count| *count > 0);
        });
    }
}

#[cfg(test)]
mod tests;
