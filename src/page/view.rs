//! The snapshot that a reply carries: whole, cut to its budget, a diff, or none.

use std::sync::Arc;

use serde::Deserialize;
use utoipa::ToSchema;

use super::{
    Deadline, Ref, SnapshotScope, Tab, budget,
    diff::{Baseline, changes},
};
use crate::contract::{Code, Error, Result};

const INCOMPLETE: &str = "\n[... the page is too large to read whole; use scope or scroll]";

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum SnapshotMode {
    #[default]
    Full,
    Diff,
    None,
}

#[derive(Clone, Debug)]
pub struct ViewRequest {
    pub mode: SnapshotMode,
    pub max_chars: usize,
    pub since: Option<String>,
    pub scope: SnapshotScope,
    pub offset: Option<usize>,
    pub with_refs: bool,
    /// For an onlooker, whose snapshots the next diff must not start from.
    pub unrecorded: bool,
}

impl Default for ViewRequest {
    fn default() -> Self {
        Self {
            mode: SnapshotMode::Full,
            max_chars: 20_000,
            since: None,
            scope: SnapshotScope::default(),
            offset: None,
            with_refs: false,
            unrecorded: false,
        }
    }
}

#[derive(Default)]
pub struct View {
    pub text: String,
    pub snapshot_id: Option<String>,
    pub is_diff: bool,
    pub truncated: bool,
    pub next_offset: Option<usize>,
    pub element_count: usize,
    pub title: String,
    pub refs: Vec<Ref>,
}

impl Tab {
    pub async fn view(&self, request: &ViewRequest, deadline: Deadline) -> Result<View> {
        let is_wanted = request.mode != SnapshotMode::None;
        let scope = SnapshotScope { interactive_only: request.scope.interactive_only || !is_wanted, ..request.scope };
        let mut capture = match self.check_usable() {
            Ok(()) => self.capture(scope, request.max_chars, deadline).await,
            Err(error) => Err(error),
        };
        if let (Err(Error { code: Code::DialogOpen, detail, .. }), Some(_)) = (&mut capture, self.dialog()) {
            let text = detail.replace("[el_", r"[el\u005f");
            return Ok(View { text, title: self.title().await, ..View::default() });
        }
        let mut capture = capture?;
        let mut view = View { element_count: capture.element_count, title: capture.title.clone(), ..View::default() };
        if !is_wanted {
            return Ok(view);
        }
        if capture.incomplete {
            capture.text.push_str(INCOMPLETE);
        }

        let text: Arc<str> = std::mem::take(&mut capture.text).into();
        let mut diff = None;
        if !request.unrecorded {
            let url = self.url().split('#').next().unwrap_or_default().to_owned();
            let id = format!("snap_{:08x}", rand::random::<u32>());
            let latest = Baseline { id: id.clone(), subject: (self.document_id(), url, scope), text: text.clone() };
            let previous = std::mem::replace(&mut *self.baseline.lock(), latest.clone());
            let is_named = request.since.as_ref().is_none_or(|since| since.trim() == previous.id);
            if request.mode == SnapshotMode::Diff
                && request.offset.is_none()
                && is_named
                && previous.subject == latest.subject
            {
                let compared = tokio::task::spawn_blocking(move || changes(&previous.text, &latest.text));
                diff = compared.await.ok().filter(|diff| diff.chars().count() <= request.max_chars);
            }
            view.snapshot_id = Some(id);
        }
        if let Some(diff) = diff {
            (view.text, view.is_diff) = (diff, true);
        } else {
            let page = budget::fit(&text, &capture.on_screen, request.offset, request.max_chars);
            (view.text, view.next_offset) = (page.text, page.next_offset);
            view.truncated = page.truncated || capture.incomplete;
        }
        if request.with_refs {
            let present = view.text.lines().filter(|line| !(view.is_diff && line.starts_with('-')));
            view.refs = present.flat_map(|line| capture.refs_in(line)).collect();
        }
        Ok(view)
    }
}
