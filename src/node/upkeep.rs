//! What a node does by itself: renew its lease, keep browsers warm and in bounds, send webhooks, and clean up.

use std::{sync::Arc, time::Duration};

use tokio::time::MissedTickBehavior;

use super::{
    core::Node,
    feed_waits,
    key_change::finish_key_change,
    lease,
    old_steps::judge_old_steps,
    renewal::{hold_lease, renew_lease},
    webhooks::keep_delivering,
};
use crate::contract::{Code, Result};

const TICK: Duration = Duration::from_secs(1);
const CLEAN_UP_PERIOD: Duration = Duration::from_secs(5);

/// Takes the lease and starts the upkeep. With `is_alone`, no other node can be using the database.
pub async fn start(node: &Arc<Node>, is_alone: bool) -> Result<()> {
    // Whoever had our address before us is gone, and need not be waited for.
    node.store().maintenance().release_predecessors(Some(node.lease.url.as_str()).filter(|_| !is_alone)).await?;
    renew_lease(node, true).await?;
    every(node, lease::RENEWAL_PERIOD, |node| async move { drop(renew_lease(&node, true).await) });
    every(node, TICK, |node| async move { report_gauges(&node) });
    every(node, TICK, |node| async move {
        node.pool.tend();
        node.warm_contexts.tend().await;
    });
    every(node, CLEAN_UP_PERIOD, |node| async move { clean_up(&node).await });
    every(node, TICK, |node| async move { node.store().maintenance().trim_histories().await });
    tokio::spawn(node.stopping.clone().run_until_cancelled_owned(finish_key_change(node.store().clone())));
    tokio::spawn(node.stopping.clone().run_until_cancelled_owned(judge_old_steps(node.store().clone())));
    every(node, feed_waits::LOOK_PERIOD, |node| async move { node.feed_waits.look(node.store()).await });
    tokio::spawn(node.stopping.clone().run_until_cancelled_owned(keep_delivering(node.clone())));
    let pool = node.pool.clone();
    tokio::spawn(node.stopping.clone().run_until_cancelled_owned(async move { pool.keep_in_bounds().await }));
    Ok(())
}

/// Fails unless the node reaches the database and has a browser. Returns whether it is overloaded. That fails too, but
/// only while another node has room, so that a balancer is never left with none.
pub async fn check_ready(node: &Arc<Node>) -> Result<bool> {
    let has_relief = node.store().maintenance().has_other_node_with_room(node.id()).await?;
    hold_lease(node).await?;
    node.pool.check().await?;
    match node.host.load.is_overloaded() {
        true if has_relief => {
            Err(Code::AtCapacity.because("This node is overloaded, and another has room.").retry_after(2))
        }
        is_overloaded => Ok(is_overloaded),
    }
}

fn every<F: Future<Output = ()> + Send>(
    node: &Arc<Node>,
    period: Duration,
    work: impl Fn(Arc<Node>) -> F + Send + 'static,
) {
    let node = node.clone();
    tokio::spawn(async move {
        let mut ticks = tokio::time::interval(period);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        // Work is never cut short, since a browser that is half started would have no one to end it.
        while node.stopping.run_until_cancelled(ticks.tick()).await.is_some() {
            work(node.clone()).await;
        }
    });
}

fn report_gauges(node: &Node) {
    metrics::gauge!("tabyard_sessions_open").set(node.sessions.all().len() as f64);
    metrics::gauge!("tabyard_sessions_free").set(node.sessions.room() as f64);
    let (running, waiting) = node.host.load.calls();
    metrics::gauge!("tabyard_calls_running").set(running as f64);
    metrics::gauge!("tabyard_calls_waiting").set(waiting as f64);
    metrics::gauge!("tabyard_lease_held").set(u8::from(node.lease.holds()));
}

async fn clean_up(node: &Node) {
    const MAX_BATCHES: usize = 50;
    let store = node.store().maintenance();
    if node.lease.may_judge_others() {
        let _ = store.expire_orphans().await;
    }
    for _ in 0..MAX_BATCHES {
        if !store.delete_expired().await {
            break;
        }
    }
}
