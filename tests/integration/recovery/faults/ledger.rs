//! Holds the ledger to what a shopper has counted itself.

use std::time::{Duration, Instant};

use crate::support::*;

/// A call that met a fault may or may not have run, and a session began and ended somewhere within a call. So each
/// figure has two bounds, which hold however slow the machine is.
#[derive(Clone, Default)]
pub struct Tally {
    answered_calls: u64,
    unsure_calls: u64,
    /// When each try at an open was sent, if no session came of it.
    unsure_opens: Vec<Instant>,
    /// When the latest session's open was sent, and when it was answered.
    opened: Option<(Instant, Instant)>,
    sessions: u64,
    least_time: Duration,
    most_time: Duration,
}

impl Tally {
    pub fn note_call(&mut self, reply: &Reply) {
        match reply.error() {
            Some("request_in_progress") => {}
            _ if reply.status < 500 => self.answered_calls += 1,
            _ => self.unsure_calls += 1,
        }
    }

    pub fn note_open(&mut self, sent: Instant, reply: &Reply) {
        if reply.status < 300 {
            (self.opened, self.sessions) = (Some((sent, Instant::now())), self.sessions + 1);
        } else {
            self.unsure_opens.push(sent);
        }
    }

    pub fn note_close(&mut self, sent: Instant) {
        let (open_sent, open_answered) = self.opened.take().unwrap();
        self.least_time += sent - open_answered;
        self.most_time += open_sent.elapsed();
    }

    pub async fn audit(&self, client: &Client) {
        let usage = client.get("/v1/usage?from=2000-01-01T00:00:00Z").await.ok();
        let count = |name: &str| usage["period"][name].as_u64().unwrap();
        let (calls, sessions, seconds) =
            (count("calls"), count("sessions"), usage["period"]["session_seconds"].as_f64().unwrap());
        let most_time = self.most_time + self.unsure_opens.iter().map(Instant::elapsed).sum::<Duration>();
        let (least, most) = (self.least_time.as_secs_f64(), most_time.as_secs_f64());
        println!(
            "{}'s ledger: {calls} calls ({} answered, {} unsure); {sessions} sessions ({}); {seconds} s ({least:.3} to {most:.3})",
            client.tenant, self.answered_calls, self.unsure_calls, self.sessions
        );
        assert!((self.answered_calls..=self.answered_calls + self.unsure_calls).contains(&calls));
        assert!((self.sessions..=self.sessions + self.unsure_opens.len() as u64).contains(&sessions));
        // Postgres goes by the wall clock, which may be adjusted.
        assert!((0.99 * least..=1.01 * most).contains(&seconds));
        assert!(count("network_bytes") > 0);
        assert_eq!(calls, calls_in_timelines(client).await, "the timelines tell which of the unsure calls ran");
    }
}

async fn calls_in_timelines(client: &Client) -> u64 {
    let mut calls = 0;
    for session in client.get("/v1/sessions?limit=1000").await.ok().list("sessions") {
        let path = format!("/v1/sessions/{}/timeline?limit=1000", session["session_id"].as_str().unwrap());
        let timeline = client.get(&path).await.ok();
        assert!(timeline["next_cursor"].is_null());
        calls += timeline.list("steps").iter().filter(|step| step["actor"] != "system").count() as u64;
    }
    calls
}
