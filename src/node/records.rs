//! What is stored for a tenant, as far as a caller may see it. Any node can give it.

use bytes::Bytes;
use futures_util::Stream;
use uuid::Uuid;

use super::core::Node;
use crate::{
    auth::{Caller, Scope},
    budget::Grant,
    contract::{Code, Result, SessionId},
    session::{
        Workspace,
        record::{ReplayScript, ReplayScriptWriter},
    },
    store::{FileKind, NewFile, ProfileInfo, SessionFilter, SessionInfo, Step, StoredFile, TenantStore},
};

pub struct Records<'a> {
    store: TenantStore<'a>,
    caller: &'a Caller,
    workspace: &'a Workspace,
}

impl<'a> Records<'a> {
    pub fn of(node: &'a Node, caller: &'a Caller) -> Self {
        Self { store: node.store().tenant(&caller.tenant), caller, workspace: &node.host.workspace }
    }

    pub async fn session(&self, id: SessionId) -> Result<SessionInfo> {
        let info = self.store.session(id).await?;
        authorize(self.caller, info.internal).map(|()| info)
    }

    pub async fn sessions(&self, filter: SessionFilter<'_>) -> Result<Vec<SessionInfo>> {
        self.store.sessions(filter, self.caller.has(Scope::Internal)).await
    }

    /// Oldest first, from the step after `after`, and whether more follow.
    pub async fn timeline(&self, id: SessionId, after: i64, limit: u32) -> Result<(Vec<Step>, bool)> {
        self.session(id).await?;
        self.store.steps(id, after, limit, true).await
    }

    pub async fn script(&self, id: SessionId) -> Result<ReplayScript> {
        self.session(id).await?;
        let (mut writer, mut after) = (ReplayScriptWriter::default(), 0);
        loop {
            let (steps, has_more) = self.store.steps(id, after, 1_000, false).await?;
            after = steps.last().map_or(after, |last| last.id);
            steps.into_iter().try_for_each(|step| writer.add(step))?;
            if !has_more {
                return Ok(writer.finish());
            }
        }
    }

    /// Returns its id and size.
    pub async fn add_file(&self, name: &str, content: impl Stream<Item = Result<Bytes>>) -> Result<(Uuid, usize)> {
        self.store
            .insert_file(NewFile { id: Uuid::new_v4(), kind: FileKind::File, name, internal: false }, content)
            .await
    }

    pub async fn file(&self, id: Uuid) -> Result<Option<StoredFile>> {
        let file = self.store.file(id).await?;
        authorize(self.caller, file.as_ref().is_some_and(|file| file.internal)).map(|()| file)
    }

    pub async fn file_piece(&self, file: &StoredFile, offset: usize) -> Result<Vec<u8>> {
        self.store.file_piece(file.id, offset).await
    }

    /// The whole file, and the room that it takes in memory.
    pub async fn file_bytes(&self, file: &StoredFile) -> Result<(Vec<u8>, Grant)> {
        let room = self.workspace.memory(&self.caller.tenant, file.size).await?;
        Ok((self.store.file_bytes(file).await?, room))
    }

    /// Returns whether there was one.
    pub async fn delete_file(&self, id: Uuid) -> Result<bool> {
        self.store.delete_file(id, self.caller.has(Scope::Internal)).await
    }

    pub async fn profiles(&self) -> Result<Vec<ProfileInfo>> {
        self.store.profiles().await
    }

    /// Returns whether there was one.
    pub async fn delete_profile(&self, name: &str) -> Result<bool> {
        self.store.delete_profile(name).await
    }
}

/// What could reach the local service may hold its pages, so it takes the same scope to see.
pub(super) fn authorize(caller: &Caller, is_internal: bool) -> Result<()> {
    if is_internal && !caller.has(Scope::Internal) {
        return Err(
            Code::Forbidden.because("This needs a token with the internal scope, as its session was opened with.")
        );
    }
    Ok(())
}
