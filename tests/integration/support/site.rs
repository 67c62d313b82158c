//! A web server on loopback for the browser to visit.
//!
//! It serves a test's own pages and routes, then `tests/cases/pages`, where `NAME.headers` adds response headers, and:
//!
//! | route | answer |
//! |---|---|
//! | `/slow?ms=N&body=TEXT` | the text, after that long |
//! | `/redirect?to=URL` | a 302 |
//! | `/status?code=N` | that status |
//! | `/hang` | none, ever |
//! | `/sse` | an endless event stream |
//! | `/words?text=T&gap=N` | an event stream of T's words, N ms apart, which then ends. The word `~` is only a gap |
//! | `/keep?to=URL` | a 204, or a 303 to the URL. The site keeps the request's body |
//! | `/drop` | none: the connection breaks |
//! | `/download?name=FILE` | a small attachment |
//! | `/guarded/FILE` | that file, behind HTTP authentication as `reader:open-sesame` |
//!
//! With `after=N`, each of them waits N ms first.

use std::collections::HashMap;
use std::convert::Infallible;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{Query, Request};
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::{map_request, map_response};
use axum::response::sse::{Event, Sse};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::any;
use futures_util::{StreamExt, stream};
use parking_lot::Mutex;
use tokio_util::task::AbortOnDropHandle;

use super::{eventually, project_path};

const EVENT_INTERVAL: Duration = Duration::from_millis(250);

type Kept = Arc<Mutex<Vec<String>>>;

/// A request that reached a site.
#[derive(Clone, Debug)]
pub struct Seen {
    pub method: String,
    pub path: String,
    pub query: String,
    pub headers: HeaderMap,
}

impl Seen {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }
}

pub struct SiteBuilder {
    routes: Router,
    folder: PathBuf,
}

impl SiteBuilder {
    pub fn page(self, path: &str, html: &str) -> Self {
        self.routes(Router::new().route(path, any(Html(html.to_owned()))))
    }

    pub fn routes(self, routes: Router) -> Self {
        Self { routes: self.routes.merge(routes), ..self }
    }

    /// Serves another folder's files, by its path from the repository's root.
    pub fn folder(self, relative: &str) -> Self {
        Self { folder: project_path(relative), ..self }
    }

    pub async fn start(self) -> Site {
        let seen = Arc::new(Mutex::new(Vec::new()));
        let (record, kept) = (seen.clone(), Kept::default());
        let keeper = kept.clone();
        let app = self
            .routes
            .fallback(move |request: Request| built_in(self.folder.clone(), keeper.clone(), request))
            .layer(map_response(forbid_caching))
            .layer(map_request(move |request: Request| {
                record.lock().push(Seen {
                    method: request.method().to_string(),
                    path: request.uri().path().to_owned(),
                    query: request.uri().query().unwrap_or_default().to_owned(),
                    headers: request.headers().clone(),
                });
                std::future::ready(request)
            }));
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let port = listener.local_addr().unwrap().port();
        let server = tokio::spawn(async move { axum::serve(listener, app).await.unwrap() });
        Site { port, seen, kept, _server: AbortOnDropHandle::new(server) }
    }
}

/// Stops accepting connections when dropped.
pub struct Site {
    pub port: u16,
    seen: Arc<Mutex<Vec<Seen>>>,
    kept: Kept,
    _server: AbortOnDropHandle<()>,
}

impl Site {
    pub fn builder() -> SiteBuilder {
        SiteBuilder { routes: Router::new(), folder: project_path("tests/cases/pages") }
    }

    pub async fn start() -> Self {
        Self::builder().start().await
    }

    /// A site with these paths and their HTML.
    pub async fn with_pages(pages: &[(&str, &str)]) -> Self {
        pages.iter().fold(Self::builder(), |site, (path, html)| site.page(path, html)).start().await
    }

    /// `http://127.0.0.1:PORT`, then `path`.
    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    /// The same server as another site: `http://localhost:PORT`, then `path`.
    pub fn cross_site_url(&self, path: &str) -> String {
        format!("http://localhost:{}{path}", self.port)
    }

    /// The bodies that were sent to `/keep`.
    pub fn kept(&self) -> Vec<String> {
        self.kept.lock().clone()
    }

    pub fn requests(&self) -> Vec<Seen> {
        self.seen.lock().clone()
    }

    pub fn requests_to(&self, path: &str) -> Vec<Seen> {
        self.requests().into_iter().filter(|seen| seen.path == path).collect()
    }

    /// The latest request to this path, once there is one.
    pub async fn wait_for(&self, path: &str) -> Seen {
        eventually(&format!("a request to {path}"), async || self.requests_to(path).pop()).await
    }
}

async fn forbid_caching(mut response: Response) -> Response {
    response.headers_mut().entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    response
}

async fn built_in(folder: PathBuf, kept: Kept, request: Request) -> Response {
    let Query(query) = Query::<HashMap<String, String>>::try_from_uri(request.uri()).unwrap_or_default();
    let given = |name: &str, default: &str| query.get(name).map_or(default, String::as_str).to_owned();
    tokio::time::sleep(Duration::from_millis(given("after", "0").parse().unwrap())).await;
    match request.uri().path() {
        "/keep" => {
            let body = axum::body::to_bytes(request.into_body(), usize::MAX).await.unwrap();
            kept.lock().push(String::from_utf8_lossy(&body).into_owned());
            query.get("to").map_or(StatusCode::NO_CONTENT.into_response(), |to| Redirect::to(to).into_response())
        }
        // Unwinding ends the connection's task, and unlike a panic it prints nothing.
        "/drop" => std::panic::resume_unwind(Box::new(())),
        "/words" => {
            let gap = Duration::from_millis(given("gap", "100").parse().unwrap());
            let words: Vec<_> = given("text", "").split(' ').map(str::to_owned).collect();
            let events = stream::iter(words).filter_map(move |word| async move {
                tokio::time::sleep(gap).await;
                (word != "~").then(|| Ok::<_, Infallible>(Event::default().data(word)))
            });
            Sse::new(events).into_response()
        }
        "/slow" => {
            tokio::time::sleep(Duration::from_millis(given("ms", "1000").parse().unwrap())).await;
            given("body", "").into_response()
        }
        "/redirect" => (StatusCode::FOUND, [(header::LOCATION, given("to", "/"))]).into_response(),
        "/status" => {
            let code = given("code", "200");
            (code.parse::<StatusCode>().unwrap(), format!("status {code}")).into_response()
        }
        "/hang" => std::future::pending().await,
        "/sse" => Sse::new(stream::unfold(1, async |count: u64| {
            tokio::time::sleep(if count > 1 { EVENT_INTERVAL } else { Duration::ZERO }).await;
            Some((Ok::<_, Infallible>(Event::default().data(count.to_string())), count + 1))
        }))
        .into_response(),
        "/download" => {
            let disposition = format!("attachment; filename=\"{}\"", given("name", "file.txt"));
            ([(header::CONTENT_DISPOSITION, disposition)], b"fixture download\n".as_slice()).into_response()
        }
        path if path.contains("..") => StatusCode::BAD_REQUEST.into_response(),
        path if let Some(name) = path.strip_prefix("/guarded/") => {
            if request.headers().get(header::AUTHORIZATION).is_some_and(|it| it == "Basic cmVhZGVyOm9wZW4tc2VzYW1l") {
                return file(folder.join(name));
            }
            let challenge = [(header::WWW_AUTHENTICATE, "Basic realm=\"Staging\"")];
            (StatusCode::UNAUTHORIZED, challenge, "Sign in first").into_response()
        }
        path => file(folder.join(path.trim_start_matches('/'))),
    }
}

fn file(path: PathBuf) -> Response {
    let Ok(bytes) = std::fs::read(&path) else { return (StatusCode::NOT_FOUND, "not found").into_response() };
    let kind = mime_guess::from_path(&path).first_or_octet_stream();
    let charset = if kind.type_() == "text" { "; charset=utf-8" } else { "" };
    let mut response = ([(header::CONTENT_TYPE, format!("{kind}{charset}"))], bytes).into_response();
    let extra = std::fs::read_to_string(format!("{}.headers", path.display())).unwrap_or_default();
    for (name, value) in extra.lines().filter_map(|line| line.split_once(':')) {
        response.headers_mut().insert(name.trim().parse::<HeaderName>().unwrap(), value.trim().parse().unwrap());
    }
    response
}
