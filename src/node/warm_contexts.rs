//! Blank contexts, made ahead of the sessions that will take them. None is handed out twice.

use std::{
    collections::{HashMap, VecDeque},
    sync::Arc,
};

use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use crate::{
    browser::{Pool, Process},
    context::{Context, TokenGate},
    contract::{Error, Result},
    net::Egress,
    page,
    session::{ContextSource, Placement},
};

struct Preparation {
    context: JoinHandle<Result<Arc<Context>>>,
    /// Cancelled once a caller waits for it, who would then wait for a rehearsal too.
    ahead_of_need: CancellationToken,
}

impl Preparation {
    async fn take(self) -> Result<Arc<Context>> {
        self.ahead_of_need.cancel();
        self.context.await.map_err(Error::internal)?
    }
}

struct Shelf {
    process: Arc<Process>,
    contexts: VecDeque<Preparation>,
    /// How many it should hold.
    size: usize,
}

impl Shelf {
    fn new(process: &Arc<Process>, size: usize) -> Self {
        Self { process: process.clone(), contexts: VecDeque::new(), size }
    }
}

pub struct WarmContexts {
    pool: Arc<Pool>,
    egress: Arc<Egress>,
    gate: Arc<TokenGate>,
    per_process: usize,
    shelves: Mutex<HashMap<u64, Shelf>>,
}

impl WarmContexts {
    pub fn new(pool: Arc<Pool>, egress: Arc<Egress>, gate: Arc<TokenGate>, per_process: usize) -> Self {
        Self { pool, egress, gate, per_process, shelves: Mutex::default() }
    }

    async fn take_from(&self, process: &Arc<Process>) -> Result<Arc<Context>> {
        let stocked = self.shelves.lock().get_mut(&process.id).and_then(|shelf| shelf.contexts.pop_front());
        // A blank page's process can die on the shelf.
        if let Some(preparation) = stocked
            && let Ok(context) = preparation.take().await
            && context.tabs.get(None).is_ok_and(|tab| tab.check_usable().is_ok())
        {
            return Ok(context);
        }
        self.prepare(process).take().await
    }

    fn refill(&self, process: &Arc<Process>) {
        let mut shelves = self.shelves.lock();
        let shelf = shelves.entry(process.id).or_insert_with(|| Shelf::new(process, self.per_process));
        while shelf.contexts.len() < shelf.size {
            shelf.contexts.push_back(self.prepare(process));
        }
    }

    /// For a process that takes no other session.
    fn stop_stocking(&self, process: &Arc<Process>) {
        self.shelves.lock().insert(process.id, Shelf::new(process, 0));
    }

    fn prepare(&self, process: &Arc<Process>) -> Preparation {
        let preparing = Context::prepare(process.clone(), self.egress.clone(), self.gate.clone());
        let ahead_of_need = CancellationToken::new();
        let need = ahead_of_need.clone();
        let context = tokio::spawn(async move {
            let context = preparing.await?;
            if !need.is_cancelled() {
                page::rehearse(&*context.tabs.get(None)?);
            }
            Ok(context)
        });
        Preparation { context, ahead_of_need }
    }

    /// Stocks the process that the next new tenant gets, and forgets the processes that have exited.
    pub async fn tend(&self) {
        self.gate.forget_old();
        if let Some(spare) = self.pool.spare().await {
            self.refill(&spare);
        }
        let mut shelves = self.shelves.lock();
        shelves.retain(|_, shelf| !shelf.process.channel.is_closed());
        metrics::gauge!("tabyard_warm_contexts")
            .set(shelves.values().map(|shelf| shelf.contexts.len()).sum::<usize>() as f64);
    }
}

impl ContextSource for WarmContexts {
    fn take<'a>(
        &'a self,
        tenant: &'a str,
        browser_id: Option<&'a str>,
        alone: bool,
    ) -> BoxFuture<'a, Result<Placement>> {
        Box::pin(async move {
            let mut is_last_try = false;
            loop {
                let (slot, process) = self.pool.slot(tenant, browser_id, alone).await?;
                match self.take_from(&process).await {
                    // The process died a moment before it was chosen.
                    Err(_) if process.channel.is_closed() && !is_last_try => is_last_try = true,
                    context => {
                        if alone {
                            self.stop_stocking(&process);
                        }
                        return Ok(Placement::new(context?, slot));
                    }
                }
            }
        })
    }

    fn replace(&self, taken: &Context) {
        self.refill(taken.process());
    }
}
