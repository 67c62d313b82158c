use std::sync::Arc;

use axum::Router;
use axum::http::{StatusCode, header};
use axum::response::Redirect;
use axum::routing::get;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::aws_lc_rs::default_provider;
use tokio_rustls::rustls::pki_types::PrivateKeyDer;
use tokio_util::task::AbortOnDropHandle;

use super::*;

const HOME: (&str, &str) = ("/", "<title>Home</title><button onclick='this.textContent = `Done`'>Go</button>");
const NEXT: (&str, &str) = ("/next", "<title>Next</title><h1>Second page</h1>");

async fn step(session: &Session, history: &str) -> Reply {
    session.call("navigate", json!({ "history": history })).await
}

#[tokio::test]
async fn reports_where_it_arrived_and_walks_the_history() {
    let (site, session) = visit(&[HOME, NEXT]).await;
    assert_eq!(step(&session, "back").await.refused("invalid_request")["effect"], "none");

    let next = go(&session, &site.url("/next")).await.ok().shows("Second page");
    assert_eq!((next.str("url"), next.str("title")), (site.url("/next").as_str(), "Next"));
    assert_eq!((&next["http_status"], &next["redirected"]), (&json!(200), &json!(false)));
    assert!(next["navigation_ms"].is_u64());
    chrono::DateTime::parse_from_rfc3339(next.str("timestamp")).unwrap();
    step(&session, "forward").await.refused("invalid_request");

    let back = step(&session, "back").await.ok();
    assert_eq!((back.str("title"), &back["http_status"], &back["redirected"]), ("Home", &json!(200), &json!(false)));
    let forward = step(&session, "forward").await.ok().shows("Second page");
    let requests = site.requests_to("/next").len();
    let reloaded = step(&session, "reload").await.ok().shows("Second page");
    assert_ne!(reloaded["document_id"], forward["document_id"]);
    assert_eq!(site.requests_to("/next").len(), requests + 1);

    for body in [json!({}), json!({ "url": site.url("/"), "history": "back" }), json!({ "history": "up" })] {
        session.call("navigate", body).await.refused("invalid_request");
    }
    go(&session, "file:///etc/hostname").await.refused("unsupported_scheme");
}

#[tokio::test]
async fn a_path_is_a_page_of_the_local_service() {
    let site = Site::with_pages(&[HOME]).await;
    let session = common_client().await.with_scopes(&["internal"]).open(&site.url("/")).await;
    let arrived = go(&session, "/healthz").await.ok();
    assert_eq!(arrived.str("url"), format!("{}/healthz", session.client.url));
    session.call("read", json!({ "expected_url": "/healthz" })).await.ok();
}

#[tokio::test]
async fn every_kind_of_redirect_is_followed_and_reported() {
    let (site, session) = visit(&[
        HOME,
        NEXT,
        ("/script", "<script>location.replace('/next')</script>"),
        ("/refresh", "<meta http-equiv=refresh content='0;url=/next'>"),
        ("/router", "<script>history.replaceState(null, '', '/next')</script>Second page"),
    ])
    .await;
    for path in ["/redirect?to=/redirect?to=/next", "/script", "/refresh", "/router"] {
        let arrived = go(&session, &site.url(path)).await.ok().shows("Second page");
        assert_eq!((arrived.str("url"), &arrived["redirected"]), (site.url("/next").as_str(), &json!(true)), "{path}");
        assert_eq!(arrived["http_status"], 200, "{path}");
    }
    for path in ["", "/next?q=a b|c^é#x y", "/next#", "/next#:~:text=Second"] {
        assert_eq!(go(&session, &site.url(path)).await.ok()["redirected"], false, "{path}");
    }
}

#[tokio::test]
async fn an_error_status_is_a_page() {
    let challenge = (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Basic realm=staff")], "Staff only");
    let routes = Router::new().route("/empty", get(StatusCode::NOT_FOUND)).route("/staff", get(challenge));
    let site = Site::builder().page(HOME.0, HOME.1).routes(routes).start().await;
    let session = common_client().await.open(&site.url("/")).await;
    for (path, status) in [("/status?code=404", 404), ("/status?code=500", 500), ("/empty", 404), ("/staff", 401)] {
        let arrived = go(&session, &site.url(path)).await.ok();
        assert_eq!((arrived.str("url"), &arrived["http_status"]), (site.url(path).as_str(), &json!(status)));
    }
    go(&session, &site.url("/")).await.ok();
    let stayed = go(&session, &site.url("/status?code=204")).await.ok().shows("Go");
    assert_eq!((&stayed["http_status"], &stayed["redirected"]), (&json!(204), &json!(false)));
}

#[tokio::test]
async fn hash_and_push_state_routes_stay_in_the_document() {
    let app = "<button onclick='history.pushState(null, ``, `/app/orders`); draw()'>Orders</button><p id=view></p>
        <script>draw = onhashchange = onpopstate = () =>
          setTimeout(() => view.textContent = `at ${location.pathname}${location.hash}.`, 30); draw()</script>";
    let (site, session) = visit(&[("/app", app)]).await;
    let hashed = go(&session, &site.url("/app#/users")).await.ok().shows("at /app#/users.");
    assert_eq!((hashed.str("url"), &hashed["redirected"]), (site.url("/app#/users").as_str(), &json!(false)));
    assert_eq!(hashed["http_status"], 200);
    go(&session, &site.url("/app#/users")).await.ok().shows("at /app#/users.");
    assert_eq!(session.click("Orders").await.str("url"), site.url("/app/orders"));
    assert_eq!(step(&session, "back").await.ok().shows("at /app#/users.").str("url"), site.url("/app#/users"));
    let forward = step(&session, "forward").await.ok().shows("at /app/orders.");
    assert_eq!((&forward["document_id"], &forward["settled"]), (&session.opened["document_id"], &json!(true)));
    assert_eq!(site.requests_to("/app").len(), 1);
}

#[tokio::test]
async fn a_url_that_is_a_download_leaves_the_page_and_stores_the_file() {
    let (site, session) = visit(&[HOME, ("/thanks", "Thanks<script>location = '/download'</script>")]).await;
    let thanks = go(&session, &site.url("/thanks")).await.ok().shows("Thanks");
    assert_eq!((&thanks["redirected"], &thanks.event("download")["name"]), (&json!(false), &json!("file.txt")));
    go(&session, &site.url("/")).await.ok();
    let stayed = go(&session, &site.url("/download?name=a.txt")).await.ok().shows("Go");
    assert_eq!((stayed.str("url"), &stayed["redirected"]), (site.url("/").as_str(), &json!(false)));
    assert_eq!(downloaded(&session, &stayed).await.text(), "fixture download\n");

    let opened = session.client.open(&site.url("/download?name=b.txt")).await;
    assert_eq!(opened.opened.event("download")["name"], "b.txt");
    go(&opened, &site.url("/")).await.ok().shows("Go");
    let tab = session.call("open_tab", json!({ "url": site.url("/download?name=c.txt") })).await.ok();
    assert_eq!(tab.event("download")["name"], "c.txt");
}

/// A port that speaks TLS with a certificate that nobody vouches for.
async fn self_signed_server() -> (u16, AbortOnDropHandle<()>) {
    let made = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
    let key = PrivateKeyDer::Pkcs8(made.signing_key.serialize_der().into());
    let config = ServerConfig::builder_with_provider(default_provider().into()).with_safe_default_protocol_versions();
    let config = config.unwrap().with_no_client_auth().with_single_cert(vec![made.cert.into()], key).unwrap();
    let acceptor = TlsAcceptor::from(Arc::new(config));
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let port = listener.local_addr().unwrap().port();
    let serving = tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            tokio::spawn(acceptor.accept(stream));
        }
    });
    (port, AbortOnDropHandle::new(serving))
}

#[tokio::test]
async fn a_failure_names_its_cause_and_leaves_the_tab_usable() {
    let looping = Router::new().route("/loop", get(Redirect::to("/loop")));
    let site = Site::builder().page(HOME.0, HOME.1).routes(looping).start().await;
    let session = common_client().await.open(&site.url("/")).await;
    let (tls_port, _server) = self_signed_server().await;
    // Bound, so that nobody else takes the port, but not listening.
    let closed = tokio::net::TcpSocket::new_v4().unwrap();
    closed.bind(([127, 0, 0, 1], 0).into()).unwrap();
    for (url, cause) in [
        (site.url("/loop"), "loop"),
        (format!("http://{}/", closed.local_addr().unwrap()), "refused"),
        (format!("https://localhost:{tls_port}/"), "certificate"),
    ] {
        let failed = go(&session, &url).await.refused("navigation_failed");
        assert!(failed.str("detail").contains(cause), "{failed:?}");
        session.snapshot().await;
        session.call("read", json!({ "expected_url": url })).await.refused("transition_not_observed");
        step(&session, "back").await.ok();
        session.click("Go").await.shows("Done");
    }
    go(&session, &site.url("/redirect?to=mailto:ada@example.com")).await.refused("navigation_failed");
}

#[tokio::test]
async fn the_deadline_is_ten_seconds_and_the_page_survives_it() {
    let (site, session) = visit(&[HOME, NEXT]).await;
    let late = go(&session, &site.url("/hang")).await.refused("timeout");
    assert!(late.str("detail").contains("10000 ms") && late["effect"] == "started", "{late:?}");
    assert_eq!(session.click("Go").await.shows("Done").str("url"), site.url("/"));
    session
        .call("navigate", json!({ "url": site.cross_site_url("/hang"), "timeout_ms": 200 }))
        .await
        .refused("timeout");
    go(&session, &site.url("/next")).await.ok().shows("Second page");
}

#[tokio::test]
async fn neither_a_leave_prompt_nor_an_endless_script_holds_the_tab() {
    let guarded = "<script>onbeforeunload = event => event.preventDefault()</script><input aria-label=Draft>";
    let (site, session) = visit(&[("/draft", guarded), NEXT]).await;
    session.type_into("Draft", "unsaved").await;
    step(&session, "reload").await.ok().lacks("unsaved");
    session.type_into("Draft", "unsaved").await;
    go(&session, &site.url("/next")).await.ok().shows("Second page");

    session
        .call("evaluate", json!({ "expression": "setTimeout(() => { for (;;); })", "settle_ms": 0, "timeout_ms": 100 }))
        .await;
    go(&session, &site.url("/draft")).await.ok().shows("Draft");
}

#[tokio::test]
async fn a_tab_can_go_to_the_site_of_one_of_its_frames() {
    let outer = "<script>away = `//localhost:${location.port}`;
        document.write(`<a href=${away}/plain>Outer</a><iframe src=${away}/inner></iframe>`)</script>";
    let (site, session) = visit(&[
        ("/", outer),
        ("/inner", "<a href=/plain target=_top>Inner</a>"),
        ("/plain", "No script <iframe src=/next></iframe>"),
        NEXT,
    ])
    .await;
    for link in ["Outer", "Inner"] {
        session.click(link).await.shows("No script").shows("Second page");
        go(&session, &site.url("/")).await.ok();
    }
}

#[tokio::test]
async fn where_the_old_page_goes_by_itself_is_no_redirect() {
    let asked = Arc::new(tokio::sync::Notify::new());
    let heard = asked.clone();
    let routes = Router::new().route("/cue", get(async move || heard.notified().await)).route(
        "/wanted",
        get(async move || {
            asked.notify_one();
            std::future::pending::<()>().await
        }),
    );
    // Only a page that was just used may interrupt a navigation, and `evaluate` counts as use.
    let site = Site::builder().page(HOME.0, HOME.1).page(NEXT.0, NEXT.1).routes(routes).start().await;
    let session = common_client().await.open(&site.url("/")).await;
    let restless = "void fetch('/cue').then(() => location = '/next')";
    session.call("evaluate", json!({ "expression": restless, "settle_ms": 0 })).await.ok();
    assert!(go(&session, &site.url("/wanted")).await.refused("navigation_failed").str("detail").contains("cut short"));
    go(&session, &site.url("/")).await.ok().shows("Go");
}

#[tokio::test]
async fn an_action_that_lands_on_an_error_page_gives_its_status() {
    let page = "<form action=/status?code=500 method=post><input aria-label=Name><button>Send</button></form><button>Stay</button>";
    let (site, client) = (Site::with_pages(&[("/", page)]).await, common_client().await);
    let session = client.open(&site.url("/")).await;
    assert!(session.call("click", json!({ "element": "Stay" })).await.ok()["http_status"].is_null());
    let commands = json!([{ "action": "click", "element": "Send" }, { "action": "wait", "ms": 1 }]);
    for (tool, body) in [
        ("click", json!({ "element": "Send" })),
        ("type", json!({ "element": "Name", "text": "Ada", "press_enter": true })),
        ("act", json!({ "commands": commands })),
    ] {
        let reply = session.call(tool, body).await;
        assert_eq!((&reply["http_status"], reply.error()), (&json!(500), (tool == "act").then_some("write_failed")));
        session.call("navigate", json!({ "url": site.url("/") })).await.ok();
    }
}
