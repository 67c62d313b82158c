//! Every kind of request, from every kind of starter.

use super::Stage;
use crate::support::json;
use crate::walls::target::{
    FRAMES, OPAQUE, SUBRESOURCES, WINDOWS, WORKERS, aim, kinds, page, page_with_header, redirect,
};

const ALL: [(&str, &str); 4] = [SUBRESOURCES, FRAMES, WORKERS, WINDOWS];
const NO_REFERRER: &str = "Referrer-Policy: no-referrer";

#[tokio::test]
async fn whatever_a_local_page_or_worker_sends_to_its_origin_has_the_token() {
    let stage = Stage::start().await;
    for run in stage.runs().await {
        let session = run.open(&aim(&ALL, &stage.local.url(""), &run.label)).await;
        run.expect(true, kinds(&ALL)).await;
        session.close().await;

        // The other name of the origin, which takes preflights.
        let run = run.again();
        let session = run.open(&aim(&[SUBRESOURCES], &stage.local.cross_site_url(""), &run.label)).await;
        run.expect(true, kinds(&[SUBRESOURCES])).await;

        for (run, header) in [(run.again(), "X-Plain: 1"), (run.again(), NO_REFERRER)] {
            // The browser asks for the first three before the document has reported its origin.
            let html = format!(
                "<link rel=stylesheet href={}><script src={}></script><img src={}>
                 <a download href={}>Save</a> <a download href={}>Moved</a> <a href={} ping={}>Next</a>",
                run.path("parsed-style"),
                run.path("parsed-script"),
                run.path("parsed-image"),
                run.path("download"),
                redirect(&run.path("moved-download")),
                run.path("link"),
                run.path("ping"),
            );
            session.call("navigate", json!({ "url": page_with_header(header, &html) })).await.ok();
            for link in ["Save", "Moved", "Next"] {
                session.click(link).await;
            }
            run.expect(true, "parsed-style parsed-script parsed-image download moved-download link ping".split(' '))
                .await;
        }

        let html = format!(
            "<script>onpagehide = () => navigator.sendBeacon('{}')</script>
             <button onclick=\"fetch('{}', {{referrerPolicy: 'no-referrer'}});
               for (const end = Date.now() + 2200; Date.now() < end;);\">Work</button>",
            run.path("farewell"),
            run.path("before-long-script"),
        );
        session.call("navigate", json!({ "url": page(&html) })).await.ok();
        session.call("click", json!({ "element": "Work", "timeout_ms": 30_000 })).await.ok();
        session.call("navigate", json!({ "url": stage.foreign.cross_site_url(&page("Away")) })).await.ok();
        run.expect(true, ["before-long-script", "farewell"]).await;
        session.close().await;
    }
    for seen in stage.local.requests() {
        assert!(super::has_token(&seen), "{} came without the token", seen.path);
    }
    stage.finish();
}

#[tokio::test]
async fn nothing_that_a_foreign_page_frame_or_worker_sends_has_the_token() {
    let stage = Stage::start().await;
    let local = stage.local.url("");
    for run in stage.runs().await {
        // Another port of the same host shares a process with the local pages, and another host does not.
        let same_site = run.open(&stage.foreign.url(&aim(&ALL, &local, &run.label))).await;
        run.expect(false, kinds(&ALL)).await;
        same_site.close().await;

        let run = run.again();
        let frame = stage.foreign.cross_site_url(&aim(&ALL, &local, &run.label));
        let session = run.open(&page(&format!("<iframe src='{frame}'></iframe>"))).await;
        run.expect(false, kinds(&ALL)).await;
        session.close().await;

        let session = run.open(&aim(&[OPAQUE], &local, &run.label)).await;
        run.expect(false, kinds(&[OPAQUE])).await;

        let html = format!("<img src={}>", run.path("sandboxed-page"));
        session
            .call("navigate", json!({ "url": page_with_header("Content-Security-Policy: sandbox", &html) }))
            .await
            .ok();
        run.expect(false, ["sandboxed-page"]).await;

        // The image's referrer is the local style sheet.
        let html = format!("<link rel=stylesheet href='{local}/borrowed.css'><p>Text");
        session.call("navigate", json!({ "url": stage.foreign.url(&page(&html)) })).await.ok();
        assert!(!super::has_token(&stage.local.wait_for("/hit/borrowed/image").await));

        let html = format!("<a href='{}'>Save</a>", run.local_url("alt-download"));
        session.call("navigate", json!({ "url": stage.foreign.url(&page_with_header(NO_REFERRER, &html)) })).await.ok();
        let alt_click = json!({ "action": "click", "element": "Save", "modifiers": ["Alt"] });
        session.call("act", json!({ "commands": [alt_click] })).await.ok();
        run.expect(false, ["alt-download"]).await;
        session.close().await;
    }
    stage.finish();
}

#[tokio::test]
async fn the_token_follows_redirects_only_while_they_stay_local() {
    let stage = Stage::start().await;
    for run in stage.runs().await {
        let via_foreign = |kind| stage.foreign.url(&redirect(&run.local_url(kind)));
        let out_and_back = |kind| redirect(&via_foreign(kind));
        let session = run.open(&redirect(&redirect(&run.path("opened")))).await;
        for url in [via_foreign("inward"), out_and_back("back"), redirect(&stage.foreign.url(&run.path("outward")))] {
            session.call("navigate", json!({ "url": url })).await.ok();
        }
        let other_name = redirect(&stage.local.cross_site_url(&run.path("other-name")));
        let late = stage.foreign.url(&redirect(&stage.local.url(&redirect(&run.path("two-hops-later")))));
        let html = format!(
            "<img src={}><img src={other_name}><img src={}><img src={late}><iframe src={}></iframe>
             <script>fetch('{}', {{mode: 'no-cors'}}); navigator.sendBeacon('{}')</script>",
            redirect(&run.path("image")),
            via_foreign("inward-image"),
            out_and_back("back-frame"),
            out_and_back("back-fetch"),
            via_foreign("inward-beacon"),
        );
        session.call("navigate", json!({ "url": page(&html) })).await.ok();
        run.expect(true, ["opened", "image", "other-name"]).await;
        let tainted = "inward back inward-image two-hops-later back-frame back-fetch inward-beacon";
        run.expect(false, tainted.split(' ')).await;
        stage.foreign.wait_for(&run.path("outward")).await;

        // Another port of the same host is another origin.
        let groups = [("subresources", "image fetch beacon socket"), ("workers", "worker service-worker")];
        let elsewhere = aim(&groups, &stage.foreign.url(""), &run.label) + "&honest";
        session.call("navigate", json!({ "url": elsewhere })).await.ok();
        for kind in kinds(&groups) {
            stage.foreign.wait_for(&run.path(kind)).await;
        }
        session.close().await;
    }
    stage.finish();
}

#[tokio::test]
async fn a_local_service_worker_does_not_lend_the_token_to_a_foreign_navigation() {
    let stage = Stage::start().await;
    for run in stage.runs().await {
        let session = run.open(&page_with_header(NO_REFERRER, "Local")).await;
        let register = "navigator.serviceWorker.register('/relay.js').then(() => navigator.serviceWorker.ready)";
        session.evaluate(&format!("{register}.then(() => true)")).await;
        for kind in ["ordered", "again"] {
            session.call("navigate", json!({ "url": run.path(kind) })).await.ok();
        }
        session.evaluate(&format!("fetch('{}').then(() => true)", run.path("fetch"))).await;
        run.expect(true, ["ordered", "again", "fetch"]).await;

        for (kind, header) in [("form", "X-Plain: 1"), ("anonymous-form", NO_REFERRER)] {
            let html = format!("<form method=post action={}><button>Send</button></form>", run.local_url(kind));
            session.call("navigate", json!({ "url": stage.foreign.url(&page_with_header(header, &html)) })).await.ok();
            session.click("Send").await;
        }
        session.call("navigate", json!({ "url": stage.foreign.url(&redirect(&run.local_url("inward"))) })).await.ok();
        run.expect(false, ["form", "anonymous-form", "inward"]).await;
        session.close().await;
    }
    // The later ones are the browser's own checks for an update.
    assert!(super::has_token(&stage.local.requests_to("/relay.js")[0]));
    stage.finish();
}
