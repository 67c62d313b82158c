//! Compares what a page shows with what it showed at another time, whatever its elements' ids were.

use std::{collections::HashSet, sync::LazyLock};

use regex::Regex;
use sha2::{Digest, Sha256};

use super::{
    baseline::Baseline,
    snapshot::{Snapshot, SnapshotRequest},
};
use crate::{
    contract::Result,
    heavy,
    page::{deadline::Deadline, tab::Tab},
};

const MAX_PART_CHARS: usize = 120;

/// A snapshot in small parts: each control's `role "name"`, and each run of text between controls and bars.
#[derive(Default)]
pub struct Parts {
    pub controls: Vec<String>,
    pub texts: Vec<String>,
}

impl Parts {
    pub fn of(snapshot: &str) -> Self {
        heavy::work_on(snapshot.len(), || Self::split(snapshot))
    }

    fn split(snapshot: &str) -> Self {
        const BREAK: &str = r#"\[el_\d+!?\] (\S+(?: "(?:[^"\\]|\\.)*")?)|\n|\|"#;
        static BREAKS: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(BREAK).ok());
        let Some(breaks) = &*BREAKS else { return Self::default() };
        let controls = breaks.captures_iter(snapshot).filter_map(|found| Some(found.get(1)?.as_str().to_owned()));
        let texts = breaks.split(snapshot).filter(|text| text.contains(char::is_alphanumeric));
        let start = |text: &str| text.trim().chars().take(MAX_PART_CHARS).collect();
        Self { controls: controls.collect(), texts: texts.map(start).collect() }
    }

    pub async fn shown_in(tab: &Tab, deadline: Deadline) -> Result<Self> {
        Ok(whole_snapshot(tab, deadline).await?.map(|whole| Self::of(&whole.text)).unwrap_or_default())
    }

    /// Those that the earlier snapshot did not have.
    pub fn since(mut self, earlier: &Self) -> Self {
        let known: HashSet<_> = earlier.controls.iter().chain(&earlier.texts).collect();
        self.controls.retain(|part| !known.contains(part));
        self.texts.retain(|part| !known.contains(part));
        self
    }
}

pub async fn whole_snapshot(tab: &Tab, deadline: Deadline) -> Result<Option<Baseline>> {
    // Only the text that would go to a caller is cut.
    let request = SnapshotRequest { max_chars: 1_000, ..SnapshotRequest::default() };
    Ok(Snapshot::take(tab, &request, None, deadline).await?.baseline)
}

/// None if no snapshot tells all that the tab shows, as of a canvas.
pub async fn digest(tab: &Tab, deadline: Deadline) -> Option<String> {
    static IDS: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"\bel_\d+").ok());
    let whole = whole_snapshot(tab, deadline).await.ok()??;
    let text = IDS.as_ref()?.replace_all(&whole.text, "");
    let digest = Sha256::new().chain_update(tab.url()).chain_update(text.as_bytes()).finalize();
    (!text.contains("] canvas")).then(|| hex::encode(digest))
}
