use std::sync::Arc;

use axum::{Router, routing::get};
use parking_lot::Mutex;

use crate::support::*;

const UNAWARE: &str = r#"[false,"visible",true,[]]"#;

/// `resting.html`, which keeps reporting to its site and takes orders from it.
struct ReportingPage {
    site: Site,
    order: Arc<Mutex<&'static str>>,
    session: Session,
}

impl ReportingPage {
    async fn open(mut options: Value) -> Self {
        let order = Arc::new(Mutex::new(""));
        let next = order.clone();
        let routes = Router::new().route("/report", get(async move || std::mem::take(&mut *next.lock())));
        let site = Site::builder().routes(routes).start().await;
        options["url"] = site.url("/resting.html").into();
        Self { session: common_client().await.open_with(options).await, site, order }
    }

    /// The frames drawn so far and what the page knows, from a report that begins after now.
    async fn report(&self, path: &str) -> (u64, String) {
        let known = self.site.requests_to(path).len();
        let seen = eventually("a report", async || self.site.requests_to(path).get(known + 1).cloned()).await;
        let (frames, state) = seen.query.split_once(';').unwrap();
        (frames.parse().unwrap(), percent_encoding::percent_decode_str(state).decode_utf8_lossy().into_owned())
    }

    /// Returns once several reports in a row have had no frame between them.
    async fn wait_until_undrawn(&self, path: &str) {
        let mut counts = Vec::new();
        until("the frames to stop", async || {
            counts.push(self.report(path).await.0);
            counts.last_chunk::<5>().is_some_and(|last| last[0] == last[4])
        })
        .await;
    }

    async fn order(&self, order: &'static str) {
        *self.order.lock() = order;
        until("the order to be taken", async || self.order.lock().is_empty()).await;
    }

    async fn rest(&self) {
        self.session.wait_until("resting").await;
        self.wait_until_undrawn("/report").await;
    }
}

#[tokio::test]
async fn a_resting_page_is_not_drawn_and_cannot_tell_in_any_browser() {
    let listed = common_client().await.get("/v1/browsers").await.ok();
    for browser in listed.list("browsers") {
        let page = ReportingPage::open(json!({ "browser_id": browser["browser_id"] })).await;
        let commands = json!([
            { "action": "click", "text": "Name" }, { "action": "type", "value": "Ad" },
            { "action": "hover", "text": "Account" },
        ]);
        page.session.call("act", json!({ "commands": commands })).await.ok().shows("Sign out");
        page.order("forget").await;
        for _ in 0..2 {
            page.rest().await;
            let (frames, state) = page.report("/report").await;
            assert_eq!(state, UNAWARE, "{browser}");
            page.session.snapshot().await.shows("Sign out");
            let (later_frames, state) = page.report("/report").await;
            assert!(later_frames > frames && state == UNAWARE, "{browser}: {state}");
        }
        let left = page.session.click("Elsewhere").await;
        assert_eq!(left.snapshot().matches("change,blur,focusout").count(), 1, "{browser}: {left:?}");
    }
}

#[tokio::test]
async fn what_waited_for_frames_has_run_before_the_next_read() {
    let page = ReportingPage::open(json!({})).await;
    page.rest().await;
    page.order("toast").await;
    page.site.wait_for("/toasted").await;
    page.order("animate").await;
    page.report("/report").await;
    assert_eq!(page.session.snapshot().await.shows("Step 12.").event("notice")["text"], "Order shipped");
}

#[tokio::test]
async fn a_page_that_leaves_at_rest_is_told_and_its_successor_and_popups_rest_too() {
    let page = ReportingPage::open(json!({})).await;
    page.rest().await;
    page.order("popup").await;
    page.wait_until_undrawn("/reportpopup").await;
    page.order("leave").await;
    assert_eq!(page.site.wait_for("/left").await.query, "hidden");
    page.wait_until_undrawn("/reportnext").await;
    assert_eq!(page.report("/reportnext").await.1, UNAWARE);
    page.session.snapshot().await.lacks("Heard");
    assert_eq!(page.report("/reportnext").await.1, UNAWARE);
}

#[tokio::test]
async fn a_watcher_wakes_a_session_and_zero_never_rests() {
    let (resting, restless) =
        (ReportingPage::open(json!({})).await, ReportingPage::open(json!({ "rest_after_ms": 0 })).await);
    resting.rest().await;
    let frames = resting.report("/report").await.0;
    assert!(resting.session.call("watch", json!({})).await.ok()["image"].is_string());
    assert!(resting.report("/report").await.0 > frames);
    resting.rest().await;

    let frames = restless.report("/report").await.0;
    until("a further frame", async || restless.report("/report").await.0 > frames).await;
    assert_eq!(restless.session.activity().await, "active");
    restless.session.close().await;
    assert_eq!(restless.session.activity().await, Value::Null);
}

#[tokio::test]
async fn a_resting_pages_animations_finish() {
    let page = "<p id=box>Box</p><script>(function loop() { requestAnimationFrame(loop) })(); setTimeout(async () => {
        await box.animate({ opacity: 0.5 }, 300).finished;
        box.ontransitionend = () => fetch('/sent');
        Object.assign(box.style, { transition: 'color 200ms', color: 'red' });
    }, 1000)</script>";
    let site = Site::with_pages(&[("/", page), ("/sent", "")]).await;
    let session = common_client().await.open_with(json!({ "url": site.url("/"), "settle_ms": 0 })).await;
    session.wait_until("resting").await;
    site.wait_for("/sent").await;
}
