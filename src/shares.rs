//! Each tenant's share of something that all of them use.

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
};

use parking_lot::Mutex;
use tokio::sync::Semaphore;

pub struct Shares {
    each: usize,
    in_use: Mutex<HashMap<String, Weak<Semaphore>>>,
}

impl Shares {
    pub fn new(each: usize) -> Self {
        Self { each, in_use: Mutex::default() }
    }

    /// It is forgotten once nobody holds or awaits it.
    pub fn of(&self, tenant: &str) -> Arc<Semaphore> {
        let mut in_use = self.in_use.lock();
        in_use.get(tenant).and_then(Weak::upgrade).unwrap_or_else(|| {
            in_use.retain(|_, share| share.strong_count() > 0);
            let share = Arc::new(Semaphore::new(self.each));
            in_use.insert(tenant.to_owned(), Arc::downgrade(&share));
            share
        })
    }
}
