use std::path::PathBuf;

use super::{node_tests, shop};
use crate::support::*;

const WIDGETS: &str = r#"<title>Widgets</title>
    <body style="height: 3000px" onscroll="log.append(` Scrolled to ${scrollY}`)">
    <p id=pad onclick="log.append(' click')" ondblclick="log.append(' dblclick')"
       oncontextmenu="log.append(' contextmenu')">Pad</p>
    <input type=range aria-label=Level onchange="log.append(` Slid to ${this.value}`)">
    <button id=ask onclick="log.append(` Code ${prompt('Your code?')}`)">Ask</button>
    <a href=/index.html target=_blank>Shop</a>
    <p id=log></p>"#;

const CHECKOUT: &str = r#"<title>Checkout</title><style>#menu:not(:hover) b { display: none }</style>
    <body style="height: 3000px" onscroll="log.textContent = `Scrolled ${scrollY > 100 ? 'far' : 'a bit'}`">
    <select id=country aria-label=Country><option>Austria<option>Brazil</select>
    <input id=day type=date aria-label=Day style="width: 24px"><input id=file type=file aria-label=Receipt>
    <p><button id=order onclick="log.append(`Ordered ${country.value} ${day.value}`)">Place order</button>
    <button id=warn onclick="alert('Mind the step'); log.append(`Named ${prompt('Name?', 'Ada')}`)">Warn</button>
    <button id=sure onclick="log.append(` Sure ${confirm('Sure?')}`)">Ask</button>
    <input id=pin aria-label=PIN> <a id=slow href="/slow?ms=4000&body=Arrived">Slow</a>
    <a id=broken href="/status?code=500">Broken</a>
    <p id=menu>Menu <b>Opened</b></p><p id=log></p>
    <script>file.onchange = async () => log.append(`${file.files[0].name}: ${await file.files[0].text()}`)</script>"#;

/// The browser in which the dashboard is shown.
fn chromium() -> PathBuf {
    let configured = std::env::var("TABYARD_CHROMIUM").unwrap_or_default();
    let usual = ["chromium-headless-shell", "chrome-headless-shell", "chromium", "google-chrome", "chromium-browser"];
    let found = [configured.as_str()].into_iter().chain(usual).find_map(|name| which::which(name).ok());
    found.expect("no Chromium is on PATH: name one in TABYARD_CHROMIUM")
}

#[tokio::test]
async fn its_files_need_no_token_and_come_under_a_strict_policy() {
    let url = &shared_service().await.url;
    let get = async |path: &str| Reply::of(http().get(format!("{url}{path}"))).await;
    for (path, kind) in [
        ("/ui/shared", "text/html"),
        ("/ui", "text/html"),
        ("/ui/", "text/html"),
        ("/ui/script/main.js", "text/javascript"),
    ] {
        let reply = get(path).await.ok();
        assert!(reply.header("content-type").unwrap().starts_with(kind), "{path}");
        let policy = reply.header("content-security-policy").unwrap();
        assert!(policy.starts_with("default-src 'none'") && policy.contains("frame-ancestors 'none'"), "{policy}");
        assert!(!policy.contains("unsafe") && !policy.contains('*'), "{policy}");
    }
    assert_eq!(get("/").await.header("location"), Some("/ui"));
    for path in ["/ui/missing.js", "/ui/script", "/ui/..%2Fui.rs"] {
        get(path).await.refused("not_found");
    }
}

#[tokio::test]
async fn a_person_manages_sessions() {
    let (client, site) = (fresh_client().await, shop().await);
    let tests = node_tests("sessions", &client, &site).env("CHROMIUM", chromium());
    tests.env("OTHER_TOKEN", fresh_client().await.token).run().await;
}

#[tokio::test]
async fn a_person_drives_the_live_view() {
    let site = Site::builder().folder("examples/shop").page("/widgets", WIDGETS).start().await;
    node_tests("live", &common_client().await, &site).env("CHROMIUM", chromium()).run().await;
}

#[tokio::test]
async fn a_person_takes_control_and_hands_back() {
    let site = Site::builder().folder("examples/shop").page("/checkout", CHECKOUT).start().await;
    let client = fresh_client().await.with_scopes(&["evaluate"]);
    node_tests("control", &client, &site).env("CHROMIUM", chromium()).run().await;
}

#[tokio::test]
async fn it_stays_truthful_when_replies_are_late_or_missing() {
    let (client, site) = (fresh_client().await, shop().await);
    let tests = node_tests("lateness", &client, &site).env("CHROMIUM", chromium());
    let tests = tests.env("INTERNAL_TOKEN", client.with_scopes(&["internal"]).token);
    tests.env("OTHER_TOKEN", fresh_client().await.token).run().await;
}

#[tokio::test]
async fn a_person_steps_through_a_run() {
    let site = Site::builder().folder("examples/shop").page("/checkout", CHECKOUT).start().await;
    node_tests("stepper", &fresh_client().await, &site).env("CHROMIUM", chromium()).run().await;
}

#[tokio::test]
async fn it_shows_any_text_safely_and_legibly() {
    let (client, site) = (fresh_client().await.with_scopes(&["evaluate"]), shop().await);
    node_tests("display", &client, &site).env("CHROMIUM", chromium()).run().await;
}
