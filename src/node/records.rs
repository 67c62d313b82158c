//! What is stored for a tenant, as far as a caller may see it. Any node can give it.

use bytes::Bytes;
use futures_util::Stream;
use uuid::Uuid;

use super::core::Node;
use crate::{
    auth::{Caller, Scope},
    budget::Grant,
    contract::{Code, Error, Result, SessionId},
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
        authorize_session(self.caller, id, info.token_id, info.internal).map(|()| info)
    }

    pub async fn sessions(&self, filter: SessionFilter<'_>) -> Result<Vec<SessionInfo>> {
        let of_task = self.caller.task.as_ref().map(|task| (task.id, task.bounds.session_id));
        self.store.sessions(filter, self.caller.has(Scope::Internal), of_task).await
    }

    /// Oldest first, from the step after `after`, and whether more follow.
    pub async fn timeline(&self, id: SessionId, after: i64, limit: u32) -> Result<(Vec<Step>, bool)> {
        self.session(id).await?;
        self.store.steps(id, after, limit, true).await
    }

    /// The `allowed_writes` that would let its run through.
    pub async fn needed_writes(&self, id: SessionId) -> Result<Vec<String>> {
        self.session(id).await?;
        self.store.needed_writes(id).await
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
        let (id, task_token_id) = (Uuid::new_v4(), self.caller.task_token_id());
        let file = NewFile {
            id,
            kind: FileKind::File,
            name,
            internal: false,
            session_id: None,
            task_token_id,
            download_of: None,
        };
        self.store.insert_file(file, content).await
    }

    pub async fn file(&self, id: Uuid) -> Result<Option<StoredFile>> {
        let is_seen = |file: &StoredFile| {
            self.caller.task.as_ref().is_none_or(|task| task.sees(file.session_id, file.task_token_id))
        };
        let file = self.store.file(id).await?.filter(is_seen);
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
        let mut profiles = self.store.profiles().await?;
        if let Some(task) = &self.caller.task {
            profiles.retain(|profile| task.bounds.profiles.contains(&profile.name));
        }
        Ok(profiles)
    }

    /// Returns whether there was one.
    pub async fn delete_profile(&self, name: &str) -> Result<bool> {
        self.store.delete_profile(name).await
    }
}

/// To a task token, a session that is not its own does not exist.
pub(super) fn authorize_session(
    caller: &Caller,
    id: SessionId,
    opened_with: Option<Uuid>,
    is_internal: bool,
) -> Result<()> {
    if caller.task.as_ref().is_some_and(|task| !task.sees(Some(id), opened_with)) {
        return Err(Error::session_not_found());
    }
    authorize(caller, is_internal)
}

/// What could reach the local service may hold its pages, so it takes the same scope to see.
fn authorize(caller: &Caller, is_internal: bool) -> Result<()> {
    if is_internal && !caller.has(Scope::Internal) {
        return Err(
            Code::Forbidden.because("This needs a token with the internal scope, as its session was opened with.")
        );
    }
    Ok(())
}
