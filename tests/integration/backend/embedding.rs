use axum::{Router, extract::Query, response::Html, routing::get};

use super::*;

#[tokio::test]
async fn only_a_listed_origin_frames_a_share_and_none_frames_the_dashboard() {
    let framing = get(async |Query(query): Query<Vec<(String, String)>>| {
        let loaded = "document.querySelector('p').textContent = 'Frame loaded'";
        Html(format!("<p></p><iframe src='{}' width=1000 height=700 onload=\"{loaded}\"></iframe>", query[0].1))
    });
    let portal = Site::builder().page("/page", "Page").routes(Router::new().route("/", framing)).start().await;
    let origins = format!("https://portal.example,{}", portal.cross_site_url(""));
    let service =
        Service::builder().env("TABYARD_EMBED_ORIGINS", origins).env("TABYARD_WARM_CONTEXTS", "0").start().await;
    let shared = service.fresh_client().open(&portal.url("/page")).await;
    ask(&shared, "Please sign in").await;
    let share = shared.call("share", json!({ "control": true })).await.ok();

    // The person's browser is a session of another service.
    let person = common_client().await.open(&portal.url("/page")).await;
    let wait_for = async |text: &str| {
        let wait = json!({ "action": "waitfor", "text": text, "timeout_ms": 60_000 });
        person.call("act", json!({ "commands": [wait], "timeout_ms": 60_000 })).await.ok();
        person.snapshot().await
    };
    let visit = async |page: String, framed: &str| {
        let url = url::Url::parse_with_params(&page, [("src", framed)]).unwrap();
        person.call("navigate", json!({ "url": url, "timeout_ms": 60_000 })).await.ok();
        wait_for("Frame loaded").await
    };
    // A frame that is let in has its scripts by the time of its load event.
    let has_loaded_scripts = async || {
        let logged = person.call("network", json!({})).await.ok();
        logged.list("requests").iter().any(|request| request["type"] == "script")
    };
    let (listed, unlisted) = (portal.cross_site_url("/"), portal.url("/"));
    for (page, framed) in [(&unlisted, share.str("url")), (&listed, &format!("{}/ui", service.url))] {
        visit(page.clone(), framed).await.lacks("Take control").lacks("Sign in");
        assert!(!has_loaded_scripts().await, "{page} framed {framed}");
    }
    visit(listed, share.str("url")).await;
    wait_for("Please sign in").await;
    assert!(has_loaded_scripts().await);
    person.call("click", json!({ "element": "Take control", "timeout_ms": 60_000 })).await.ok();
    until("control", async || shared.client.get(&shared.path()).await["human_in_control"] == true).await;

    let unset = common_client().await.get("/ui/shared").await;
    assert!(unset.header("content-security-policy").unwrap().ends_with("frame-ancestors 'none'"));
}
