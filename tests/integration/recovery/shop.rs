//! A site with a login, web storage, and buttons whose requests can be counted.

use std::collections::HashMap;

use axum::Router;
use axum::extract::Query;
use axum::http::{HeaderMap, header};
use axum::response::{Html, IntoResponse, Redirect};
use axum::routing::{get, post};

use crate::support::*;

const CONTROLS: &str = r#"
<p id="stored"></p>
<button onclick="localStorage.theme = 'dark'; sessionStorage.step = 'two'; show()">Remember</button>
<input id="order" aria-label="Order">
<button onclick="fetch('/count?' + order.value, {method: 'POST'})">Count</button>
<form method="post" action="/pay"><button>Pay</button></form>
<form method="post" action="/hang"><button>Stall</button></form>
<script>
const show = () => stored.textContent = `theme=${localStorage.theme} step=${sessionStorage.step}`;
show();
</script>"#;

pub async fn shop() -> Site {
    let routes = Router::new()
        .route("/", get(home))
        .route("/login", get(log_in))
        .route("/logout", get(async || ([(header::SET_COOKIE, "user=; Max-Age=0")], Redirect::to("/"))))
        .route("/count", post("counted"))
        .route("/pay", post(Html("<h1>Paid</h1>")));
    Site::builder().routes(routes).start().await
}

async fn home(headers: HeaderMap) -> Html<String> {
    let cookies = headers.get(header::COOKIE).map_or("", |cookies| cookies.to_str().unwrap());
    let user = cookies.split("; ").find_map(|cookie| cookie.strip_prefix("user="));
    Html(format!("<title>Shop</title><h1>Hello {}</h1>{CONTROLS}", user.unwrap_or("stranger")))
}

/// The hardest kind to keep: it ends with the browser, and scripts cannot see it.
async fn log_in(Query(query): Query<HashMap<String, String>>) -> impl IntoResponse {
    ([(header::SET_COOKIE, format!("user={}; HttpOnly", query["user"]))], Redirect::to("/"))
}

/// A session in which ann has logged in and filled both kinds of storage.
pub async fn logged_in(client: &Client, shop: &Site) -> Session {
    let session = client.open(&shop.url("/login?user=ann")).await;
    session.click("Remember").await.shows(REMEMBERED);
    session
}

pub const REMEMBERED: &str = "# Hello ann theme=dark step=two";
