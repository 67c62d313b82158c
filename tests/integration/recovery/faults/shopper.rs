//! A client that places numbered orders whatever happens, and notes what it was told of each.

use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use super::ledger::Tally;
use crate::support::*;

const PACE: Duration = Duration::from_millis(20);
const WATCHING_PACE: Duration = Duration::from_secs(2);
const ORDERS_PER_SCREENSHOT: usize = 4;
const ORDERS_PER_SESSION: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Told {
    Done,
    NotDone,
    Unsure,
}

#[derive(Clone, Default)]
pub struct Notes {
    pub session_id: String,
    pub sessions: usize,
    pub orders: Vec<Told>,
    pub screenshots: Vec<String>,
    pub restores: usize,
    pub retries: usize,
    pub calls: usize,
    pub failures: usize,
    pub last_failure: String,
    /// The pictures that a dashboard got.
    pub looks: usize,
    /// Between two orders that were done. It is reported, and never asserted.
    pub longest_gap: Duration,
    pub tally: Tally,
}

pub struct Shopper {
    pub client: Client,
    pub notes: Mutex<Notes>,
}

impl Shopper {
    pub fn new(client: Client) -> Self {
        Self { client, notes: Mutex::default() }
    }

    pub fn done(&self) -> usize {
        self.notes.lock().orders.iter().filter(|told| **told == Told::Done).count()
    }

    /// The only login. Every later session has it from the profile.
    pub async fn log_in(&self, shop: &Site) {
        self.open(&shop.url(&format!("/login?user={}", self.client.tenant))).await;
        self.close().await;
        self.open(&shop.url("/")).await;
    }

    pub async fn shop(&self, shop: &Site, stop: &CancellationToken) {
        let mut last_done = Instant::now();
        for number in (0..).take_while(|_| !stop.is_cancelled()) {
            let told = self.order(number).await;
            self.notes.lock().orders.push(told);
            if told == Told::Done {
                let mut notes = self.notes.lock();
                (notes.longest_gap, last_done) = (notes.longest_gap.max(last_done.elapsed()), Instant::now());
            }
            if number % ORDERS_PER_SCREENSHOT == 0 {
                self.look().await;
            }
            if (number + 1) % ORDERS_PER_SESSION == 0 {
                self.close().await;
                self.open(&shop.url("/")).await;
            }
            tokio::time::sleep(PACE).await;
        }
        self.look().await;
        self.close().await;
    }

    /// Polls as the dashboard does, until it is dropped.
    pub async fn be_watched(&self) {
        loop {
            let seen =
                self.client.post(&self.path("/watch"), json!({ "include_snapshot": true, "timeout_ms": 3000 })).await;
            self.notes.lock().looks += usize::from(seen["image"].is_string());
            tokio::time::sleep(WATCHING_PACE).await;
        }
    }

    fn path(&self, rest: &str) -> String {
        format!("/v1/sessions/{}{rest}", self.notes.lock().session_id)
    }

    async fn open(&self, url: &str) {
        let body = json!({ "url": url, "profile": "shop", "viewport_width": 400, "viewport_height": 300 });
        let open = async || {
            let (sent, reply) = (Instant::now(), self.client.post("/v1/sessions", body.clone()).await);
            self.notes.lock().tally.note_open(sent, &reply);
            reply
        };
        let opened = self.insist(open).await;
        let mut notes = self.notes.lock();
        (notes.session_id, notes.sessions) = (opened.str("session_id").to_owned(), notes.sessions + 1);
    }

    async fn close(&self) {
        let sent = Instant::now();
        self.insist(async || self.client.delete(&self.path("")).await).await;
        self.notes.lock().tally.note_close(sent);
    }

    async fn look(&self) {
        let (path, body) = (self.path("/snapshot"), json!({ "include_screenshot": true }));
        let seen = self.insist(async || self.client.post(&path, body.clone()).await).await;
        let seen = seen.shows(&format!("Hello {}", self.client.tenant));
        self.notes.lock().screenshots.push(seen.str("screenshot_path").to_owned());
    }

    /// Repeats a call that does no harm twice.
    async fn insist(&self, call: impl AsyncFn() -> Reply) -> Reply {
        eventually("a call to succeed", async || Some(self.note(call().await)).filter(|reply| reply.status < 300)).await
    }

    /// Sends the same request again, under one key, for as long as the service has not said how it went.
    async fn order(&self, number: usize) -> Told {
        let (path, key) = (self.path("/act"), format!("{}-{number}", self.client.tenant));
        let fill = json!({ "action": "fill", "element": "Order", "value": key });
        let body = json!({ "commands": [fill, { "action": "click", "text": "Count" }] });
        let mut was_unanswered = false;
        let reply = eventually("an answer", async || {
            let reply = self.note(self.client.post_with_key(&path, &key, body.clone()).await);
            let is_answer = !reply.json.is_null() && reply.error() != Some("request_in_progress");
            was_unanswered |= !is_answer;
            self.notes.lock().retries += usize::from(!is_answer);
            is_answer.then_some(reply)
        });
        match reply.await {
            reply if reply["success"] == true && reply["settled"] == true => Told::Done,
            reply if reply["effect"] == "none" && !was_unanswered => Told::NotDone,
            _ => Told::Unsure,
        }
    }

    fn note(&self, reply: Reply) -> Reply {
        let is_expected = matches!(reply.error(), Some("session_restored" | "request_in_progress"));
        assert!(is_expected || matches!(reply.status, 200 | 201 | 502..=504), "{reply:?}");
        // An overloaded node may refuse a call, which is sent again.
        let is_refused = reply.error() == Some("at_capacity");
        assert!(!is_refused || reply["effect"] == "none", "{reply:?}");
        let mut notes = self.notes.lock();
        notes.restores += usize::from(reply.text().contains(r#""type":"restored""#));
        notes.calls += 1;
        notes.tally.note_call(&reply);
        // A busy machine can outlast the balancer's patience. The call is sent again, and that answer counts.
        let is_only_late = reply.status == 504 && reply.json.is_null() || reply.error() == Some("request_in_progress");
        if reply["success"] != true && !is_only_late && !is_refused {
            notes.failures += 1;
            notes.last_failure = format!("{reply:?}");
        }
        reply
    }
}

/// Returns once every shopper has placed an order that it began after now.
pub async fn progress(shoppers: &[Shopper]) {
    let before: Vec<_> = shoppers.iter().map(Shopper::done).collect();
    until("more orders", async || shoppers.iter().zip(&before).all(|(shopper, before)| shopper.done() > before + 1))
        .await;
}
