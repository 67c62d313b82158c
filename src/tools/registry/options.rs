//! The options that tools have in common.

use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::schema;
use crate::{
    contract::{PagePart, TabId},
    page::{Occasion, SnapshotMode, SnapshotRequest, SnapshotScope},
    session::CallOptions,
};

#[derive(Deserialize, ToSchema)]
pub(super) struct Options {
    /// Default: the active tab.
    tab_id: Option<TabId>,
    /// Default 5000 for an element, 10000 for a page.
    #[schema(maximum = 120_000)]
    timeout_ms: Option<u64>,
    /// Longest wait for the page to finish. Default 2000.
    #[schema(maximum = 120_000)]
    settle_ms: Option<u64>,
    /// Default 20000.
    #[schema(minimum = 1, maximum = 2_000_000)]
    max_chars: Option<usize>,
    /// folded leaves out what you have read, and diff gives only changes.
    snapshot_mode: Option<SnapshotMode>,
    /// The snapshot_id to diff against.
    #[schema(max_length = 100)]
    since: Option<String>,
    /// Give each id box=x,y,w,h in the viewport, and list shapes with their colors.
    boxes: Option<bool>,
    /// Only this part: main, dialog or an id.
    scope: Option<PagePart>,
}

/// Which of them a tool takes.
#[derive(Clone, Copy)]
pub enum Takes {
    /// For a tool that needs no tab.
    Timeout,
    Tab,
    /// For a tool that touches the page, but replies without a snapshot.
    Settling,
    PageState,
    /// As for page state, when there is no tab to name yet.
    FirstPage,
    /// The same, with no snapshot in the reply.
    Loading,
}

impl Takes {
    pub(super) fn names(self) -> &'static [&'static str] {
        const ALL: &[&str] =
            &["tab_id", "timeout_ms", "settle_ms", "max_chars", "snapshot_mode", "since", "boxes", "scope"];
        match self {
            Self::Timeout => &ALL[1..2],
            Self::Tab => &ALL[..2],
            Self::Settling => &ALL[..3],
            Self::PageState => ALL,
            Self::FirstPage => &ALL[1..],
            Self::Loading => &ALL[1..3],
        }
    }

    pub(super) fn schemas(self) -> impl Iterator<Item = (&'static str, Value)> {
        let mut all = schema::standalone::<Options>();
        self.names().iter().map(move |&name| (name, all["properties"][name].take()))
    }
}

impl From<Options> for CallOptions {
    fn from(Options { tab_id, timeout_ms, settle_ms, max_chars, snapshot_mode, since, boxes, scope }: Options) -> Self {
        let default = SnapshotRequest::default();
        let implied_mode = if since.is_some() { SnapshotMode::Diff } else { default.mode };
        let (mode, max_chars) = (snapshot_mode.unwrap_or(implied_mode), max_chars.unwrap_or(default.max_chars));
        let scope = SnapshotScope { within: scope, boxes: boxes.unwrap_or(false), ..default.scope };
        Self {
            tab_id,
            timeout: timeout_ms.map(Duration::from_millis),
            settle: settle_ms.map(Duration::from_millis),
            is_mode_open: snapshot_mode.is_none() && since.is_none(),
            snapshot: SnapshotRequest { mode, max_chars, since, scope, occasion: Occasion::Action, ..default },
        }
    }
}
