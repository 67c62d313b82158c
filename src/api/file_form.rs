//! Reads the one file of a multipart form as it arrives.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use axum::{
    body::{Body, Bytes},
    extract::{FromRequest, Multipart, Request, multipart::MultipartError},
    http::StatusCode,
};
use futures_util::{Stream, StreamExt, stream};
use tokio::time::{Instant, timeout_at};

use super::input::{BODY_DEADLINE, late_body};
use crate::contract::{Code, Error, Result};

const MAX_NAME_BYTES: usize = 200;
/// The parser keeps whatever is not yet known to be a file's content.
const MAX_UNPARSED_BYTES: usize = 1 << 20;

pub struct FileForm {
    parts: Multipart,
    limits: Limits,
}

#[derive(Clone)]
struct Limits {
    deadline: Instant,
    /// The bytes that have come since the parser last gave something.
    unparsed: Arc<AtomicUsize>,
}

impl FileForm {
    pub async fn read(request: Request) -> Result<Self> {
        let limits = Limits { deadline: Instant::now() + BODY_DEADLINE, unparsed: Arc::default() };
        let parts = Multipart::from_request(request.map(|body| limits.guard(body)), &()).await;
        Ok(Self { parts: parts.map_err(|cause| Error::invalid(cause.body_text()))?, limits })
    }

    /// Its name and its content.
    pub async fn file(&mut self) -> Result<(String, impl Stream<Item = Result<Bytes>>)> {
        let limits = &self.limits;
        let field = limits.parse(self.parts.next_field()).await?.ok_or_else(not_one_file)?;
        let name = plain_name(field.file_name().ok_or_else(not_one_file)?);
        let content = stream::try_unfold(field, move |mut field| async move {
            Ok(limits.parse(field.chunk()).await?.map(|chunk| (chunk, field)))
        });
        Ok((name, content))
    }

    /// Fails if anything follows the file.
    pub async fn end(mut self) -> Result<()> {
        self.limits.parse(self.parts.next_field()).await?.map_or(Ok(()), |_| Err(not_one_file()))
    }
}

impl Limits {
    fn guard(&self, body: Body) -> Body {
        let chunks = stream::unfold((body.into_data_stream(), self.unparsed.clone()), async |(mut rest, unparsed)| {
            // The parser would otherwise take all that a fast client has sent before it looks at any of it.
            tokio::task::yield_now().await;
            let chunk = rest.next().await?;
            let before = unparsed.fetch_add(chunk.as_ref().map_or(0, Bytes::len), Ordering::Relaxed);
            let chunk = if before > MAX_UNPARSED_BYTES { Err(axum::Error::new("no part begins")) } else { chunk };
            Some((chunk, (rest, unparsed)))
        });
        Body::from_stream(chunks)
    }

    async fn parse<T>(&self, step: impl Future<Output = Result<T, MultipartError>>) -> Result<T> {
        let parsed = timeout_at(self.deadline, step).await.map_err(|_| late_body())?;
        let unparsed = self.unparsed.swap(0, Ordering::Relaxed);
        parsed.map_err(|cause| match cause.status() {
            StatusCode::PAYLOAD_TOO_LARGE => Code::TooLarge.because("A file may be at most 50 MB."),
            _ if unparsed > MAX_UNPARSED_BYTES => {
                Error::invalid("No part begins within 1 MB of the multipart body. Check the boundary in Content-Type.")
            }
            _ => Error::invalid(format!("The multipart body could not be read: {}.", cause.body_text())),
        })
    }
}

fn not_one_file() -> Error {
    Error::invalid("Send exactly one file, as in: curl -F file=@report.pdf")
}

/// The last part of a path, short enough for any file system. A page judges a file by its extension, so that stays.
fn plain_name(path: &str) -> String {
    let name = path.rsplit(['/', '\\']).next().unwrap_or_default().replace(char::is_control, "_");
    if name.trim_matches(['.', ' ']).is_empty() {
        return "file".into();
    }
    let dot = name.rfind('.').filter(|dot| name.len() - dot < MAX_NAME_BYTES / 2);
    let (stem, extension) = name.split_at(dot.unwrap_or(name.len()));
    format!("{}{extension}", &stem[..stem.floor_char_boundary(MAX_NAME_BYTES - extension.len())])
}
