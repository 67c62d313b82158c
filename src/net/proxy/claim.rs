//! A proxy's owner, and what it is told of failures.

use std::collections::VecDeque;

use parking_lot::Mutex;

use crate::net::destination::Destination;
use crate::net::{Failure, Policy, Refusal};

const MAX_REMEMBERED_FAILURES: usize = 128;

pub(super) struct Claim {
    pub policy: Policy,
    secret: Option<String>,
    on_refusal: Box<dyn Fn(&Refusal) + Send + Sync>,
    /// Oldest first, one for each destination.
    failures: Mutex<VecDeque<(Destination, Failure)>>,
}

impl Claim {
    pub fn new(policy: Policy, secret: Option<String>, on_refusal: Box<dyn Fn(&Refusal) + Send + Sync>) -> Self {
        Self { policy, secret, on_refusal, failures: Mutex::default() }
    }

    pub fn record(&self, destination: &Destination, failure: Option<&Failure>) {
        {
            let mut failures = self.failures.lock();
            failures.retain(|(known, _)| known != destination);
            failures.extend(failure.map(|it| (destination.clone(), it.clone().without(self.secret.as_deref()))));
            if failures.len() > MAX_REMEMBERED_FAILURES {
                failures.pop_front();
            }
        }
        failure.into_iter().for_each(|failure| self.report(failure));
    }

    /// Tells the owner of a refusal.
    pub fn report(&self, failure: &Failure) {
        if let Failure::Refused(refusal) = failure.clone().without(self.secret.as_deref()) {
            (self.on_refusal)(&refusal);
        }
    }

    pub fn failure_at(&self, destination: &Destination) -> Option<Failure> {
        self.failures.lock().iter().find(|(known, _)| known == destination).map(|(_, failure)| failure.clone())
    }
}
