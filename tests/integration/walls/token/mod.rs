//! The internal token: where it goes, where it does not, and that no reply shows it.

mod errands;
mod navigations;
mod redaction;
mod requests;
mod scope;

use super::{browser_ids, target};
use crate::support::{Client, Seen, Service, Session, Site, json, unique, until};

const TOKEN: &str = "t0ken_of-the+local/service";
const HEADER: &str = "x-genesis-internal-token";

/// A service, its local service, and a foreign site.
struct Stage {
    service: Service,
    local: Site,
    foreign: Site,
    client: Client,
}

/// One browser's turn on a stage. Its requests go to `/hit/LABEL/…`.
struct Run<'a> {
    stage: &'a Stage,
    browser_id: String,
    label: String,
}

impl Stage {
    async fn start() -> Self {
        Self::with_token(TOKEN).await
    }

    async fn with_token(token: &str) -> Self {
        let (local, foreign) = (target::site().start().await, target::site().start().await);
        let service = Service::builder()
            .env("TABYARD_INTERNAL_ORIGIN", local.url(""))
            .env("TABYARD_INTERNAL_TOKEN", token)
            .env("TABYARD_WARM_CONTEXTS", "0")
            .env("TABYARD_LOG", "trace");
        let service = service.start().await;
        let client = service.client("acme").with_scopes(&["internal", "evaluate", "storage"]);
        Self { service, local, foreign, client }
    }

    /// A run for each installed browser: the headless shell and full Chromium report requests differently.
    async fn runs(&self) -> Vec<Run<'_>> {
        let run = |browser_id| Run { stage: self, browser_id, label: unique("run") };
        browser_ids(&self.client).await.into_iter().map(run).collect()
    }

    /// What must hold after any test.
    #[track_caller]
    fn finish(self) {
        for seen in self.foreign.requests() {
            assert!(!has_token(&seen), "the foreign site got the token at {}", seen.path);
        }
        assert!(!self.service.logs().contains("no page reported"), "a request waited for its starter in vain");
    }
}

impl Run<'_> {
    async fn open(&self, url: &str) -> Session {
        self.stage.client.open_with(json!({ "url": url, "browser_id": self.browser_id, "timeout_ms": 60_000 })).await
    }

    /// The same browser with a new label.
    fn again(&self) -> Self {
        Self { stage: self.stage, browser_id: self.browser_id.clone(), label: unique("run") }
    }

    fn path(&self, kind: &str) -> String {
        format!("/hit/{}/{kind}", self.label)
    }

    fn local_url(&self, kind: &str) -> String {
        self.stage.local.url(&self.path(kind))
    }

    /// Whether each request of this kind to the local service had the token, once there are `count` of them.
    async fn history(&self, kind: &str, count: usize) -> Vec<bool> {
        let (local, path) = (&self.stage.local, self.path(kind));
        until(&format!("{kind} in {}", self.browser_id), async || local.requests_to(&path).len() >= count).await;
        local.requests_to(&path).iter().map(has_token).collect()
    }

    /// Asserts that all of these kinds reach the local service, each with the token or each without.
    async fn expect(&self, earned: bool, kinds: impl IntoIterator<Item = &str>) {
        let mut wrong = Vec::new();
        for kind in kinds {
            if self.history(kind, 1).await.contains(&!earned) {
                wrong.push(kind);
            }
        }
        assert!(wrong.is_empty(), "in {}, token expected: {earned}, but not so for {wrong:?}", self.browser_id);
    }
}

/// Also asserts that the tenant comes with it, and that neither header ever has another value.
#[track_caller]
fn has_token(seen: &Seen) -> bool {
    let values = |name| seen.headers.get_all(name).iter().map(|value| value.to_str().unwrap()).collect::<Vec<_>>();
    match (values(HEADER).as_slice(), values("x-tabyard-tenant").as_slice()) {
        ([TOKEN], ["acme"]) => true,
        ([], []) => false,
        other => panic!("{} came with {other:?}", seen.path),
    }
}
