//! Stored screenshots and files.

use std::sync::Arc;

use axum::{
    Extension,
    extract::{Multipart, Path, State, multipart::MultipartError},
    http::{StatusCode, header},
    response::IntoResponse,
};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::{
    api::{
        answer::{Answer, Done, success},
        app::App,
        input::{BODY_DEADLINE, late_body},
    },
    auth::Caller,
    contract::{Code, Error, Result},
    node::{FileKind, MAX_FILE_BYTES, Records, StoredFile},
};

const MAX_NAME_BYTES: usize = 200;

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
pub async fn upload_file(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    form: Multipart,
) -> Result<Answer> {
    let (name, bytes) = tokio::time::timeout(BODY_DEADLINE, only_file(form)).await.map_err(|_| late_body())??;
    let (size, content_type) = (bytes.len(), mime_guess::from_path(&name).first_or_octet_stream().to_string());
    let file = StoredFile { kind: FileKind::File, name, content_type, internal: false, bytes };
    let file_id = Records::of(&app.node, &caller).add_file(&file).await?;
    let uploaded = Uploaded { file_id, file_path: FileKind::File.path(file_id), name: file.name, size };
    Ok(Answer { status: StatusCode::CREATED, ..success(uploaded) })
}

async fn only_file(mut form: Multipart) -> Result<(String, Vec<u8>)> {
    let too_large = || Code::TooLarge.because("A file may be at most 50 MB.");
    let refuse = |cause: MultipartError| match cause.status() {
        StatusCode::PAYLOAD_TOO_LARGE => too_large(),
        _ => Error::invalid(format!("The multipart body could not be read: {}.", cause.body_text())),
    };
    let one_file = || Error::invalid("Send exactly one file, as in: curl -F file=@report.pdf");
    let field = form.next_field().await.map_err(refuse)?.ok_or_else(one_file)?;
    let name = plain_name(field.file_name().ok_or_else(one_file)?);
    let bytes = field.bytes().await.map_err(refuse)?;
    match form.next_field().await.map_err(refuse)? {
        Some(_) => Err(one_file()),
        None if bytes.len() > MAX_FILE_BYTES => Err(too_large()),
        None => Ok((name, bytes.into())),
    }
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

/// Get a file
///
/// A download, an upload or a PDF. It stays after its session has closed, until it expires.
#[utoipa::path(get, path = "/v1/files/{file_id}", tag = "Files", params(("file_id" = Uuid, Path)),
    responses((status = 200, content((inline(Binary) = "application/octet-stream"), (inline(Binary) = "*/*")))))]
pub async fn get_file(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    Path(id): Path<String>,
) -> Result<impl IntoResponse> {
    load(&app, &caller, &id).await.map(serve)
}

/// Get a screenshot
///
/// It stays after its session has closed, until it expires.
#[utoipa::path(get, path = "/v1/screenshots/{screenshot_id}", tag = "Files", params(("screenshot_id" = Uuid, Path)),
    responses((status = 200, content((inline(Binary) = "image/png"), (inline(Binary) = "image/jpeg"), (inline(Binary) = "image/webp")))))]
pub async fn get_screenshot(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    Path(id): Path<String>,
) -> Result<impl IntoResponse> {
    load_screenshot(&app, &caller, &id).await.map(serve)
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
    load_screenshot(&app, &caller, &id).await?;
    delete_file(app, caller, id).await
}

pub async fn load(app: &App, caller: &Caller, id: &str) -> Result<StoredFile> {
    Records::of(&app.node, caller).file(file_id(id)?).await?.ok_or_else(not_found)
}

async fn load_screenshot(app: &App, caller: &Caller, id: &str) -> Result<StoredFile> {
    Some(load(app, caller, id).await?).filter(|file| file.kind == FileKind::Screenshot).ok_or_else(not_found)
}

/// A page chose these bytes, so nothing in them may run on our origin.
fn serve(file: StoredFile) -> impl IntoResponse {
    let disposition = if file.kind == FileKind::Screenshot { "inline" } else { "attachment" };
    let ascii_name = file.name.replace(|it: char| !(it.is_ascii_alphanumeric() || "._- ".contains(it)), "_");
    let exact_name = utf8_percent_encode(&file.name, NON_ALPHANUMERIC);
    let headers = [
        (header::CONTENT_TYPE, file.content_type),
        (
            header::CONTENT_DISPOSITION,
            format!("{disposition}; filename=\"{ascii_name}\"; filename*=UTF-8''{exact_name}"),
        ),
        (header::CONTENT_SECURITY_POLICY, "sandbox; default-src 'none'".into()),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff".into()),
    ];
    (headers, file.bytes)
}

fn file_id(text: &str) -> Result<Uuid> {
    text.trim().parse().map_err(|_| not_found())
}

fn not_found() -> Error {
    Code::NotFound.because("There is no such file. It may have expired.")
}
