//! The picture that a fully recorded session keeps of each step. Without room or a page to draw, there is none.

use std::{sync::Arc, time::Duration};

use futures_util::stream;
use tokio::{sync::OwnedRwLockReadGuard, time::timeout};

use super::core::Call;
use crate::{
    budget::Grant,
    page::{Deadline, Format, WatchedTab},
    session::{core::Session, record, transfers},
    store::FileKind,
};

const PATIENCE: Duration = Duration::from_secs(1);

pub(super) struct StepPicture {
    session: Arc<Session>,
    tab: WatchedTab,
    step_id: i64,
    _awaited: OwnedRwLockReadGuard<()>,
}

impl StepPicture {
    /// None if the call needs none.
    pub fn of(call: &Call) -> Option<Self> {
        let (session, draft) = (call.session.clone(), call.draft.lock());
        let step_id = draft.step_id.filter(|_| record::is_full(&session) && draft.screenshot_id.is_none())?;
        let tab = WatchedTab::new(call.tabs().get(draft.shown_tab).ok()?);
        Some(Self { _awaited: session.pictures.clone().try_read_owned().ok()?, session, tab, step_id })
    }

    pub async fn take(&self) -> Option<(Vec<u8>, Grant)> {
        let session = &self.session;
        let room = session.host.workspace.memory(session.tenant(), session.terms.viewport_bytes());
        let room = timeout(PATIENCE, room).await.ok()?.ok()?;
        Some((self.tab.picture(Format::Jpeg, Deadline::after(PATIENCE)).await.ok()?, room))
    }

    pub async fn store(self, picture: Option<(Vec<u8>, Grant)>) {
        let (Some((bytes, _room)), store) = (picture, self.session.store()) else { return };
        let file = transfers::new_file(&self.session, uuid::Uuid::new_v4(), FileKind::Screenshot, "step.jpeg");
        if let Ok((file_id, _)) = store.insert_file(file, stream::iter([Ok(bytes.into())])).await {
            let _ = store.add_picture(self.session.id(), self.step_id, file_id).await;
        }
    }
}
