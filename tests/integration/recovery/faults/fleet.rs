//! Three nodes and their Postgres, with a link that can go silent in front of each and behind each.

use futures_util::future::join_all;
use nix::sys::signal::Signal;

use super::shopper::{Shopper, progress};
use crate::recovery::processes::{descendants, gone, kill_browsers, status_field};
use crate::recovery::{lean_node, owner};
use crate::support::*;

pub struct Fleet {
    pub database: Database,
    pub nodes: Vec<Service>,
    postgres: Postgres,
    links: Vec<Links>,
    peak_megabytes: u64,
}

struct Links {
    from_nodes: Relay,
    to_postgres: Relay,
}

impl Fleet {
    pub async fn start() -> Self {
        let postgres = Postgres::create().await;
        let database = postgres.database().await;
        let start = async |()| {
            let port = free_port();
            let links = Links { from_nodes: Relay::to(port).await, to_postgres: Relay::to(database.port).await };
            let node = (lean_node(&database).env("TABYARD_LISTEN", format!("127.0.0.1:{port}")))
                .env("TABYARD_ADVERTISE_URL", links.from_nodes.url())
                .env("DATABASE_URL", database.url_through(links.to_postgres.port))
                .without("TABYARD_MAX_QUEUE_DELAY")
                .env("TABYARD_PAGE_MEMORY_MB", "400");
            (node.start().await, links)
        };
        let (nodes, links) = join_all([(); 3].map(start)).await.into_iter().unzip();
        Self { database, nodes, postgres, links, peak_megabytes: 0 }
    }

    /// The most memory that any node's own process has had. Only Linux tells.
    pub fn peak_megabytes(&mut self) -> u64 {
        let peaks = self.nodes.iter().filter_map(|node| status_field(node.pid(), "VmHWM")?.parse::<u64>().ok());
        self.peak_megabytes = peaks.map(|kilobytes| kilobytes >> 10).fold(self.peak_megabytes, u64::max);
        self.peak_megabytes
    }

    /// Each fault but the last two hits the node that has one shopper's session.
    pub async fn suffer_round(&mut self, round: usize, shoppers: &[Shopper]) {
        let victim = |fault: usize| &shoppers[(round + fault) % shoppers.len()];
        let at = self.node_of(victim(0)).await;
        kill_browsers(&self.nodes[at]).await;
        progress(shoppers).await;

        let at = self.node_of(victim(1)).await;
        let orphans = descendants(&self.nodes[at]);
        self.peak_megabytes();
        self.nodes[at].kill().await;
        gone(&orphans).await;
        if round % 2 == 1 {
            progress(shoppers).await;
        }
        self.nodes[at].start_again().await;
        progress(shoppers).await;

        let at = self.node_of(victim(2)).await;
        self.nodes[at].signal(Signal::SIGSTOP);
        self.moved_from(at, victim(2)).await;
        self.nodes[at].signal(Signal::SIGCONT);
        progress(shoppers).await;

        let at = self.node_of(victim(0)).await;
        self.links[at].to_postgres.set_silent(true);
        self.moved_from(at, victim(0)).await;
        self.links[at].to_postgres.set_silent(false);
        progress(shoppers).await;

        let (at, failures) = (self.node_of(victim(1)).await, victim(1).notes.lock().failures);
        self.links[at].from_nodes.set_silent(true);
        let is_noticed = async || victim(1).notes.lock().failures > failures || self.node_of(victim(1)).await != at;
        until("the silence to be noticed", is_noticed).await;
        self.links[at].from_nodes.set_silent(false);
        progress(shoppers).await;

        for at in 0..self.nodes.len() {
            self.peak_megabytes();
            assert!(self.nodes[at].stop().await.success());
            self.nodes[at].start_again().await;
            progress(shoppers).await;
        }

        self.postgres.stop(if round.is_multiple_of(2) { "immediate" } else { "fast" }).await;
        self.postgres.start().await;
        progress(shoppers).await;
    }

    async fn moved_from(&self, at: usize, shopper: &Shopper) {
        until("the session to move", async || self.node_of(shopper).await != at).await;
    }

    pub async fn node_of(&self, shopper: &Shopper) -> usize {
        eventually("an owner", async || {
            let session_id = shopper.notes.lock().session_id.clone();
            let url = owner(&self.database, &session_id).await;
            self.links.iter().position(|links| links.from_nodes.url() == url.trim_end_matches('/'))
        })
        .await
    }
}
