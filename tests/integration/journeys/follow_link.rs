use axum::Router;
use axum::http::header;
use axum::routing::get;

use super::*;

const NEXT: (&str, &str) = ("/next", "<title>Next</title><main>Second page</main>");

async fn follow(session: &Session, body: Value) -> Reply {
    session.call("follow_link", body).await
}

#[tokio::test]
async fn goes_to_the_href_without_running_handlers() {
    let page = "<a href=/next onclick='location = `/hijacked`; return false' ping=/handled>Next</a><script>
        for (const type of ['click', 'mousedown', 'pointerdown', 'focusin'])
          addEventListener(type, () => navigator.sendBeacon('/handled'), true)</script>";
    let (site, session) = visit(&[("/", page), NEXT]).await;
    let page = read(&session).await;
    let followed = follow(&session, following(&page, "Next")).await.ok();
    let source = json!({ "url": site.url("/"), "document_id": page["document_id"] });
    let receipt = json!({
        "tab_id": page["tab_id"], "url_before": site.url("/"), "destination_url": site.url("/next"), "navigation_source": source,
    });
    assert_eq!(followed["receipt"], receipt);
    assert_eq!((followed.str("url"), followed.str("title")), (site.url("/next").as_str(), "Next"));
    assert_eq!(followed["http_status"], 200);
    assert!(site.requests_to("/handled").is_empty() && site.requests_to("/hijacked").is_empty());
    assert_eq!(session.call("navigate", json!({ "history": "back" })).await.ok().str("url"), site.url("/"));
}

#[tokio::test]
async fn sends_what_a_click_would_send() {
    let links = "<a href=/next>Plain</a> <a href=/next rel=noreferrer>Silent</a>
        <a href=/next referrerpolicy=origin>Origin</a> <a id=away>Away</a>
        <script>away.href = `//localhost:${location.port}/next`; document.cookie = 'login=ada; SameSite=Strict'</script>";
    let strict = format!("<meta name=referrer content=no-referrer>{links}");
    let (site, session) = visit(&[("/", links), ("/strict", &strict), NEXT]).await;
    let last_sent = || {
        let request = site.requests_to("/next").pop().unwrap();
        ["referer", "sec-fetch-site", "cookie"].map(|name| request.header(name).map(str::to_owned))
    };
    for (path, link, referrer) in [
        ("/?page=2#top", "Plain", Some("/?page=2")),
        ("/?page=2", "Silent", None),
        ("/?page=2", "Origin", Some("/")),
        ("/?page=2", "Away", Some("/")),
        ("/strict", "Plain", None),
    ] {
        go(&session, &site.url(path)).await.ok();
        session.click(link).await;
        let clicked = last_sent();
        assert_eq!(clicked[0], referrer.map(|path| site.url(path)), "{link}");
        go(&session, &site.url(path)).await.ok();
        follow(&session, following_and_reading(&read(&session).await, link)).await.ok();
        assert_eq!(last_sent(), clicked, "{link}");
    }
}

#[tokio::test]
async fn refuses_what_is_not_a_plain_link_before_any_effect() {
    let page =
        "<a href=/next target=_blank>Blank</a> <a href=/next target=help>Named</a> <a href=/next download>Save</a>
        <a href='mailto:a@example.com'>Mail</a> <a href='javascript:location=`/next`'>Script</a>
        <button onclick='location=`/next`'>Button</button> <span role=link tabindex=0 href=/next>Fake</span>";
    let based = "<base target=_blank><a href=/next>Based</a> <a href=/next target=_self>Own</a>";
    let (site, session) = visit(&[("/", page), ("/based", based), NEXT]).await;
    let body = |page: &Reply, name| json!({ "element": page.id_of(name), "document_id": page["document_id"], "expected_url": page["url"] });
    for name in ["Blank", "Named", "Save", "Mail", "Script", "Button", "Fake"] {
        assert_eq!(
            follow(&session, body(&session.opened, name)).await.refused("link_not_followable")["effect"],
            "none"
        );
    }
    let based = go(&session, &site.url("/based")).await.ok();
    follow(&session, body(&based, "Based")).await.refused("link_not_followable");
    assert!(site.requests_to("/next").is_empty());
    assert_eq!(follow(&session, body(&based, "Own")).await.ok().str("title"), "Next");
}

#[tokio::test]
async fn refuses_a_page_that_has_changed() {
    let (site, session) = visit(&[("/", "<a href=/next>Next</a>"), NEXT]).await;
    let before_reload = read(&session).await;
    session.call("navigate", json!({ "history": "reload" })).await.ok();
    let page = read(&session).await;
    let mut old_document = following(&page, "Next");
    old_document["document_id"] = before_reload["document_id"].clone();
    for body in [old_document, following(&before_reload, "Next")] {
        assert_eq!(follow(&session, body).await.refused("stale_ref").shows("Next")["effect"], "none");
    }

    session.evaluate("history.pushState(null, '', '/moved')").await;
    let moved = follow(&session, following(&page, "Next")).await.refused("url_changed");
    assert_eq!((moved.str("observed_url"), moved.str("effect")), (site.url("/moved").as_str(), "none"));
    let page = read(&session).await;
    session.evaluate("document.links[0].remove()").await;
    follow(&session, following(&page, "Next")).await.refused("stale_ref");
    assert!(site.requests_to("/next").is_empty());
}

#[tokio::test]
async fn refuses_a_changed_href_until_the_link_is_seen_again() {
    let page = "<a href=/next?0>Next</a><button onclick='document.links[0].href += 1'>Swap</button>";
    let (site, session) = visit(&[("/", page), NEXT]).await;
    let opened = &session.opened;
    let body =
        json!({ "element": opened.id_of("Next"), "document_id": opened["document_id"], "expected_url": opened["url"] });
    session.evaluate("document.links[0].href += 1").await;
    assert_eq!(follow(&session, body.clone()).await.refused("url_changed")["effect"], "none");

    // The click's snapshot shows no URL, so the one that was read still counts.
    read(&session).await;
    session.click("Swap").await;
    for _ in 0..2 {
        follow(&session, body.clone()).await.refused("url_changed");
    }
    assert!(site.requests_to("/next").is_empty());
    session.snapshot().await;
    assert_eq!(follow(&session, body).await.ok().str("url"), site.url("/next?011"));
}

#[tokio::test]
async fn follows_links_of_drawings_frames_and_old_encodings() {
    let page = "<svg><a href=/next><text y=20>Drawn</text></a></svg><iframe sandbox src=/framed?boxed></iframe>
        <script>document.write(`<iframe src='//localhost:${location.port}/open'></iframe>`)</script>";
    let latin =
        ([(header::CONTENT_TYPE, "text/html; charset=iso-8859-1")], b"<a href='/next?q=\xe9'>Latin</a>".as_slice());
    let site = Site::builder().routes(Router::new().route("/latin", get(latin))).page("/", page).page(NEXT.0, NEXT.1);
    let site = site.page("/open", "<a href=/next>Framed</a>").page("/framed", "<a href=/next>Boxed</a>").start().await;
    let session = common_client().await.open(&site.url("/")).await;
    // A sandboxed frame may not take the tab anywhere.
    let boxed = follow(&session, following(&read(&session).await, "Boxed")).await.refused("transition_not_observed");
    assert_eq!(boxed.str("observed_url"), site.url("/"));
    for (path, link, destination) in [
        ("/", "Drawn", site.url("/next")),
        ("/", "Framed", site.cross_site_url("/next")),
        ("/latin", "Latin", site.url("/next?q=%E9")),
    ] {
        go(&session, &site.url(path)).await.ok();
        assert_eq!(
            follow(&session, following_and_reading(&read(&session).await, link)).await.ok().str("url"),
            destination
        );
    }
}

#[tokio::test]
async fn a_leave_prompt_is_left_for_the_caller_to_answer() {
    let page = "<script>onbeforeunload = event => event.preventDefault()</script><a href=/next>Next</a><input aria-label=Draft>";
    let (_site, session) = visit(&[("/", page), NEXT]).await;
    session.type_into("Draft", "unsaved").await;
    let page = read(&session).await;
    assert_eq!(follow(&session, following(&page, "Next")).await.ok()["dialog"]["type"], "beforeunload");
    session.call("dialog", json!({ "accept": false })).await.ok().shows("unsaved");
    assert!(follow(&session, following_and_reading(&page, "Next")).await.refused("dialog_open")["receipt"].is_object());
    session.call("dialog", json!({ "accept": true })).await.ok().shows("Second page");
}
