//! Navigations, whose frame need not be the one that asked.

use super::{Run, Stage};
use crate::support::{Session, json};
use crate::walls::target::{page, page_with_header, redirect};

const NO_REFERRER: &str = "Referrer-Policy: no-referrer";

async fn go(session: &Session, url: &str) {
    session.call("navigate", json!({ "url": url })).await.ok();
}

async fn step(session: &Session, history: &str) {
    session.call("navigate", json!({ "history": history })).await.ok();
}

async fn follow(session: &Session, link: &str) {
    let seen = session.snapshot().await;
    let body = json!({ "element": seen.id_of(link), "document_id": seen["document_id"], "expected_url": seen["url"] });
    session.call("follow_link", body).await.ok();
}

/// Loads the current page three more times: by a reload, by a step forward, and by the page's own reload.
async fn repeat(run: &Run<'_>, session: &Session, kind: &str) -> Vec<bool> {
    for history in ["reload", "back", "forward"] {
        step(session, history).await;
    }
    session.evaluate("void setTimeout(() => location.reload())").await;
    run.history(kind, 4).await
}

#[tokio::test]
async fn a_follow_a_reload_and_a_history_step_count_as_their_first_starter() {
    let stage = Stage::start().await;
    for run in stage.runs().await {
        let session = run.open(&stage.foreign.url(&page("Start"))).await;
        go(&session, &run.path("ordered")).await;
        assert_eq!(repeat(&run, &session, "ordered").await, [true; 4]);

        let cases = [
            ("local", &stage.local, "X-Plain: 1", true),
            ("local-anonymous", &stage.local, NO_REFERRER, true),
            ("foreign", &stage.foreign, "X-Plain: 1", false),
            ("foreign-anonymous", &stage.foreign, NO_REFERRER, false),
        ];
        for (kind, site, header, earned) in cases {
            go(&session, &site.url(&page_with_header(header, &format!("<a href={}>On</a>", run.local_url(kind)))))
                .await;
            follow(&session, "On").await;
            assert_eq!(repeat(&run, &session, kind).await, [earned; 4], "{kind} in {}", run.browser_id);
        }

        go(&session, &stage.foreign.url(&redirect(&run.local_url("redirected")))).await;
        assert_eq!(repeat(&run, &session, "redirected").await, [false; 4]);
        // The caller may then vouch for the same URL.
        go(&session, &run.path("redirected")).await;
        assert!(run.history("redirected", 5).await[4]);

        session.call("open_tab", json!({ "url": format!("{}?q=a b|é#part", run.path("tab")) })).await.ok();
        run.expect(true, ["tab"]).await;
        session.close().await;
    }
    stage.finish();
}

#[tokio::test]
async fn a_foreign_page_cannot_steer_a_local_window_to_the_token() {
    let stage = Stage::start().await;
    for run in stage.runs().await {
        let session = run.open(&page("Start")).await;
        let anonymous = |html: &str| page_with_header(NO_REFERRER, html);
        let framed = |url: String| anonymous(&format!("<iframe src='{url}'></iframe>"));
        let link = |kind| format!("<a target=_top rel=noreferrer href={}>Go</a>", run.local_url(kind));
        let form = format!("<form target=_top method=post action={}><button>Go</button>", run.local_url("top-form"));
        let opener = format!("<a target=first href={}>Go</a>", run.local_url("opener"));
        let cases = [
            ("top-same-site", framed(stage.foreign.url(&page(&link("top-same-site"))))),
            ("top-cross-site", framed(stage.foreign.cross_site_url(&page(&link("top-cross-site"))))),
            ("top-form", framed(stage.foreign.cross_site_url(&anonymous(&form)))),
            (
                "scriptless",
                stage.foreign.url(&page_with_header("Content-Security-Policy: sandbox", &link("scriptless"))),
            ),
            ("sandboxed", page_with_header("Content-Security-Policy: sandbox", &link("sandboxed"))),
        ];
        for (kind, url) in cases {
            go(&session, &url).await;
            session.click("Go").await;
            run.expect(false, [kind]).await;
        }

        go(
            &session,
            &stage.foreign.url(&anonymous(&format!("<script>location = '{}'</script>", run.local_url("script")))),
        )
        .await;
        go(
            &session,
            &stage.foreign.url(&page_with_header(&format!("Refresh: 0;url={}", run.local_url("refresh")), "")),
        )
        .await;
        run.expect(false, ["script", "refresh"]).await;

        let popup = stage.foreign.url(&anonymous(&opener));
        go(&session, &page(&format!("<button onclick=\"window.name = 'first'; window.open('{popup}')\">Pop</button>")))
            .await;
        session.click("Pop").await;
        session.click("Go").await;
        run.expect(false, ["opener"]).await;
        session.close().await;
    }
    stage.finish();
}

#[tokio::test]
async fn a_restore_counts_as_the_first_starter_too() {
    let mut stage = Stage::start().await;
    let (ordered, lured) = ("/hit/restore/ordered", "/hit/restore/lured");
    let session =
        stage.client.open(&stage.foreign.url(&page(&format!("<a href={}>On</a>", stage.local.url(lured))))).await;
    session.click("On").await;
    session.call("open_tab", json!({ "url": ordered })).await.ok();
    stage.service.stop().await;
    stage.service.start_again().await;
    stage.client.at(&stage.service.url).call(&session.id, "snapshot", json!({})).await.ok().event("restored");
    let tokens = |path| stage.local.requests_to(path).iter().map(super::has_token).collect::<Vec<_>>();
    assert_eq!((tokens(ordered), tokens(lured)), (vec![true; 2], vec![false; 2]));
    stage.finish();
}
