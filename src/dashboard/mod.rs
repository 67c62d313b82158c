//! The dashboard's static files. They hold no data, so they need no token.

use axum::{
    Router,
    extract::Path,
    http::header,
    response::{IntoResponse, Redirect, Response},
    routing::get,
};
use include_dir::{Dir, include_dir};
use url::Url;

use crate::contract::{Code, Result};

/// Trusted Types without any policy make `innerHTML` and its kin throw, so a page's text cannot become markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; trusted-types 'none'";
const NOBODY: &str = "'none'";

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/dashboard/files");

/// `embed_origins` may frame a share's page. The signed-in dashboard acts for a whole tenant, so nobody may frame that.
pub fn router<S: Clone + Send + Sync + 'static>(embed_origins: &[Url]) -> Router<S> {
    let origins: Vec<_> = embed_origins.iter().map(|url| url.origin().ascii_serialization()).collect();
    let embedders = if origins.is_empty() { NOBODY.to_owned() } else { origins.join(" ") };
    let index = get(async || file("index.html", NOBODY));
    Router::new()
        .route("/", get(async || Redirect::temporary("/ui")))
        .route("/ui/shared", get(move || async move { file("index.html", &embedders) }))
        .route("/ui", index.clone())
        .route("/ui/", index)
        .route("/ui/{*name}", get(async |Path(name): Path<String>| file(&name, NOBODY)))
}

fn file(name: &str, frame_ancestors: &str) -> Result<Response> {
    let file =
        FILES.get_file(name).ok_or_else(|| Code::NotFound.because("The dashboard has no such file. It is at /ui."))?;
    let kind = format!("{}; charset=utf-8", mime_guess::from_path(name).first_or_text_plain());
    let policy = format!("{POLICY}; frame-ancestors {frame_ancestors}");
    let headers = [
        (header::CONTENT_TYPE, kind.as_str()),
        (header::CONTENT_SECURITY_POLICY, policy.as_str()),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-cache"),
    ];
    Ok((headers, file.contents()).into_response())
}
