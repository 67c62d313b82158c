//! Blank contexts, made ahead of the sessions that will take them. None is handed out twice.

use std::{
    collections::{HashMap, VecDeque},
    sync::Arc,
};

use parking_lot::Mutex;
use tokio::task::JoinHandle;

use super::{TokenGate, browsing::Browsing};
use crate::{
    browser::Process,
    contract::{Error, Result},
    net::Egress,
};

type Preparation = JoinHandle<Result<Arc<Browsing>>>;
type Shelf = (Arc<Process>, VecDeque<Preparation>);

pub struct Stock {
    egress: Arc<Egress>,
    gate: Arc<TokenGate>,
    per_process: usize,
    shelves: Mutex<HashMap<u64, Shelf>>,
}

impl Stock {
    pub fn new(egress: Arc<Egress>, gate: Arc<TokenGate>, per_process: usize) -> Self {
        Self { egress, gate, per_process, shelves: Mutex::default() }
    }

    pub async fn take(&self, process: &Arc<Process>) -> Result<Arc<Browsing>> {
        let stocked = self.shelves.lock().get_mut(&process.id).and_then(|(_, shelf)| shelf.pop_front());
        // A blank page's process can die on the shelf.
        if let Some(preparation) = stocked
            && let Ok(Ok(browsing)) = preparation.await
            && browsing.tab(None).is_ok_and(|tab| tab.check_usable().is_ok())
        {
            return Ok(browsing);
        }
        self.prepare(process).await.map_err(Error::internal)?
    }

    pub fn refill(&self, process: &Arc<Process>) {
        let mut shelves = self.shelves.lock();
        let (_, shelf) = shelves.entry(process.id).or_insert_with(|| (process.clone(), VecDeque::new()));
        while shelf.len() < self.per_process {
            shelf.push_back(self.prepare(process));
        }
    }

    fn prepare(&self, process: &Arc<Process>) -> Preparation {
        tokio::spawn(Browsing::prepare(process.clone(), self.egress.clone(), self.gate.clone()))
    }

    /// Drops the contexts of processes that have exited, and returns how many are left.
    pub fn tidy(&self) -> usize {
        let mut shelves = self.shelves.lock();
        shelves.retain(|_, (process, _)| !process.channel.is_closed());
        shelves.values().map(|(_, shelf)| shelf.len()).sum()
    }
}
