//! Names the work that actions began and that is still owed, also on later calls.

use std::{sync::atomic::Ordering, time::Duration};

use futures_util::future::join_all;

use super::{core::Tab, frames::MAX_FRAMES, script::Script};
use crate::{
    contract::clip,
    page::{
        deadline::{Deadline, Mark},
        script::tab::{NoteOverdue, Pending},
    },
};

const MAX_NAMES: usize = 5;
const MAX_NAME_CHARS: usize = 120;
/// A page that still loads scripts or frames after this long does so without end.
const PARTS_LIMIT: Duration = Duration::from_secs(30);

/// For work that began since the mark, and has outlasted the wait for it.
pub(super) fn note_overdue(tab: &Tab, since: Mark) {
    tab.update_quietly(|state| state.note_overdue(since));
    for document in tab.read(|state| state.documents().take(MAX_FRAMES).cloned().collect::<Vec<_>>()) {
        document.is_overdue.store(true, Ordering::Relaxed);
        Script(tab).tell(&document, NoteOverdue { since: since.epoch_ms });
    }
}

/// Asks the page only where a wait has given up.
pub async fn names(tab: &Tab) -> Vec<String> {
    if tab.check_usable().is_err() {
        return Vec::new();
    }
    let (documents, awaits_parts) = tab.read(|state| {
        let overdue =
            state.documents().filter(|it| it.is_overdue.load(Ordering::Relaxed) && !it.hung.load(Ordering::Relaxed));
        let recent = state.overdue().filter(|since| since.at.elapsed() < PARTS_LIMIT);
        (overdue.cloned().collect::<Vec<_>>(), recent.is_some_and(|since| state.awaits_parts_since(since)))
    });
    let asked = documents.iter().map(async |document| {
        let answer = Script(tab).ask(document, Pending {}, Deadline::after(Duration::ZERO).for_answer()).await;
        let names = answer.map_or_else(
            |_| vec!["a script that keeps the page busy".into()],
            |it| it.unless_gone().unwrap_or_default(),
        );
        document.is_overdue.store(!names.is_empty(), Ordering::Relaxed);
        names
    });
    let (mut names, redactor) = (
        Vec::from_iter(awaits_parts.then(|| "scripts or frames that are loading".to_owned())),
        tab.concealed().redactor(),
    );
    for name in join_all(asked).await.into_iter().flatten().map(|name| clip(&redactor.apply(&name), MAX_NAME_CHARS)) {
        if names.len() < MAX_NAMES && !names.contains(&name) {
            names.push(name);
        }
    }
    names
}
