use sqlx::{FromRow, query, query_as};
use uuid::Uuid;

use super::{TenantStore, storable};
use crate::contract::{Code, Error, Result};

pub const MAX_FILE_BYTES: usize = 50 << 20;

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

#[derive(FromRow)]
pub struct StoredFile {
    pub kind: FileKind,
    pub name: String,
    pub content_type: String,
    /// It came from a session that could reach the local service.
    pub internal: bool,
    pub bytes: Vec<u8>,
}

pub(super) fn storage_full() -> Error {
    Code::QuotaExceeded
        .because("This tenant's stored files and profiles fill its quota. Delete some, or wait until they expire.")
        .retry_after(3600)
}

impl TenantStore<'_> {
    pub async fn insert_file(&self, file: &StoredFile) -> Result<Uuid> {
        let id = Uuid::new_v4();
        let insert = query(
            "insert into files (tenant, id, kind, name, content_type, internal, size, bytes)
             select $1, $2, $3, $4, $5, $6, length($7), $7 where has_room_for_bytes($1, length($7), $8)",
        );
        let insert = (insert.bind(self.tenant).bind(id).bind(file.kind).bind(storable(&file.name)))
            .bind(&file.content_type)
            .bind(file.internal)
            .bind(&file.bytes)
            .bind(self.settings.default_quota.max_stored_bytes);
        if self.queries.bulk().run(insert).await? { Ok(id) } else { Err(storage_full()) }
    }

    pub async fn file(&self, id: Uuid) -> Result<Option<StoredFile>> {
        let file = query_as(
            "select kind, name, content_type, internal, bytes from files
             where tenant = $1 and id = $2 and created_at > now() - make_interval(secs => $3)",
        );
        self.queries
            .bulk()
            .first(file.bind(self.tenant).bind(id).bind(self.settings.file_retention.as_secs_f64()))
            .await
    }

    pub async fn delete_file(&self, id: Uuid, with_internal: bool) -> Result<bool> {
        let delete = query("delete from files where tenant = $1 and id = $2 and ($3 or not internal)");
        self.queries.bulk().run(delete.bind(self.tenant).bind(id).bind(with_internal)).await
    }
}
