use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    read_guard::{check_arrived, not_observed},
    registry::{ModelText, Reads, Takes, Tool, Transcript},
};
use crate::{
    contract::{Action, Code, ElementId, Error, Form, Link, NavigationSource, PagePart, Region, Result, TabId, Table},
    page::{
        AddressNumber, Deadline, RowRange, Tab, excerpt,
        page_data::{self, Extent},
        part,
    },
    session::{Call, handover, record::CallKind, view},
};

pub const DEFAULT_MAX_CHARS: usize = 20_000;
/// For each region among others, and for one that is read alone.
const DEFAULT_REGION_CHARS: usize = 2_000;
const DEFAULT_SCOPE_CHARS: usize = 200_000;
const MOST_CHARS: usize = 2_000_000;
pub const NO_MAIN_PART: &str = "The page has no main part, so this is the whole of it.";
const UNDRAWN: &str = "A table here draws only some of its rows or columns, and offset counts from the first drawn. With scroll, all are gathered.";
const NO_TABLE: &str = "Nothing here is marked up as a table or grid. Use include_content, or a snapshot with a scope.";
const MISSING: &str = "A table here has rows that could not be reached. It may have pages of its own.";
const SHARED: &str = "The tables share max_chars. For more rows of one, give its id as scope.";

/// Read the page as data. page: links with URLs, actions, forms, Markdown. regions: each section's text. tables: rows.
#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Read {
    /// Default page.
    pub mode: Option<ReadMode>,
    /// Add the content as Markdown.
    pub include_content: Option<bool>,
    /// Only the article, as Markdown.
    pub main_content: Option<bool>,
    /// Only this part: main, dialog or an id.
    pub scope: Option<PagePart>,
    /// Of content, regions or rows (20000), else of links (all).
    #[schema(minimum = 1, maximum = 2_000_000)]
    pub max_chars: Option<usize>,
    /// A next_offset.
    pub offset: Option<usize>,
    /// Rows of each table.
    #[schema(minimum = 1, maximum = 1_000_000)]
    pub limit: Option<usize>,
    /// Gather the rows that a grid has not drawn.
    pub scroll: Option<bool>,
    /// Fail unless the tab is at this URL.
    pub expected_url: Option<String>,
    /// From a follow_link receipt. Fail unless the tab has moved on.
    pub navigation_source: Option<NavigationSource>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum ReadMode {
    Page,
    Regions,
    Tables,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Reading {
    #[serde(flatten)]
    pub place: Place,
    #[serde(flatten)]
    pub found: Found,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Place {
    tab_id: TabId,
    document_id: String,
    url: String,
    title: String,
}

#[derive(Default, Serialize, Deserialize, ToSchema)]
pub struct Found {
    /// Markdown.
    #[serde(skip_serializing_if = "Option::is_none")]
    content: Option<String>,
    /// Left out of the content's later pages. `actions` and `forms` come only with the first page of anything.
    #[serde(skip_serializing_if = "Option::is_none")]
    links: Option<Vec<Link>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    actions: Option<Vec<Action>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    forms: Option<Vec<Form>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    regions: Option<Vec<Region>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tables: Option<Vec<Table>>,
    /// How to get what is missing.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
    /// Whether anything was left out.
    truncated: bool,
    /// The `offset` at which the content, the links, the rows or the scope's text goes on.
    next_offset: Option<usize>,
}

impl Place {
    pub fn of(tab: &Tab, title: String) -> Self {
        Self { tab_id: tab.id, document_id: tab.document_id(), url: tab.url(), title }
    }

    pub fn is_in_document_of(&self, tab: &Tab) -> bool {
        self.document_id == tab.document_id()
    }
}

impl ModelText for Reading {
    fn write(&self, text: &mut Transcript) {
        text.part(&self.place).part(&self.found);
    }
}

impl ModelText for Place {
    fn write(&self, text: &mut Transcript) {
        text.line("tab_id", self.tab_id).line("document_id", &self.document_id).line("url", &self.url);
        text.quoted("title", &self.title);
    }
}

impl ModelText for Found {
    fn write(&self, text: &mut Transcript) {
        text.line("links", &self.links).line("actions", &self.actions).line("forms", &self.forms);
        text.line("regions", &self.regions).flag("truncated", self.truncated).line("next_offset", self.next_offset);
        text.line("note", &self.note).line("tables", self.tables.as_ref().filter(|tables| tables.is_empty()));
        text.body(self.content.as_deref().unwrap_or_default());
        self.tables.iter().flatten().for_each(|table| table.write(text));
    }
}

impl ModelText for Table {
    fn write(&self, text: &mut Transcript) {
        let Self { id, name, columns, rows, row_count, complete } = self;
        let row = |cells: &Vec<String>| {
            let cells: Vec<_> = cells.iter().map(|cell| cell.replace('|', r"\|").replace("[el_", r"[el\_")).collect();
            format!("|{}|", cells.join("|"))
        };
        let name = serde_json::Value::from(name.as_str()).to_string().replace("[el_", r"[el\u005f");
        let mut lines = vec![format!("[{id}] table {name} row_count={row_count} complete={complete}")];
        lines.extend((!columns.is_empty()).then(|| format!("columns: {}", row(columns))));
        lines.extend(rows.iter().map(row));
        text.body(&lines.join("\n"));
    }
}

impl Tool for Read {
    const NAME: &str = "read";
    const TAKES: Takes = Takes::Tab;
    const EXAMPLE: &str = r#"{"mode": "page", "include_content": true}"#;
    type Access = Reads;
    type Output = Reading;

    fn call_kind(&self) -> CallKind {
        if self.scroll == Some(true) { CallKind::ScrollList } else { CallKind::Other }
    }

    async fn run(&self, call: &Call) -> Result<Reading> {
        if self.mode != Some(ReadMode::Tables) && (self.limit.is_some() || self.scroll == Some(true)) {
            return Err(Error::invalid("limit and scroll go with mode tables."));
        }
        if self.main_content == Some(true) && (self.scope.is_some() || self.mode.is_some_and(|it| it != ReadMode::Page))
        {
            return Err(Error::invalid("main_content goes with mode page, and without a scope."));
        }
        self.read(call, &*call.ready_tab().await?).await
    }
}

impl Read {
    pub async fn read(&self, call: &Call, tab: &Tab) -> Result<Reading> {
        let deadline = call.page_deadline();
        loop {
            check_arrived(call, tab, self.expected_url.as_deref(), self.navigation_source.as_ref())?;
            let before = (tab.document_id(), tab.url());
            let scope = part::element_of(tab, self.scope, deadline).await?;
            let found = match self.mode {
                Some(ReadMode::Regions) => {
                    call.timed("read", self.regions(tab, scope, deadline)).await.map(|found| (found, HashMap::new()))
                }
                Some(ReadMode::Tables) => {
                    call.timed("read", self.tables(call, tab, scope)).await.map(|found| (found, HashMap::new()))
                }
                _ => call.timed("read", self.page(tab, scope, deadline)).await,
            };
            match found {
                Err(error) if error.code != Code::UrlChanged => return Err(error),
                Err(_) => {}
                Ok((found, addresses)) => {
                    // The guard and the URL vouch for what was read only if the tab has not moved since.
                    let place = Place::of(tab, page_data::title(tab, deadline).await?);
                    if (&place.document_id, &place.url) == (&before.0, &before.1) {
                        let listed = found.links.iter().flatten();
                        view::show_links(call, listed.filter_map(|link| Some((link.id, *addresses.get(&link.id)?))));
                        return Ok(Reading { place, found });
                    }
                }
            }
            if deadline.has_passed() {
                return Err(not_observed(tab, "The tab keeps moving on, so it cannot be read. Navigate elsewhere."));
            }
            call.reader(tab).wait_until_ready().await?;
        }
    }

    /// Also says which of its addresses each link has.
    async fn page(
        &self,
        tab: &Tab,
        scope: Option<ElementId>,
        deadline: Deadline,
    ) -> Result<(Found, HashMap<ElementId, AddressNumber>)> {
        let is_main = self.main_content == Some(true);
        let (with_content, offset) = (self.include_content.unwrap_or(is_main), self.offset.unwrap_or(0));
        let extent = if is_main { Extent::MainPart } else { scope.map_or(Extent::Whole, Extent::Within) };
        let mut page = page_data::read(tab, extent, with_content, deadline).await?;
        let (content, next_offset) = if with_content {
            let (content, next_offset) = slice(&page.content, offset, self.max_chars.unwrap_or(DEFAULT_MAX_CHARS));
            (Some(content), next_offset)
        } else {
            (None, keep_links(&mut page.links, offset, self.max_chars.unwrap_or(usize::MAX)))
        };
        let found = Found {
            content,
            links: (offset == 0 || !with_content).then_some(page.links),
            actions: (offset == 0).then_some(page.actions),
            forms: (offset == 0).then_some(page.forms),
            note: first_note([(is_main && !page.has_main_part, NO_MAIN_PART)]),
            truncated: page.incomplete || next_offset.is_some(),
            next_offset,
            ..Found::default()
        };
        Ok((found, page.addresses))
    }

    async fn tables(&self, call: &Call, tab: &Tab, scope: Option<ElementId>) -> Result<Found> {
        let max_chars = self.max_chars.unwrap_or(if self.limit.is_some() { MOST_CHARS } else { DEFAULT_MAX_CHARS });
        let range = RowRange { offset: self.offset.unwrap_or(0), limit: self.limit, max_chars };
        let read = if self.scroll == Some(true) {
            handover::permit_scrolling(call).await?.reader(tab).tables(scope, range).await?
        } else {
            call.reader(tab).tables(scope, range).await?
        };
        let is_shared = read.next_offset.is_some() && read.tables.len() > 1 && self.limit.is_none();
        let notes = [
            (read.tables.is_empty(), NO_TABLE),
            (read.has_undrawn_rows, UNDRAWN),
            (read.has_missing_rows, MISSING),
            (is_shared, SHARED),
        ];
        Ok(Found {
            truncated: read.incomplete || read.tables.iter().any(|table| !table.complete),
            next_offset: read.next_offset,
            note: first_note(notes),
            tables: Some(read.tables),
            ..Found::default()
        })
    }

    async fn regions(&self, tab: &Tab, scope: Option<ElementId>, deadline: Deadline) -> Result<Found> {
        let each = if self.scope.is_some() { DEFAULT_SCOPE_CHARS } else { DEFAULT_REGION_CHARS };
        let each = self.max_chars.unwrap_or(each);
        let mut read = page_data::regions(tab, scope, each, deadline).await?;
        let mut next_offset = None;
        match read.regions.split_first_mut().filter(|_| self.scope.is_some()) {
            Some((region, framed)) => {
                (region.text, next_offset) = slice(&region.text, self.offset.unwrap_or(0), each);
                region.truncated |= next_offset.is_some();
                share_budget(framed, each - region.text.chars().count());
            }
            None => share_budget(&mut read.regions, self.max_chars.unwrap_or(DEFAULT_MAX_CHARS)),
        }
        let truncated = read.incomplete || read.regions.iter().any(|region| region.truncated);
        Ok(Found { regions: Some(read.regions), truncated, next_offset, ..Found::default() })
    }
}

/// The first of these notes that applies.
pub fn first_note(notes: impl IntoIterator<Item = (bool, &'static str)>) -> Option<String> {
    notes.into_iter().find_map(|(applies, note)| applies.then(|| note.into()))
}

/// One page of a text, and where the next begins. It keeps the break that it ends at, so that pages join up exactly.
pub fn slice(text: &str, offset: usize, max_chars: usize) -> (String, Option<usize>) {
    let has_more = text.chars().nth(offset.saturating_add(max_chars)).is_some();
    let at_break = excerpt(text, offset, max_chars).next_offset.unwrap_or(usize::MAX);
    let next_offset = has_more.then(|| at_break.min(offset + max_chars));
    (text.chars().skip(offset).take(next_offset.map_or(max_chars, |next| next - offset)).collect(), next_offset)
}

/// Keeps one page of links, which is never empty while there are more, and says where the next begins.
fn keep_links(links: &mut Vec<Link>, offset: usize, max_chars: usize) -> Option<usize> {
    links.drain(..offset.min(links.len()));
    let mut chars = 0;
    let first_over = links.iter().position(|link| {
        chars += link.text.chars().count() + link.url.len();
        chars > max_chars
    });
    let kept = first_over.map(|index| index.max(1)).filter(|kept| *kept < links.len())?;
    links.truncate(kept);
    Some(offset + kept)
}

/// Short texts stay whole, and the long ones share what is left.
fn share_budget(regions: &mut [Region], mut budget: usize) {
    let mut shortest_first: Vec<_> = regions.iter_mut().collect();
    shortest_first.sort_by_key(|region| region.text.len());
    for (waiting, region) in (1..=shortest_first.len()).rev().zip(shortest_first) {
        if let Some((end, _)) = region.text.char_indices().nth(budget / waiting) {
            region.text.truncate(end);
            region.truncated = true;
        }
        budget -= region.text.chars().count();
    }
}
