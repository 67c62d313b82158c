//! `cdp_url`, with the real clients and with bare commands.

mod clients;
mod expectations;
mod lifetime;
mod walls;
mod wire;

use axum::{
    Form, Json, Router,
    extract::{DefaultBodyLimit, Multipart},
    http::{HeaderMap, header},
    response::{Html, Redirect},
    routing::{any, post},
};

use self::wire::Wire;
use crate::support::*;

async fn desk() -> Site {
    let sign_in = async |Form(form): Form<Value>| {
        ([(header::SET_COOKIE, format!("user={}", form["user"].as_str().unwrap()))], Redirect::to("/me"))
    };
    let me = async |headers: HeaderMap| {
        let user = headers.get(header::COOKIE).and_then(|it| it.to_str().ok()?.strip_prefix("user="));
        Html(format!("You are {}", user.unwrap_or("nobody")))
    };
    let upload = async |mut form: Multipart| {
        let file = form.next_field().await.unwrap().unwrap();
        let name = file.file_name().unwrap().to_owned();
        Html(format!("Got {name} with {} bytes", file.bytes().await.unwrap().len()))
    };
    let echo = async |headers: HeaderMap| {
        Json(headers.iter().map(|(name, value)| (name.to_string(), value.to_str().unwrap())).collect::<Value>())
    };
    let routes = Router::new().route("/sign-in", post(sign_in)).route("/me", any(me)).route("/headers", any(echo));
    let routes = routes.route("/upload", post(upload)).layer(DefaultBodyLimit::disable());
    Site::builder().routes(routes).folder("tests/web/devtools/site").start().await
}

fn scripter(service: &Service) -> Client {
    service.fresh_client().with_scopes(&["cdp", "evaluate", "storage"])
}

async fn open_for_scripts(client: &Client, url: &str, mut options: Value) -> Session {
    (options["url"], options["cdp"], options["timeout_ms"]) = (url.into(), true.into(), 60_000.into());
    client.open_with(options).await
}

/// The session's `cdp_url` at one node.
fn address(session: &Session, service: &Service) -> String {
    let token = session.opened.str("cdp_url").rsplit('/').next().unwrap();
    format!("{}/cdp/devtools/browser/{token}", service.url.replacen("http", "ws", 1))
}
