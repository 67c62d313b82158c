use serde::{Deserialize, Serialize};
use url::Url;
use utoipa::ToSchema;

use super::registry::{Takes, Tool};
use crate::{
    contract::{Code, ElementId, Error, NavigationSource, Result, TabId, quote},
    page::{Action, Form, Link, Region, Tab, excerpt},
    session::{Access, Call},
};

const DEFAULT_MAX_CHARS: usize = 20_000;

/// Read the page as data. Mode page: links with URLs, actions, forms and Markdown. Mode regions: each section's text.
#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Read {
    /// Default page.
    pub mode: Option<ReadMode>,
    /// Add the content as Markdown.
    pub include_content: Option<bool>,
    /// Only this element or region, by id.
    pub scope: Option<ElementId>,
    /// Default 20000.
    #[schema(minimum = 1, maximum = 2_000_000)]
    pub max_chars: Option<usize>,
    /// A next_offset.
    pub offset: Option<usize>,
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
}

#[derive(Serialize, ToSchema)]
pub struct Reading {
    #[serde(flatten)]
    pub place: Place,
    #[serde(flatten)]
    pub found: Found,
}

#[derive(Serialize, ToSchema)]
pub struct Place {
    tab_id: TabId,
    document_id: String,
    url: String,
    title: String,
}

#[derive(Default, Serialize, ToSchema)]
pub struct Found {
    /// Markdown.
    #[serde(skip_serializing_if = "Option::is_none")]
    content: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    links: Option<Vec<Link>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    actions: Option<Vec<Action>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    forms: Option<Vec<Form>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    regions: Option<Vec<Region>>,
    /// Whether anything was left out.
    truncated: bool,
    /// The `offset` at which the content, or the scope's text, goes on.
    next_offset: Option<usize>,
}

impl Place {
    pub fn of(tab: &Tab, title: String) -> Self {
        Self { tab_id: tab.id, document_id: tab.document_id(), url: tab.url(), title }
    }
}

impl Tool for Read {
    const NAME: &str = "read";
    const ACCESS: Access = Access::Read;
    const TAKES: Takes = Takes::Tab;
    const EXAMPLE: &str = r#"{"mode": "page", "include_content": true}"#;
    type Output = Reading;

    async fn run(&self, call: &Call) -> Result<Reading> {
        self.read(call, &*call.ready_tab().await?).await
    }
}

impl Read {
    pub async fn read(&self, call: &Call, tab: &Tab) -> Result<Reading> {
        let (deadline, document_id) = (call.progress.navigation_deadline(), tab.document_id());
        self.check_guards(call, tab)?;
        let found = call.timing.phase("read", self.gather(call, tab)).await;
        // A guard vouches for what was read only if it still holds afterwards.
        self.check_guards(call, tab)?;
        let (found, place) = (found?, Place::of(tab, tab.current_title(deadline).await?));
        if place.document_id != document_id {
            return Err(not_observed(tab, "The tab loaded another document while it was being read"));
        }
        Ok(Reading { place, found })
    }

    async fn gather(&self, call: &Call, tab: &Tab) -> Result<Found> {
        let (deadline, max_chars) = (call.progress.navigation_deadline(), self.max_chars.unwrap_or(DEFAULT_MAX_CHARS));
        let mut found = Found::default();
        let mut page_through = |text: &str| {
            let part = excerpt(text, self.offset.unwrap_or(0), max_chars);
            found.next_offset = part.next_offset;
            part.text
        };
        if self.mode != Some(ReadMode::Regions) {
            let with_content = self.include_content.unwrap_or(false);
            let page = tab.read_page(self.scope, with_content, deadline).await?;
            let content = with_content.then(|| page_through(&page.content));
            let (links, actions, forms) = (Some(page.links), Some(page.actions), Some(page.forms));
            return Ok(Found {
                content,
                links,
                actions,
                forms,
                truncated: page.incomplete || found.next_offset.is_some(),
                ..found
            });
        }
        let mut read = tab.read_regions(self.scope, deadline).await?;
        match read.regions.first_mut().filter(|_| self.scope.is_some()) {
            Some(region) => {
                region.text = page_through(&region.text);
                region.truncated |= found.next_offset.is_some();
            }
            None => share_budget(&mut read.regions, max_chars),
        }
        let truncated = read.incomplete || read.regions.iter().any(|region| region.truncated);
        Ok(Found { regions: Some(read.regions), truncated, ..found })
    }

    fn check_guards(&self, call: &Call, tab: &Tab) -> Result<()> {
        if let Some(expected) = &self.expected_url
            && !is_at(call, tab, expected)?
        {
            return Err(not_observed(tab, &format!("The tab is not at {}", quote(expected))));
        }
        if let Some(source) = &self.navigation_source
            && source.document_id.trim() == tab.document_id()
            && is_at(call, tab, &source.url)?
        {
            return Err(not_observed(tab, "The tab still shows the page that the link was on"));
        }
        Ok(())
    }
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

/// Whether the tab's URL is the one that a caller wrote, however either is spelt.
pub fn is_at(call: &Call, tab: &Tab, written: &str) -> Result<bool> {
    let actual = tab.url();
    Ok(written.trim() == actual || Url::parse(&actual).ok() == Some(call.node.resolve(written)?))
}

fn not_observed(tab: &Tab, cause: &str) -> Error {
    let advice = "Check observed_url, then read with that as expected_url, or with only navigation_source.";
    Code::TransitionNotObserved.because(format!("{cause}. {advice}")).with(|more| more.observed_url = Some(tab.url()))
}
