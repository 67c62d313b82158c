//! Screenshots and files. They go in and out piece by piece, so that none has to be in memory whole.

use std::pin::pin;

use bytes::Bytes;
use futures_util::{Stream, TryStreamExt};
use sqlx::{FromRow, query, query_as};
use uuid::Uuid;

use super::{TenantStore, connections::unavailable, storable};
use crate::contract::{Code, Error, Result, SessionId};

pub const MAX_FILE_BYTES: usize = 50 << 20;
/// A file is written in parts of about this size.
const PART_BYTES: usize = 1 << 20;
/// A file is read in pieces of this size.
pub const PIECE_BYTES: usize = 256 << 10;

#[derive(Clone, Copy, PartialEq, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "lowercase")]
pub enum FileKind {
    Screenshot,
    File,
}

impl FileKind {
    /// Where the API serves it.
    pub fn path(self, id: Uuid) -> String {
        match self {
            Self::Screenshot => format!("/v1/screenshots/{id}"),
            Self::File => format!("/v1/files/{id}"),
        }
    }
}

pub struct NewFile<'a> {
    pub id: Uuid,
    pub kind: FileKind,
    pub name: &'a str,
    /// It came from a session that could reach the local service.
    pub internal: bool,
    pub session_id: Option<Uuid>,
    /// The one that it was sent with, or that its session was opened with.
    pub task_token_id: Option<Uuid>,
    /// The session whose page downloaded it, which makes it an event.
    pub download_of: Option<SessionId>,
}

/// A file without its bytes.
#[derive(Clone, FromRow)]
pub struct StoredFile {
    pub id: Uuid,
    pub kind: FileKind,
    pub name: String,
    pub content_type: String,
    pub internal: bool,
    pub session_id: Option<Uuid>,
    pub task_token_id: Option<Uuid>,
    #[sqlx(try_from = "i64")]
    pub size: usize,
}

impl TenantStore<'_> {
    pub(super) async fn storage_full(&self, wanted: usize) -> Error {
        let (stored, quota) = match self.usage().await {
            Ok(usage) => (usage.stored_bytes, usage.quota.max_stored_bytes),
            Err(error) => return error,
        };
        let advice = match wanted as i64 > quota {
            true => "Only a larger quota helps",
            false => "Delete files or profiles, or wait until files expire",
        };
        let detail = format!(
            "This needs {wanted} bytes or more, and this tenant has stored {stored} of its quota of {quota}. {advice}."
        );
        let refusal = Code::QuotaExceeded.because(detail);
        if quota == 0 { refusal } else { refusal.retry_after(3600) }
    }

    /// Stores all of the content or none of it, and returns the file's id and size.
    pub async fn insert_file(
        &self,
        file: NewFile<'_>,
        content: impl Stream<Item = Result<Bytes>>,
    ) -> Result<(Uuid, usize)> {
        // An earlier try at this file may have left parts, so each try has an id of its own for them.
        let (file_id, id, mut parts) = (file.id, Uuid::new_v4(), 0);
        let inserting = async {
            let (mut content, mut last, mut size) = (pin!(content), Vec::new(), 0);
            while let Some(bytes) = content.try_next().await? {
                for piece in bytes.chunks(PART_BYTES) {
                    size += piece.len();
                    if size > MAX_FILE_BYTES {
                        return Err(Code::TooLarge.because("A file may be at most 50 MB."));
                    }
                    if last.len() >= PART_BYTES {
                        parts += 1;
                        self.insert_part((id, parts), std::mem::take(&mut last), size).await?;
                    }
                    last.extend_from_slice(piece);
                }
            }
            self.join_parts(id, file, last, size).await.map(|()| (file_id, size))
        };
        let inserted = inserting.await;
        if parts > 0 && inserted.as_ref().is_err_and(|error| error.code != Code::DatabaseUnavailable) {
            let _ = self.queries.run(query("delete from file_parts where file_id = $1").bind(id)).await;
        }
        inserted
    }

    async fn insert_part(&self, (id, position): (Uuid, i32), bytes: Vec<u8>, size_so_far: usize) -> Result<()> {
        let insert = query(
            "insert into file_parts (tenant, file_id, position, bytes)
             select $1, $2, $3, $4 where has_room_for_bytes($1, $5, $6)",
        );
        let insert = (insert.bind(self.tenant).bind(id).bind(position).bind(bytes))
            .bind(size_so_far as i64)
            .bind(self.settings.default_quota.max_stored_bytes);
        if self.queries.bulk().run(insert).await? { Ok(()) } else { Err(self.storage_full(size_so_far).await) }
    }

    async fn join_parts(&self, id: Uuid, file: NewFile<'_>, last: Vec<u8>, size: usize) -> Result<()> {
        let insert = query_as(
            "with parts as (
                 delete from file_parts where tenant = $1 and file_id = $2 returning position, bytes
             ), whole as materialized (
                 select coalesce(string_agg(bytes, '' order by position), '') || $7 as bytes from parts
             ), inserted as (
                 insert into files (tenant, id, kind, name, content_type, internal, size, bytes, session_id, task_token_id,
                                    download_of)
                 select $1, $10, $3, $4, $5, $6, $8, bytes, $11, $12, $13 from whole
                 where length(bytes) = $8 and has_room_for_bytes($1, $8, $9) returning 1
             )
             select length(bytes) = $8, exists (select from inserted) from whole",
        );
        let insert = (insert.bind(self.tenant).bind(id).bind(file.kind).bind(storable(file.name)))
            .bind(mime_guess::from_path(file.name).first_or_octet_stream().to_string())
            .bind(file.internal)
            .bind(last)
            .bind(size as i64)
            .bind(self.settings.default_quota.max_stored_bytes)
            .bind(file.id)
            .bind(file.session_id)
            .bind(file.task_token_id)
            .bind(file.download_of);
        match self.queries.bulk().first(insert).await? {
            Some((true, true)) => Ok(()),
            Some((true, false)) => Err(self.storage_full(size).await),
            // The parts do not outlast a crash of Postgres.
            _ => Err(unavailable()),
        }
    }

    pub async fn file(&self, id: Uuid) -> Result<Option<StoredFile>> {
        let file = query_as(
            "select id, kind, name, content_type, internal, size, session_id, task_token_id from files
             where tenant = $1 and id = $2 and created_at > now() - make_interval(secs => $3)",
        );
        self.queries.first(file.bind(self.tenant).bind(id).bind(self.settings.file_retention.as_secs_f64())).await
    }

    /// Up to two files that a caller has sent under this name since the session was opened.
    pub async fn sent_during(&self, session_id: SessionId, name: &str) -> Result<Vec<Uuid>> {
        let found = query_as(
            "select files.id from files, sessions where files.tenant = $1 and sessions.id = $2 and name = $3
               and files.session_id is null and files.created_at >= sessions.created_at
               and (sessions.task_token_id is null or files.task_token_id = sessions.task_token_id) limit 2",
        );
        let found = self.queries.all(found.bind(self.tenant).bind(session_id).bind(storable(name))).await?;
        Ok(found.into_iter().map(|(id,)| id).collect())
    }

    /// At least one byte from `offset` on, which must be inside the file.
    pub async fn file_piece(&self, id: Uuid, offset: usize) -> Result<Vec<u8>> {
        let piece = query_as(
            "select substring(bytes from $3 + 1 for $4) from files where tenant = $1 and id = $2 and length(bytes) > $3",
        );
        let piece = piece.bind(self.tenant).bind(id).bind(offset as i32).bind(PIECE_BYTES as i32);
        let gone = || Code::NotFound.because("The file was deleted while it was being read.");
        self.queries.first(piece).await?.map(|(bytes,)| bytes).ok_or_else(gone)
    }

    pub async fn file_bytes(&self, file: &StoredFile) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(file.size);
        while bytes.len() < file.size {
            bytes.append(&mut self.file_piece(file.id, bytes.len()).await?);
        }
        Ok(bytes)
    }

    /// Those of the ids that are still files.
    pub async fn files_among(&self, ids: &[Uuid]) -> Result<Vec<Uuid>> {
        let found = query_as("select id from files where tenant = $1 and id = any($2)");
        Ok(self.queries.all(found.bind(self.tenant).bind(ids)).await?.into_iter().map(|(id,)| id).collect())
    }

    pub async fn delete_file(&self, id: Uuid, with_internal: bool) -> Result<bool> {
        let delete = query("delete from files where tenant = $1 and id = $2 and ($3 or not internal)");
        self.queries.bulk().run(delete.bind(self.tenant).bind(id).bind(with_internal)).await
    }
}
