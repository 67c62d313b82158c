use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::http::header;
use axum::routing::get;
use bytes::Bytes;
use futures_util::{StreamExt, stream};
use tokio::sync::Notify;

use super::*;

const ATTACHMENT: [(header::HeaderName, &str); 1] = [(header::CONTENT_DISPOSITION, "attachment; filename=data.bin")];

#[tokio::test]
async fn every_way_to_start_a_download_ends_in_a_stored_file() {
    let page = r#"<meta charset=utf-8><a href="/download?name=link.txt">Link</a>
        <a href="/slow?ms=50&body=marked" download="Größe 1.txt">Marked</a>
        <a href="/download?name=window.txt" target=_blank>Window</a>
        <button onclick="window.open('/download?name=opened.txt')">Opened</button>
        <form method=post action="/download?name=posted.txt"><button>Posted</button></form>
        <button onclick="Object.assign(document.createElement('a'),
          { href: window.URL.createObjectURL(new Blob(['a,b'])), download: 'made.csv' }).click()">Made</button>
        <button onclick="document.body.append(Object.assign(document.createElement('iframe'),
          { hidden: true, src: '/download?name=framed.txt' }))">Framed</button>
        <a href="/download?name=../../up.txt">Climbing</a>"#;
    let (_site, session) = visit(&[("/", page)]).await;
    let served = "fixture download\n";
    for (control, name, content) in [
        ("Link", "link.txt", served),
        ("Marked", "Größe 1.txt", "marked"),
        ("Window", "window.txt", served),
        ("Opened", "opened.txt", served),
        ("Posted", "posted.txt", served),
        ("Made", "made.csv", "a,b"),
        ("Framed", "framed.txt", served),
        ("Climbing", "_.._up.txt", served),
    ] {
        let clicked = session.click(control).await;
        let event = clicked.event("download");
        assert_eq!((&event["name"], &event["size"]), (&json!(name), &json!(content.len())));
        assert_eq!(event["file_path"], format!("/v1/files/{}", event["file_id"].as_str().unwrap()));
        assert_eq!(downloaded(&session, &clicked).await.text(), content);
        assert_eq!(clicked["tab_id"], session.opened["tab_id"]);
    }
    assert_eq!(session.call("list_tabs", json!({})).await.ok().list("tabs").len(), 1);
}

#[tokio::test]
async fn one_click_can_download_several_files() {
    let page = "<button onclick='for (const n of [1, 2, 3]) Object.assign(document.createElement(`a`),
        { href: `data:text/plain,${n}`, download: `${n}.txt` }).click()'>All</button>";
    let (_site, session) = visit(&[("/", page)]).await;
    let mut events = session.click("All").await.list("events").to_vec();
    until("three downloads", async || {
        events.extend_from_slice(session.snapshot().await.list("events"));
        events.len() >= 3
    })
    .await;
    let mut names = column(&events, "name");
    names.sort_unstable();
    assert_eq!((names, column(&events, "type")), (vec!["1.txt", "2.txt", "3.txt"], vec!["download"; 3]));
}

#[tokio::test]
async fn a_slow_download_is_reported_by_a_later_reply() {
    let release = Arc::new(Notify::new());
    let held = release.clone();
    let slow = get(async move || {
        let rest = stream::once(async move { held.notified().await }).map(|()| vec![2]);
        (ATTACHMENT, Body::from_stream(stream::iter([vec![1; 4096]]).chain(rest).map(Ok::<_, std::io::Error>)))
    });
    let site =
        Site::builder().page("/", "<a href=/data>Get</a>").routes(Router::new().route("/data", slow)).start().await;
    let session = common_client().await.open(&site.url("/")).await;
    let waiting = session.call("click", json!({ "element": "Get", "timeout_ms": 1500 })).await.ok();
    assert_eq!((&waiting["settled"], &waiting["events"]), (&json!(false), &json!([])));
    release.notify_one();
    let later =
        eventually("the download", async || Some(session.snapshot().await).filter(|it| it["events"] != json!([])));
    assert_eq!(downloaded(&session, &later.await).await.body.len(), 4097);
}

#[tokio::test]
async fn a_download_over_the_limit_is_cancelled_with_a_message() {
    let endless = get(async || {
        (ATTACHMENT, Body::from_stream(stream::repeat(Bytes::from(vec![0; 1 << 20])).map(Ok::<_, std::io::Error>)))
    });
    let declared = get(async || (ATTACHMENT, vec![0_u8; MAX_FILE_BYTES + 1]));
    let routes = Router::new().route("/endless", endless).route("/declared", declared);
    let site = Site::builder().page("/", "<a href=/endless>Endless</a> <a href=/declared>Declared</a>").routes(routes);
    let site = site.start().await;
    let session = common_client().await.open(&site.url("/")).await;
    for link in ["Declared", "Endless"] {
        let clicked = session.call("click", json!({ "element": link, "timeout_ms": 60_000 })).await.ok();
        assert_eq!(column(clicked.list("events"), "type"), ["download_failed"]);
        assert!(clicked["events"][0]["detail"].as_str().unwrap().contains("50 MB"), "{clicked:?}");
    }
}
