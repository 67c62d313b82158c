//! A tab as an onlooker has it.

use std::sync::Arc;

use super::{
    capture::{Format, camera},
    deadline::Deadline,
    read::{Snapshot, SnapshotRequest},
    tab::{Tab, screen},
};
use crate::contract::{Alert, Dialog, FileChooser, Picker, Result, TabId};

/// It keeps its `Tab` to itself, so nothing that sends input or stops a load can be given it.
pub struct WatchedTab(Arc<Tab>);

impl WatchedTab {
    pub fn new(tab: Arc<Tab>) -> Self {
        Self(tab)
    }

    pub fn id(&self) -> TabId {
        self.0.id
    }

    pub fn url(&self) -> String {
        self.0.url()
    }

    pub async fn title(&self) -> String {
        self.0.title().await
    }

    pub fn dialog(&self) -> Option<Dialog> {
        self.0.dialog()
    }

    pub fn document_id(&self) -> String {
        self.0.document_id()
    }

    pub fn is_loading(&self) -> bool {
        self.0.is_loading()
    }

    pub fn awaits_approval(&self) -> bool {
        self.0.awaits_approval()
    }

    pub fn alerts(&self) -> Vec<Alert> {
        self.0.read(|state| state.prompts().alerts().to_vec())
    }

    pub fn picker(&self) -> Option<Picker> {
        self.0.read(|state| state.prompts().picker().map(|picker| picker.shown.clone()))
    }

    pub fn login_origin(&self) -> Option<String> {
        self.0.login_origin()
    }

    pub fn file_chooser(&self) -> Option<FileChooser> {
        self.0.read(|state| state.prompts().chooser().map(|it| FileChooser { multiple: it.mode == "selectMultiple" }))
    }

    /// The viewport's width and height. A page that gave no picture is not asked.
    pub async fn size(&self, has_answered: bool, deadline: Deadline) -> (u32, u32) {
        let measured = if has_answered { screen::size(&self.0, deadline).await.ok() } else { None };
        measured.unwrap_or_else(|| screen::nominal_size(&self.0))
    }

    pub async fn picture(&self, format: Format, deadline: Deadline) -> Result<Vec<u8>> {
        camera::decode(&self.0, &camera::viewport(&self.0, format, deadline).await?)
    }

    pub async fn snapshot(&self, deadline: Deadline) -> Result<String> {
        Ok(Snapshot::take(&self.0, &SnapshotRequest::default(), None, deadline).await?.text)
    }
}
