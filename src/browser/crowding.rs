//! Decides whose pages must leave some cores to other tenants.
//!
//! The kernel shares cores among threads, so a tenant with many busy ones would get nearly all. A tenant crowds the node
//! when it has far more runnable threads than there are cores. It gives way only while a lighter tenant is making calls.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use tokio::sync::Notify;

const CROWDING_THREADS_PER_CORE: f64 = 2.0;
/// An agent thinks between its calls, and giving way anew takes a moment.
const LINGER: Duration = Duration::from_secs(30);

pub struct Crowding {
    cores: usize,
    tenants: Mutex<HashMap<String, Load>>,
    /// Notified when a call begins beside a tenant that should now give way.
    pub(super) changed: Notify,
}

#[derive(Default)]
struct Load {
    /// A moving average.
    runnable_threads: f64,
    calls: usize,
    last_call_end: Option<Instant>,
}

/// A tenant's call, for as long as it lives.
pub struct Precedence {
    crowding: Arc<Crowding>,
    tenant: String,
}

impl Load {
    fn is_calling(&self) -> bool {
        self.calls > 0 || self.last_call_end.is_some_and(|at| at.elapsed() < LINGER)
    }
}

impl Crowding {
    pub fn new(cores: usize) -> Arc<Self> {
        Arc::new(Self { cores, tenants: Mutex::default(), changed: Notify::new() })
    }

    pub fn begin_call(self: &Arc<Self>, tenant: &str) -> Precedence {
        let was_calling = {
            let mut tenants = self.tenants.lock();
            let load = tenants.entry(tenant.to_owned()).or_default();
            let was_calling = load.is_calling();
            load.calls += 1;
            was_calling
        };
        if !was_calling && !self.giving_way().is_empty() {
            self.changed.notify_one();
        }
        Precedence { crowding: self.clone(), tenant: tenant.to_owned() }
    }

    /// Takes a count of each tenant's runnable threads. One that is left out has none.
    pub(super) fn count(&self, runnable: &HashMap<String, usize>) {
        let mut tenants = self.tenants.lock();
        tenants.values_mut().for_each(|load| load.runnable_threads /= 2.0);
        for (tenant, threads) in runnable {
            tenants.entry(tenant.clone()).or_default().runnable_threads += *threads as f64 / 2.0;
        }
        tenants.retain(|_, load| load.is_calling() || load.runnable_threads > 0.1);
    }

    pub(super) fn giving_way(&self) -> BTreeSet<String> {
        let tenants = self.tenants.lock();
        let callers = tenants.values().filter(|load| load.is_calling());
        let Some(lightest) = callers.map(|load| load.runnable_threads).reduce(f64::min) else { return BTreeSet::new() };
        let threshold = (CROWDING_THREADS_PER_CORE * self.cores as f64).max(2.0 * lightest);
        tenants.iter().filter(|(_, load)| load.runnable_threads > threshold).map(|(name, _)| name.clone()).collect()
    }
}

impl Drop for Precedence {
    fn drop(&mut self) {
        if let Some(load) = self.crowding.tenants.lock().get_mut(&self.tenant) {
            (load.calls, load.last_call_end) = (load.calls - 1, Some(Instant::now()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crowding_tenant_gives_way_only_to_a_lighter_one_that_calls() {
        let crowding = Crowding::new(2);
        crowding.count(&[("hog", 32), ("rival", 24), ("busy", 6)].map(|(name, threads)| (name.into(), threads)).into());
        let _own = [crowding.begin_call("hog"), crowding.begin_call("rival")];
        assert!(crowding.giving_way().is_empty());
        let _light = crowding.begin_call("light");
        assert_eq!(crowding.giving_way(), ["hog", "rival"].map(String::from).into());
    }
}
