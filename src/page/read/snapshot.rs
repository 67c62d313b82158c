//! The snapshot that a reply carries: whole, cut to its budget, a diff, or none.

use std::sync::Arc;

use serde::Deserialize;
use utoipa::ToSchema;

use super::{
    budget,
    diff::{Baseline, NO_CHANGE, changes},
    page_text::{PageText, Ref, SnapshotScope},
};
use crate::{
    contract::{Code, ElementId, Result},
    page::{deadline::Deadline, script::AddressNumber, tab::Tab},
};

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
pub struct SnapshotRequest {
    pub mode: SnapshotMode,
    pub max_chars: usize,
    pub since: Option<String>,
    pub scope: SnapshotScope,
    pub offset: Option<usize>,
    pub with_refs: bool,
}

impl Default for SnapshotRequest {
    fn default() -> Self {
        Self {
            mode: SnapshotMode::Full,
            max_chars: 20_000,
            since: None,
            scope: SnapshotScope::default(),
            offset: None,
            with_refs: false,
        }
    }
}

#[derive(Default)]
pub struct Snapshot {
    pub text: String,
    pub is_diff: bool,
    pub truncated: bool,
    pub next_offset: Option<usize>,
    pub element_count: usize,
    pub title: String,
    pub refs: Vec<Ref>,
    /// What the next diff starts from, once this snapshot has reached its caller.
    pub baseline: Option<Baseline>,
    /// The elements that it shows, with where those lead that are links.
    pub addresses: Vec<(ElementId, AddressNumber)>,
}

impl Snapshot {
    /// `previous` is what a diff would start from.
    pub async fn take(
        tab: &Tab,
        request: &SnapshotRequest,
        previous: Option<Baseline>,
        deadline: Deadline,
    ) -> Result<Self> {
        let is_wanted = request.mode != SnapshotMode::None;
        let scope = SnapshotScope { interactive_only: request.scope.interactive_only || !is_wanted, ..request.scope };
        let plain_scope = SnapshotScope { boxes: false, ..scope };
        let page = async {
            tab.check_usable()?;
            let plain = PageText::read(tab, plain_scope, request.max_chars, deadline).await?;
            if !(scope.boxes && is_wanted) {
                return Ok((plain, None));
            }
            // The next diff may be without boxes. Its start is read first, so that no change falls between the two.
            PageText::read(tab, scope, request.max_chars, deadline).await.map(|page| (page, Some(plain.text)))
        };
        let (mut page, plain) = match page.await {
            Err(error)
                if error.code == Code::ApprovalPending || error.code == Code::DialogOpen && tab.dialog().is_some() =>
            {
                let text = error.detail.replace("[el_", r"[el\u005f");
                return Ok(Self { text, title: tab.title().await, ..Self::default() });
            }
            page => page?,
        };
        let mut snapshot = Self { element_count: page.element_count, title: page.title.clone(), ..Self::default() };
        if !is_wanted {
            return Ok(snapshot);
        }
        if page.incomplete {
            page.text.push_str(INCOMPLETE);
        }

        let text: Arc<str> = std::mem::take(&mut page.text).into();
        let url = tab.url().split('#').next().unwrap_or_default().to_owned();
        let id = format!("snap_{:08x}", rand::random::<u32>());
        let with_boxes = plain.is_some().then(|| text.clone());
        let subject = (tab.document_id(), url, plain_scope);
        let latest = Baseline { id, subject, text: plain.map_or_else(|| text.clone(), Arc::from), with_boxes };
        if let Some(diff) = diff_for(request, previous, &latest).await {
            // A diff also vouches for the lines that it leaves out.
            (snapshot.text, snapshot.is_diff, snapshot.addresses) = (diff, true, page.addresses_in(&text));
        } else {
            let part = budget::fit(&text, &page.on_screen, request.offset, request.max_chars);
            snapshot.addresses = page.addresses_in(&part.text);
            (snapshot.text, snapshot.next_offset) = (part.text, part.next_offset);
            snapshot.truncated = part.truncated || page.incomplete;
        }
        if request.with_refs {
            let present = snapshot.text.lines().filter(|line| !(snapshot.is_diff && line.starts_with('-')));
            snapshot.refs = present.flat_map(|line| page.refs_in(line)).collect();
        }
        Ok(Self { baseline: Some(latest), ..snapshot })
    }
}

/// None if no diff was asked for, or if the whole page has to stand in for it.
async fn diff_for(request: &SnapshotRequest, previous: Option<Baseline>, latest: &Baseline) -> Option<String> {
    let previous = previous.filter(|_| request.mode == SnapshotMode::Diff && request.offset.is_none())?;
    let is_named = request.since.as_ref().is_none_or(|since| since.trim() == previous.id);
    if !is_named || previous.subject != latest.subject {
        return None;
    }
    let (before, after) = match &latest.with_boxes {
        Some(text) => (previous.with_boxes?, text.clone()),
        None => (previous.text, latest.text.clone()),
    };
    let room = request.max_chars.min(after.chars().count().max(NO_CHANGE.len()));
    let diff = tokio::task::spawn_blocking(move || changes(&before, &after)).await.ok()?;
    (diff.chars().count() <= room).then_some(diff)
}
