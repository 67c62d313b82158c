use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    read::{Place, first_note},
    registry::{ModelText, Reads, Takes, Tool, Transcript, match_lines},
};
use crate::{
    contract::{Code, ElementId, Error, Match, PagePart, Result},
    page::{Findings, Query, Tab, page_data, part},
    session::{Call, handover, record::CallKind, view},
};

const DEFAULT_LIMIT: usize = 20;
const UNDRAWN: &str = "A list here draws only some of its rows. With scroll, all are searched.";
const UNREACHED: &str = "Not every row was reached in time. Raise timeout_ms, or use the page's own filter.";
const UNREAD: &str = "Part of the page was too large or too slow to search. Use scope.";

/// Search the whole page. Gives the matching snapshot lines, with ids.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Find {
    /// Ignores case.
    #[schema(max_length = 2000)]
    text: Option<String>,
    /// In place of text.
    #[schema(max_length = 2000)]
    regex: Option<String>,
    /// Only this part: main, dialog or an id.
    scope: Option<PagePart>,
    /// Default 20.
    #[schema(minimum = 1, maximum = 1000)]
    limit: Option<usize>,
    /// Scroll long lists until a row matches, for up to 90 s.
    scroll: Option<bool>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Matches {
    #[serde(flatten)]
    place: Place,
    /// How many matches there are, listed or not.
    total: usize,
    matches: Vec<Match>,
    /// Why there may be more.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

impl ModelText for Matches {
    fn write(&self, text: &mut Transcript) {
        text.part(&self.place)
            .line("total", self.total)
            .line("note", &self.note)
            .body(&match_lines(&self.matches).join("\n"));
    }
}

impl Tool for Find {
    const NAME: &str = "find";
    const TAKES: Takes = Takes::Tab;
    const EXAMPLE: &str = r#"{"text": "kettle", "limit": 5}"#;
    type Access = Reads;
    type Output = Matches;

    fn call_kind(&self) -> CallKind {
        if self.scroll == Some(true) { CallKind::ScrollList } else { CallKind::Other }
    }

    async fn run(&self, call: &Call) -> Result<Matches> {
        let (query, tab) = (query_of(&self.text, &self.regex).await?, call.ready_tab().await?);
        let scroll = self.scroll.unwrap_or(false);
        let (scope, mut reached_all) = (part::element_of(&tab, self.scope, call.page_deadline()).await?, true);
        if scroll {
            let reader = handover::permit_scrolling(call).await?.reader(&tab);
            reached_all = call.timed("action", reader.scroll_to_match(&query, scope)).await?;
        }
        let (place, found) = call.timed("read", self.search(call, &tab, &query, scope)).await?;
        let Findings { total, matches, addresses, incomplete, has_undrawn_rows } = found;
        view::show_elements(call, addresses);
        let notes = [(!reached_all, UNREACHED), (incomplete, UNREAD), (has_undrawn_rows && !scroll, UNDRAWN)];
        Ok(Matches { place, total, matches, note: first_note(notes) })
    }
}

pub async fn query_of(text: &Option<String>, regex: &Option<String>) -> Result<Arc<Query>> {
    // A model may fill in the field that it does not mean with an empty string.
    let given = |field: &Option<String>| field.clone().filter(|value| !value.is_empty());
    let (text, regex) = (given(text), given(regex));
    let compile = || match (text, regex) {
        (Some(text), None) => Query::text(&text),
        (None, Some(regex)) => Query::regex(&regex),
        (None, None) => Err(Error::invalid("Give text or regex: what to look for.")),
        (Some(_), Some(_)) => Err(Error::invalid("Give text or regex, not both.")),
    };
    tokio::task::spawn_blocking(compile).await.map_err(Error::internal)?.map(Arc::new)
}

/// For a batch. Gives the first matches, and what there is to say of the rest.
pub async fn in_batch(call: &Call, tab: &Tab, query: &Arc<Query>) -> Result<(Vec<Match>, Option<String>)> {
    let found = call.reader(tab).find(query, None, DEFAULT_LIMIT).await?;
    let more = (found.total > found.matches.len()).then(|| format!("There are {} matches in all.", found.total));
    let undrawn = "A list here draws only some of its rows. The find tool can scroll through all.";
    Ok((found.matches, more.or(first_note([(found.incomplete, UNREAD), (found.has_undrawn_rows, undrawn)]))))
}

impl Find {
    /// Searches again if the tab moves on meanwhile, so that the ids are those of the reply's document.
    async fn search(
        &self,
        call: &Call,
        tab: &Tab,
        query: &Arc<Query>,
        scope: Option<ElementId>,
    ) -> Result<(Place, Findings)> {
        let deadline = call.page_deadline();
        loop {
            let place = Place::of(tab, page_data::title(tab, deadline).await?);
            match call.reader(tab).find(query, scope, self.limit.unwrap_or(DEFAULT_LIMIT)).await {
                Ok(found) if place.is_in_document_of(tab) => return Ok((place, found)),
                Err(error) if error.code != Code::UrlChanged => return Err(error),
                _ if deadline.has_passed() => {
                    return Err(Code::Timeout.because("The page keeps navigating, so it cannot be searched."));
                }
                _ => call.reader(tab).wait_until_ready().await?,
            };
        }
    }
}
