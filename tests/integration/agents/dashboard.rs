use std::path::PathBuf;

use axum::{
    Router,
    http::{HeaderMap, StatusCode, header},
    response::{Html, IntoResponse},
    routing::get,
};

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

const HANDS: &str = r#"<title>Hands</title><style>input, button { display: block; width: 300px; height: 40px; margin: 8px }</style>
    <input id=user aria-label=User autofocus><input id=word aria-label=Word>
    <input id=level type=range aria-label=Level value=0 onchange="log.append(` Slid to ${value}`)">
    <button id=hold onpointerdown="down = Date.now()" onclick="log.append(Date.now() - down > 350 ? ' Held' : ' Tapped')">Hold</button>
    <input id=memo aria-label=Memo oninput="value === 'a' && log.append(` Sent ${confirm('Send?')}`)">
    <button id=twice onclick="log.append(` First ${confirm('Sure?')} second ${confirm('Sure?')}`)">Twice</button>
    <p id=log></p><script>onbeforeunload = event => { if (word.value === 'draft') event.preventDefault() }</script>"#;

const TROUBLES: &str = r#"<title>Troubles</title>
    <p><a id=dead href="/drop">Dead</a> <a id=broken href="/status?code=500">Broken</a>
    <p><button onclick="fetch('/status?code=503', { method: 'POST' })">Save</button>
    <button id=pay onclick="fetch('/slow?ms=1500').then(() => window.open('/index.html'))">Pay</button>"#;

const REFUNDS: &str = r#"<title>Refunds</title><h1>Refunds</h1>
    <form method=post action="/keep?to=/index.html"><input name=order aria-label=Order value=7> <button id=refund>Refund</button></form>
    <p><button id=save onclick="save('draft')">Save</button>
    <script>const save = body => void fetch('/keep', { method: 'POST', body })</script>"#;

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
async fn a_persons_input_goes_only_where_they_meant_it() {
    let staff = async |headers: HeaderMap| match headers.get(header::AUTHORIZATION) {
        // ada:Oolong+42
        Some(login) if login == "Basic YWRhOk9vbG9uZys0Mg==" => Html("Staff room").into_response(),
        _ => (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Basic realm=staff")], "No").into_response(),
    };
    let site = Site::builder().routes(Router::new().route("/staff", get(staff))).page("/hands", HANDS).start().await;
    let client = fresh_client().await.with_scopes(&["evaluate"]);
    node_tests("hands", &client, &site).env("CHROMIUM", chromium()).run().await;
}

#[tokio::test]
async fn it_stays_truthful_when_replies_are_late_or_missing() {
    let (client, site) = (fresh_client().await, shop().await);
    let tests = node_tests("lateness", &client, &site).env("CHROMIUM", chromium());
    let tests = tests.env("INTERNAL_TOKEN", client.with_scopes(&["internal"]).token);
    tests.env("OTHER_TOKEN", fresh_client().await.token).run().await;
}

#[tokio::test]
async fn it_shows_what_its_address_names_after_back_and_a_reload() {
    let (client, site) = (fresh_client().await, shop().await);
    let many = format!(
        "insert into sessions (id, tenant, status, close_reason, thread_id, bot_id, url, internal, idle_timeout_s,
                               created_at, ends_at, closed_at, node_id)
         select gen_random_uuid(), '{}', 'closed', 'closed', 'many', 'bot-' || number, 'https://shop.example/', false, 60,
                now() - (200 - number) * interval '1 second', now(), now(), gen_random_uuid()
         from generate_series(1, 100) as number",
        client.tenant
    );
    shared_service().await.database().sql(&many).await;
    let tests = node_tests("history", &client, &site).env("CHROMIUM", chromium());
    tests.env("OTHER_TOKEN", fresh_client().await.token).run().await;
}

#[tokio::test]
async fn it_tells_failures_parkings_and_where_a_person_went() {
    let site = Site::builder().folder("examples/shop").page("/troubles", TROUBLES).start().await;
    let client = fresh_client().await.with_scopes(&["evaluate"]);
    node_tests("truth", &client, &site).env("CHROMIUM", chromium()).run().await;
}

#[tokio::test]
async fn a_person_approves_and_refuses_held_writes() {
    let site = Site::builder().folder("examples/shop").page("/refunds", REFUNDS).start().await;
    let agent = fresh_client().await.with_scopes(&["evaluate"]);
    let tests = node_tests("approvals", &agent, &site).env("CHROMIUM", chromium());
    tests.env("APPROVER_TOKEN", agent.with_scopes(&["approve"]).token).run().await;
    assert_eq!(site.kept(), ["second", "order=7"]);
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
