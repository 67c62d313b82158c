//! A site that sends every kind of request, or receives them.
//!
//! | route | answer |
//! |---|---|
//! | `/aim.html` | sends groups of requests to another site's `/hit/LABEL/KIND` |
//! | `/hit/LABEL/KIND` | nothing much, of a type that suits the kind |
//! | `/page?html=HTML&header=NAME:VALUE` | that page |

use std::collections::HashMap;

use axum::Router;
use axum::extract::{Path, Query};
use axum::http::{HeaderName, header};
use axum::response::{AppendHeaders, Html, IntoResponse};
use axum::routing::any;
use url::form_urlencoded::Serializer;

use crate::support::{Site, SiteBuilder};

/// The groups of `web/aim.js`, and the kinds of request in each.
pub const SUBRESOURCES: (&str, &str) = (
    "subresources",
    "image script module style preload prefetch background video font fetch post anonymous keepalive forged marked \
     xhr beacon events socket",
);
pub const FRAMES: (&str, &str) = ("frames", "frame anonymous-frame object srcdoc blank-frame form");
pub const WORKERS: (&str, &str) = (
    "workers",
    "worker worker-socket worker-import nested-worker blob-worker shared-worker shared-worker-socket \
     shared-worker-import service-worker service-worker-socket service-worker-import",
);
pub const WINDOWS: (&str, &str) = ("windows", "popup noopener noreferrer blank-popup form-popup");
/// A browser may ignore these.
pub const HINTS: (&str, &str) = ("hints", "preconnect speculation");
pub const OPAQUE: (&str, &str) = ("opaque", "sandboxed sandboxed-frame data-frame data-worker");

pub fn site() -> SiteBuilder {
    let routes = Router::new().route("/hit/{label}/{kind}", any(hit)).route("/page", any(given_page));
    Site::builder().folder("tests/integration/walls/web").routes(routes)
}

/// The path of a page that sends these groups to the origin `target`.
pub fn aim(groups: &[(&str, &str)], target: &str, label: &str) -> String {
    let names: Vec<_> = groups.iter().map(|(name, _)| *name).collect();
    with_query("/aim.html", &[("groups", &names.join(",")), ("target", target), ("label", label)])
}

pub fn kinds<'a>(groups: &'a [(&str, &'a str)]) -> impl Iterator<Item = &'a str> {
    groups.iter().flat_map(|(_, kinds)| kinds.split_whitespace())
}

/// The path of a page with this content.
pub fn page(html: &str) -> String {
    with_query("/page", &[("html", html)])
}

pub fn page_with_header(header: &str, html: &str) -> String {
    with_query("/page", &[("html", html), ("header", header)])
}

pub fn redirect(to: &str) -> String {
    with_query("/redirect", &[("to", to)])
}

fn with_query(path: &str, pairs: &[(&str, &str)]) -> String {
    format!("{path}?{}", Serializer::new(String::new()).extend_pairs(pairs).finish())
}

async fn hit(Path((_, kind)): Path<(String, String)>) -> impl IntoResponse {
    let is_script = ["script", "module", "import"].iter().any(|suffix| kind.ends_with(suffix));
    let headers = [
        (header::CONTENT_TYPE, if is_script { "text/javascript" } else { "text/html" }),
        (header::ACCESS_CONTROL_ALLOW_ORIGIN, "*"),
        (header::ACCESS_CONTROL_ALLOW_HEADERS, "*"),
        (header::ACCESS_CONTROL_ALLOW_METHODS, "*"),
    ];
    (headers, format!("// {kind}"))
}

async fn given_page(Query(given): Query<HashMap<String, String>>) -> impl IntoResponse {
    let header = given.get("header").and_then(|line| line.split_once(':'));
    let header = header.map(|(name, value)| (name.parse::<HeaderName>().unwrap(), value.trim().to_owned()));
    (AppendHeaders(header), Html(format!("<!doctype html><meta charset=utf-8><body>{}", given["html"])))
}
