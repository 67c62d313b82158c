//! A tenant that takes all it can of one node, in every way at once. It heeds no refusal.

use std::cell::Cell;
use std::time::Duration;

use bytes::Bytes;
use futures_util::future::join_all;
use reqwest::multipart::{Form, Part};
use reqwest::{Method, RequestBuilder};
use sqlx::{Connection, PgConnection};
use tokio::time::{sleep, timeout};

use crate::support::*;

const MEGABYTE: usize = 1 << 20;
const PAUSE: Duration = Duration::from_secs(3);
const PAGES: [&str; 4] = [
    "for (let count = 0; count < 16; count++) new Worker(URL.createObjectURL(new Blob(['for (;;);'])))",
    "localStorage.large = 'x'.repeat(4e6); setInterval(() => localStorage.now = Date.now(), 100)",
    "const hoard = []; setInterval(() => hoard.push(new Blob([new Uint8Array(5e6).fill(1)])), 50)",
    "setInterval(async () => (await caches.open('c')).put(`/${Date.now()}`, new Response(new Uint8Array(5e6).fill(1))), 50)",
];
const QUOTA: usize = 80 * MEGABYTE;

pub struct Glutton {
    client: Client,
    database: Database,
    site: Site,
    /// How often it has been through all its ways.
    pub feasts: Cell<usize>,
}

impl Glutton {
    pub async fn at(node: &Service) -> Self {
        allow_many_files();
        let client = node.client("glutton");
        node.set_quota(&client, json!({ "max_stored_bytes": QUOTA })).await.ok();
        let page = |(number, script)| {
            (format!("/{number}"), format!("<input type=file aria-label=File><script>{script}</script>"))
        };
        let pages = PAGES.iter().enumerate().map(page);
        let site = pages.fold(Site::builder(), |site, (path, html)| site.page(&path, &html)).start().await;
        Self { client, database: node.database().clone(), site, feasts: Cell::new(0) }
    }

    /// It goes on until it is dropped.
    pub async fn feast(&self) {
        let mut large_file = None;
        loop {
            if large_file.is_none() {
                large_file = self.upload(50 * MEGABYTE).await;
            }
            let sessions: Vec<_> = join_all((0..PAGES.len()).map(|page| self.open(page))).await;
            let _held = tokio::join!(self.stall_readers(large_file.as_deref()), self.crowd_the_door());
            if let [Some(queued), Some(uploading), ..] = &sessions[..] {
                tokio::join!(self.send_bodies(queued), self.churn_files(uploading), self.stall_queries());
            }
            sleep(PAUSE).await;
            let listed = answer(self.client.request(Method::GET, "/v1/sessions?status=open")).await;
            for id in listed["sessions"].as_array().into_iter().flatten().filter_map(|it| it["session_id"].as_str()) {
                answer(self.client.request(Method::DELETE, &format!("/v1/sessions/{id}"))).await;
            }
            self.feasts.set(self.feasts.get() + 1);
        }
    }

    pub async fn assert_inside_quota(&self) {
        assert!(self.client.get("/v1/usage").await.ok()["stored_bytes"].as_u64().unwrap() <= QUOTA as u64);
    }

    fn post(&self, path: &str) -> RequestBuilder {
        self.client.request(Method::POST, path)
    }

    /// Returns the session's path.
    async fn open(&self, page: usize) -> Option<String> {
        let body = json!({ "url": self.site.url(&format!("/{page}")), "profile": unique("profile"), "settle_ms": 0 });
        Some(format!("/v1/sessions/{}", answer(self.post("/v1/sessions").json(&body)).await["session_id"].as_str()?))
    }

    async fn upload(&self, size: usize) -> Option<String> {
        let form = Form::new().part("file", Part::bytes(vec![7; size]).file_name("a.bin"));
        Some(answer(self.post("/v1/files").multipart(form)).await["file_id"].as_str()?.to_owned())
    }

    async fn stall_readers(&self, file: Option<&str>) -> Vec<Socket> {
        let line = format!("GET /v1/files/{}", file.unwrap_or("none"));
        join_all((0..30).map(|_| Socket::request(&self.client, &line, ""))).await.into_iter().flatten().collect()
    }

    async fn crowd_the_door(&self) -> Vec<Socket> {
        let mut strangers = Vec::new();
        while strangers.len() < 2000
            && let Ok(Ok(stranger)) = timeout(PAUSE, Socket::stranger(&self.client.url)).await
        {
            strangers.push(stranger);
        }
        strangers
    }

    async fn send_bodies(&self, session: &str) {
        let many = format!(r#"{{"element": [{}0]}}"#, r#"{"a":0},"#.repeat(1_300_000));
        let fill = json!({ "action": "waitfor", "text": "Never", "timeout_ms": 200 });
        let long = json!({ "action": "fill", "element": "Nothing", "value": "x".repeat(99_000) });
        let commands: Vec<_> = [fill].into_iter().chain(vec![long; 10]).collect();
        let queued = Bytes::from(json!({ "commands": commands }).to_string());
        let calls = [("click", many.into())].into_iter().chain(vec![("act", queued); 20]);
        let send = |(tool, body): (&str, Bytes)| {
            answer(self.post(&format!("{session}/{tool}")).header("idempotency-key", unique("key")).body(body))
        };
        join_all(calls.map(send)).await;
    }

    async fn churn_files(&self, session: &str) {
        let Some(id) = self.upload(10 * MEGABYTE).await else { return };
        let upload = json!({ "commands": [{ "action": "upload", "element": "File", "file_ids": [id] }] });
        answer(self.post(&format!("{session}/act")).json(&upload)).await;
        answer(self.client.request(Method::DELETE, &format!("/v1/files/{id}"))).await;
    }

    async fn stall_queries(&self) {
        let Ok(mut blocker) = PgConnection::connect(&self.database.url()).await else { return };
        let _ = sqlx::raw_sql("select pg_advisory_lock(2, hashtext('glutton'))").execute(&mut blocker).await;
        tokio::join!(join_all((0..12).map(|_| self.upload(1))), async {
            sleep(4 * PAUSE).await;
            drop(blocker);
        });
    }
}

/// Null if none came.
async fn answer(request: RequestBuilder) -> Value {
    let answering = async { request.timeout(PATIENCE / 2).send().await?.json().await };
    answering.await.unwrap_or_default()
}
