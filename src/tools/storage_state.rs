use serde::Deserialize;
use utoipa::ToSchema;

use super::registry::{ModelText, Reads, Redaction, Takes, Tool, Transcript};
use crate::{auth::Scope, context::StorageState, contract::Result, session::Call};

/// Export cookies, local storage and IndexedDB, in Playwright's format.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ExportStorage {}

impl ModelText for StorageState {
    fn write(&self, text: &mut Transcript) {
        text.line("cookies", &self.cookies).line("origins", &self.origins);
    }
}

impl Tool for ExportStorage {
    const NAME: &str = "storage_state";
    const TAKES: Takes = Takes::Tab;
    const SCOPE: Option<Scope> = Some(Scope::Storage);
    const REDACTION: Redaction = Redaction::Verbatim;
    type Access = Reads;
    type Output = StorageState;

    async fn run(&self, call: &Call) -> Result<StorageState> {
        call.export_storage().await
    }
}
