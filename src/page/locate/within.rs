//! Looks for a target in the rows, cards, sections or dialogs that a `within` picks, and in the frames inside them.

use std::sync::Arc;

use super::{
    search::{Best, Search, candidate_of, candidates_of, keep_best, match_count},
    target::Target,
};
use crate::{
    contract::{Candidate, Result},
    page::{
        script::locate::{FindWithin, IsShown, Place, Query},
        tab::{Document, Script, frames},
    },
};

pub struct SearchedPlace {
    kind: String,
    itself: Candidate,
    /// The frame that it is in.
    frame_id: String,
    /// The frames in it, at any depth.
    inner_frame_ids: Vec<String>,
    pub best: Best,
}

impl SearchedPlace {
    /// Its matches of the target, or else itself.
    pub fn candidates(self) -> Vec<Candidate> {
        if match_count(&self.best) == 0 { vec![self.itself] } else { candidates_of(self.best) }
    }
}

/// The places that match equally well. One that lacks the target counts only beside others of its kind, so that a
/// breadcrumb does not tie with the section that it names, and a row does tie with its namesake.
pub async fn places_of(search: Search<'_>, target: &Target, place: &Target) -> Result<Vec<SearchedPlace>> {
    let Search { tab, purpose, deadline } = search;
    for named in [target, place] {
        // An id that has gone will not come back.
        if let Target::Id(id) = named {
            Script(tab).ask_about(&tab.element(*id)?, IsShown {}, deadline).await?;
        }
    }
    let documents = frames::shown_documents(tab, deadline).await?;
    let find = |document: Arc<Document>, deadline| async move {
        let (within, target) = (place.query_in(&document), target.query_in(&document));
        if matches!(within, Query::Elsewhere) {
            return Ok(None);
        }
        let request = FindWithin { within, target, purpose };
        Ok(Script(tab).walk(&document, &request, deadline).await?.unless_gone())
    };
    let found = search.ask_each(documents.clone(), find).await?;
    let best_rank = found.iter().flat_map(|(_, places)| places).map(|place| place.rank).min();

    let mut places = Vec::new();
    for (document, own) in found {
        for Place { rank, kind, itself, matches, frames } in own {
            if Some(rank) != best_rank {
                continue;
            }
            let is_inside = |inner: &&Arc<Document>| {
                frames::ancestors_of(tab, inner).iter().chain([*inner]).any(|it| frames.contains(&it.frame_id))
            };
            let inner: Vec<_> = documents.iter().filter(is_inside).cloned().collect();
            let inner_frame_ids = inner.iter().map(|it| it.frame_id.clone()).collect();
            let mut best = search.among(inner, target).await?;
            best.push((document.clone(), matches));
            let (itself, frame_id) = (candidate_of(&document, itself), document.frame_id.clone());
            places.push(SearchedPlace { kind, itself, frame_id, inner_frame_ids, best: keep_best(best) });
        }
    }
    let (kinds, frame_ids): (Vec<_>, Vec<_>) =
        places.iter().filter(|it| !it.best.is_empty()).map(|it| (it.kind.clone(), it.frame_id.clone())).unzip();
    if kinds.is_empty() {
        places.truncate(1);
        return Ok(places);
    }
    places
        .retain(|place| kinds.contains(&place.kind) && !place.inner_frame_ids.iter().any(|id| frame_ids.contains(id)));
    Ok(places)
}
