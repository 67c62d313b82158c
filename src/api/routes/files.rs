//! Stored screenshots and files.

use std::sync::Arc;

use axum::{
    Extension,
    body::Body,
    extract::{Path, Request, State},
    http::{StatusCode, header},
    response::IntoResponse,
};
use futures_util::stream;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use tracing::Instrument;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::{
    api::{
        answer::{Answer, Done, success},
        app::App,
        call::Sender,
        file_form::FileForm,
        input::BODY_DEADLINE,
        middleware::counted,
    },
    auth::Caller,
    contract::{Code, Error, Result},
    node::{FileKind, PIECE_BYTES, Records, StoredFile, task_tokens},
};

#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
#[expect(dead_code, reason = "it only describes bytes in the OpenAPI document")]
struct Binary(Vec<u8>);

#[derive(ToSchema)]
#[expect(dead_code, reason = "it only describes the form in the OpenAPI document")]
struct UploadForm {
    #[schema(inline)]
    file: Binary,
}

#[derive(Serialize, ToSchema)]
struct Uploaded {
    /// For the `upload` action of `act`.
    file_id: Uuid,
    file_path: String,
    name: String,
    size: usize,
}

/// Upload a file
///
/// One file of at most 50 MB, to hand to a page with the `upload` action.
#[utoipa::path(post, path = "/v1/files", tag = "Files", request_body(content = UploadForm, content_type = "multipart/form-data"),
    responses((status = 201, body = Uploaded)))]
pub async fn upload_file(State(app): State<Arc<App>>, sender: Sender, request: Request) -> Result<Answer> {
    let (node, caller) = (app.node.clone(), sender.caller.clone());
    let storing = async move {
        let (records, mut form) = (Records::of(&app.node, &sender.caller), FileForm::read(request).await?);
        let (name, content) = form.file().await?;
        let (file_id, size) = records.add_file(&name, content).await?;
        let ending = form.end().await;
        if ending.is_err() {
            records.delete_file(file_id).await?;
        }
        ending.map(|()| Uploaded { file_id, file_path: FileKind::File.path(file_id), name, size })
    };
    let storing = async move { task_tokens::counted(&node, &caller, storing).await };
    // A task of its own clears away the parts of a file whose client has hung up.
    let uploaded = tokio::spawn(storing.in_current_span()).await.map_err(Error::internal)??;
    Ok(Answer { status: StatusCode::CREATED, ..success(uploaded) })
}

/// Get a file
///
/// A download, an upload or a PDF. It stays after its session has closed, until it expires.
#[utoipa::path(get, path = "/v1/files/{file_id}", tag = "Files", params(("file_id" = Uuid, Path)),
    responses((status = 200, content((inline(Binary) = "application/octet-stream"), (inline(Binary) = "*/*")))))]
pub async fn get_file(
    State(app): State<Arc<App>>,
    sender: Sender,
    Path(id): Path<String>,
) -> Result<impl IntoResponse> {
    find(&app, &sender.caller, &id).await.map(|file| serve(app, sender, file))
}

/// Get a screenshot
///
/// It stays after its session has closed, until it expires.
#[utoipa::path(get, path = "/v1/screenshots/{screenshot_id}", tag = "Files", params(("screenshot_id" = Uuid, Path)),
    responses((status = 200, content((inline(Binary) = "image/png"), (inline(Binary) = "image/jpeg"), (inline(Binary) = "image/webp")))))]
pub async fn get_screenshot(
    State(app): State<Arc<App>>,
    sender: Sender,
    Path(id): Path<String>,
) -> Result<impl IntoResponse> {
    find_screenshot(&app, &sender.caller, &id).await.map(|file| serve(app, sender, file))
}

/// Delete a file
///
/// Its bytes no longer count against the quota.
#[utoipa::path(delete, path = "/v1/files/{file_id}", tag = "Files", params(("file_id" = Uuid, Path)), responses((status = 200, body = Done)))]
pub async fn delete_file(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    Path(id): Path<String>,
) -> Result<Answer> {
    let deleted = Records::of(&app.node, &caller).delete_file(file_id(&id)?).await?;
    deleted.then(|| success(Done {})).ok_or_else(not_found)
}

/// Delete a screenshot
///
/// Its bytes no longer count against the quota.
#[utoipa::path(delete, path = "/v1/screenshots/{screenshot_id}", tag = "Files", params(("screenshot_id" = Uuid, Path)),
    responses((status = 200, body = Done)))]
pub async fn delete_screenshot(app: State<Arc<App>>, caller: Extension<Caller>, id: Path<String>) -> Result<Answer> {
    find_screenshot(&app, &caller, &id).await?;
    delete_file(app, caller, id).await
}

pub async fn find(app: &App, caller: &Caller, id: &str) -> Result<StoredFile> {
    Records::of(&app.node, caller).file(file_id(id)?).await?.ok_or_else(not_found)
}

async fn find_screenshot(app: &App, caller: &Caller, id: &str) -> Result<StoredFile> {
    Some(find(app, caller, id).await?).filter(|file| file.kind == FileKind::Screenshot).ok_or_else(not_found)
}

/// A page chose these bytes, so nothing in them may run on our origin.
fn serve(app: Arc<App>, sender: Sender, file: StoredFile) -> impl IntoResponse {
    let disposition = if file.kind == FileKind::Screenshot { "inline" } else { "attachment" };
    let ascii_name = file.name.replace(|it: char| !(it.is_ascii_alphanumeric() || "._- ".contains(it)), "_");
    let exact_name = utf8_percent_encode(&file.name, NON_ALPHANUMERIC);
    let headers = [
        (header::CONTENT_TYPE, file.content_type.clone()),
        (header::CONTENT_LENGTH, file.size.to_string()),
        (
            header::CONTENT_DISPOSITION,
            format!("{disposition}; filename=\"{ascii_name}\"; filename*=UTF-8''{exact_name}"),
        ),
        (header::CONTENT_SECURITY_POLICY, "sandbox; default-src 'none'".into()),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff".into()),
    ];
    (headers, pieces(app, sender, file))
}

/// Each is fetched when the client has taken the one before.
fn pieces(app: Arc<App>, sender: Sender, file: StoredFile) -> Body {
    let pieces = stream::try_unfold((app, sender, file, 0), async |(app, sender, file, offset)| {
        if offset >= file.size {
            return Ok(None);
        }
        let room = sender.admitted.unsent.take_within(PIECE_BYTES, BODY_DEADLINE).await?;
        let piece = Records::of(&app.node, &sender.caller).file_piece(&file, offset).await?;
        let end = offset + piece.len();
        Ok::<_, Error>(Some((counted(piece.into(), room, sender.admitted.clone()), (app, sender, file, end))))
    });
    Body::from_stream(pieces)
}

fn file_id(text: &str) -> Result<Uuid> {
    text.trim().parse().map_err(|_| not_found())
}

fn not_found() -> Error {
    Code::NotFound.because("There is no such file. It may have expired.")
}
