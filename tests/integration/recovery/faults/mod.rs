//! Three nodes behind nginx, and one fault after another while clients click. One round runs by default;
//! `FAULT_TEST_SECONDS` keeps rounds coming for that long.

mod nginx;
mod shopper;

use std::collections::HashMap;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use nix::sys::signal::Signal;
use tokio_util::sync::CancellationToken;

use self::nginx::Nginx;
use self::shopper::{Shopper, Told};
use super::processes::{assert_nothing_left, descendants, gone, kill_browsers};
use super::shop::shop;
use super::{lean_node, owner};
use crate::support::*;

const SHOPPERS: [&str; 3] = ["ann", "bob", "cy"];

struct Fleet {
    postgres: Postgres,
    database: Database,
    nodes: Vec<Service>,
}

#[tokio::test]
async fn no_click_is_repeated_and_nothing_is_lost() {
    let length = std::env::var("FAULT_TEST_SECONDS").map_or(0, |seconds| seconds.parse().unwrap());
    let (shop, mut fleet) = tokio::join!(shop(), Fleet::start());
    let nginx = Nginx::before(&fleet.nodes).await;
    let shoppers = SHOPPERS.map(|name| Shopper::new(fleet.nodes[0].client(name).at(&nginx.url)));
    join_all(shoppers.iter().map(|shopper| shopper.log_in(&shop))).await;

    let (started, stop, mut rounds) = (Instant::now(), CancellationToken::new(), 0);
    let wreck = async {
        while rounds == 0 || started.elapsed() < Duration::from_secs(length) {
            fleet.suffer_round(rounds, &shoppers).await;
            rounds += 1;
        }
        stop.cancel();
    };
    tokio::join!(wreck, join_all(shoppers.iter().map(|shopper| shopper.shop(&shop, &stop))));

    println!("{rounds} rounds in {} s", started.elapsed().as_secs());
    for shopper in &shoppers {
        audit(shopper, &shop).await;
    }
    for node in &mut fleet.nodes {
        assert!(node.stop().await.success());
        assert_nothing_left(node).await;
    }
}

impl Fleet {
    async fn start() -> Self {
        let postgres = Postgres::create().await;
        let database = postgres.database().await;
        let start = |()| lean_node(&database).env("TABYARD_LISTEN", format!("127.0.0.1:{}", free_port())).start();
        let nodes = join_all([(); 3].map(start)).await;
        Self { postgres, database, nodes }
    }

    /// Each fault but the last two hits the node that has one shopper's session.
    async fn suffer_round(&mut self, round: usize, shoppers: &[Shopper]) {
        let victim = |fault: usize| &shoppers[(round + fault) % shoppers.len()];
        progress(shoppers).await;
        let at = self.node_of(victim(0)).await;
        kill_browsers(&self.nodes[at]).await;
        progress(shoppers).await;

        let at = self.node_of(victim(1)).await;
        let orphans = descendants(&self.nodes[at]);
        self.nodes[at].kill().await;
        gone(&orphans).await;
        if round % 2 == 1 {
            progress(shoppers).await;
        }
        self.nodes[at].start_again().await;
        progress(shoppers).await;

        let at = self.node_of(victim(2)).await;
        self.nodes[at].signal(Signal::SIGSTOP);
        until("the session to move", async || self.node_of(victim(2)).await != at).await;
        self.nodes[at].signal(Signal::SIGCONT);
        progress(shoppers).await;

        for node in &mut self.nodes {
            assert!(node.stop().await.success());
            node.start_again().await;
            progress(shoppers).await;
        }

        self.postgres.stop(if round.is_multiple_of(2) { "immediate" } else { "fast" }).await;
        self.postgres.start().await;
        progress(shoppers).await;
    }

    async fn node_of(&self, shopper: &Shopper) -> usize {
        eventually("an owner", async || {
            let session_id = shopper.notes.lock().session_id.clone();
            let url = owner(&self.database, &session_id).await;
            self.nodes.iter().position(|node| node.url == url)
        })
        .await
    }
}

/// Returns once every shopper has placed an order that it began after now.
async fn progress(shoppers: &[Shopper]) {
    let before: Vec<_> = shoppers.iter().map(Shopper::done).collect();
    until("more orders", async || shoppers.iter().zip(&before).all(|(shopper, before)| shopper.done() > before + 1))
        .await;
}

async fn audit(shopper: &Shopper, shop: &Site) {
    let (name, notes) = (&shopper.client.tenant, shopper.notes.lock().clone());
    let mut clicks: HashMap<usize, usize> = HashMap::new();
    for seen in shop.requests_to("/count") {
        assert!(!seen.query.is_empty(), "a click landed on a page that its order was not typed into");
        if let Some(number) = seen.query.strip_prefix(&format!("{name}-")) {
            assert_eq!(seen.header("cookie"), Some(format!("user={name}").as_str()));
            *clicks.entry(number.parse().unwrap()).or_default() += 1;
        }
    }
    for (number, told) in notes.orders.iter().enumerate() {
        let count = clicks.get(&number).copied().unwrap_or_default();
        let is_true = matches!((told, count), (Told::Done, 1) | (Told::NotDone, 0) | (Told::Unsure, 0 | 1));
        assert!(is_true, "{name}'s order {number} was {told:?}, and was clicked {count} times");
    }
    for path in &notes.screenshots {
        assert!(shopper.client.get(path).await.ok().body.starts_with(b"\x89PNG"));
    }
    let [done, not_done, unsure] =
        [Told::Done, Told::NotDone, Told::Unsure].map(|kind| notes.orders.iter().filter(|told| **told == kind).count());
    println!(
        "{name}: {done} done, {not_done} refused, {unsure} unsure; {} clicks arrived; {} retries, {} restores, \
         {} sessions, {} screenshots; at most {:.1?} between two orders",
        clicks.len(),
        notes.retries,
        notes.restores,
        notes.sessions,
        notes.screenshots.len(),
        notes.longest_gap
    );
    assert!(notes.restores > 0);
}
