//! Searches a tab, scrolling through its lists first if asked to.

use std::{ops::ControlFlow, sync::Arc};

use super::{lines::PageLines, query::Query};
use crate::{
    contract::{Code, ElementId, Error, Match, Result},
    page::{
        deadline::Deadline,
        read::{addresses_in, page_data},
        script::{
            AddressNumber,
            read::{DocumentLines, ReadLines},
            sweep::{BeginSearch, BeginShowing, FindLists},
        },
        sweep::{Sweep, Swept},
        tab::{Driver, Element, Script, settling},
    },
};

pub struct Findings {
    pub total: usize,
    pub matches: Vec<Match>,
    /// The elements that the matches show, with where those lead that are links.
    pub addresses: Vec<(ElementId, AddressNumber)>,
    /// Part of the page could not be read.
    pub incomplete: bool,
    /// It has lists with rows that are not drawn.
    pub has_undrawn_rows: bool,
}

pub async fn find(driver: Driver<'_>, query: &Arc<Query>, scope: Option<ElementId>, limit: usize) -> Result<Findings> {
    let Driver { tab, progress } = driver;
    let deadline = progress.navigation_deadline();
    let (parts, lacks_frames) = page_data::read_frames(tab, |scope| ReadLines { scope }, scope, deadline).await?;
    let (query, deadline) = (query.clone(), progress.navigation_deadline().for_answer());
    let search = move || {
        let has_undrawn_rows = parts.iter().any(|(_, part)| part.has_undrawn_rows);
        let lines = PageLines::join(parts);
        let (hits, total) = lines.search(&query, limit, deadline)?;
        let matches = lines.describe(&hits);
        let shown = matches.iter().flat_map(|found| [&found.text, &found.context]);
        let addresses = shown.flat_map(|text| addresses_in(text, &lines.moved_links)).collect();
        Ok(Findings { total, matches, addresses, incomplete: lacks_frames || lines.incomplete, has_undrawn_rows })
    };
    tokio::task::spawn_blocking(search).await.map_err(Error::internal)?
}

/// Scrolls through one list after another, and stops with the first match on screen. Returns false if there was
/// none, and some rows were not reached.
pub async fn scroll_to_match(driver: Driver<'_>, query: &Arc<Query>, scope: Option<ElementId>) -> Result<bool> {
    let Driver { tab, progress } = driver;
    let deadline = progress.sweep_deadline();
    let (parts, _) = page_data::read_frames(tab, |scope| FindLists { scope }, scope, deadline).await?;
    settling::begin_action(driver);
    let mut is_thorough = true;
    for (document, part) in parts {
        for local in part.lists {
            match search_list(driver, &Element { document: document.clone(), local }, query, deadline).await {
                Ok(ControlFlow::Break(())) => return Ok(true),
                Ok(ControlFlow::Continue(reached_all)) => is_thorough &= reached_all,
                // A box inside a row goes when its list is scrolled.
                Err(error) if error.code == Code::StaleRef => {}
                Err(error) => return Err(error),
            }
            if deadline.has_passed() {
                return Ok(false);
            }
        }
    }
    Ok(is_thorough)
}

async fn search_list(
    driver: Driver<'_>,
    list: &Element,
    query: &Arc<Query>,
    deadline: Deadline,
) -> Result<ControlFlow<(), bool>> {
    let sweep = Sweep::begin(driver, list, BeginSearch {}, deadline).await?;
    let outcome = async {
        while let Swept::Lines(lines) = sweep.next(deadline).await? {
            let Some(showing) = first_hit(list, lines, query, driver.progress.navigation_deadline()).await? else {
                continue;
            };
            let deadline = driver.progress.element_deadline().for_answer();
            Script(driver.tab).ask(&list.document, showing, deadline).await?;
            return sweep.next(deadline).await.map(|_| true);
        }
        Ok(false)
    };
    let (is_found, end) = sweep.end_after(outcome.await).await?;
    Ok(if is_found { ControlFlow::Break(()) } else { ControlFlow::Continue(!end.gave_up) })
}

async fn first_hit(
    list: &Element,
    lines: DocumentLines,
    query: &Arc<Query>,
    deadline: Deadline,
) -> Result<Option<BeginShowing>> {
    let (document, query) = (list.document.clone(), query.clone());
    let search = move || PageLines::join(vec![(document, lines)]).search(&query, 1, deadline.for_answer());
    let (hits, _) = tokio::task::spawn_blocking(search).await.map_err(Error::internal)??;
    Ok(hits.first().map(|hit| BeginShowing { line: hit.line, cell: hit.passage.cell }))
}
