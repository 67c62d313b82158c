//! A tab as a tool that only reads has it. These types keep their `Driver` to themselves, so no input can be sent with them.

use std::sync::Arc;

use super::{
    capture::{
        Area, Format, Paper, pdf,
        screenshot::{self, Picture},
    },
    find::{self, Findings, Query},
    script::sweep::RowRange,
    tab::{Driver, loads, settling},
    tables::{self, PageTables},
};
use crate::contract::{ElementId, Result};

/// Reads in ways that a person who is using the page would not notice.
#[derive(Clone, Copy)]
pub struct Reader<'a>(Driver<'a>);

impl<'a> Reader<'a> {
    pub fn new(driver: Driver<'a>) -> Self {
        Self(driver)
    }

    pub async fn wait_until_ready(self) -> Result<()> {
        loads::wait_until_ready(self.0).await
    }

    /// Waits for what the tab's latest action started. Returns whether that is over.
    pub async fn catch_up(self) -> bool {
        settling::catch_up(self.0).await
    }

    pub async fn find(self, query: &Arc<Query>, scope: Option<ElementId>, limit: usize) -> Result<Findings> {
        find::find(self.0, query, scope, limit).await
    }

    /// Only the rows that are drawn.
    pub async fn tables(self, scope: Option<ElementId>, range: RowRange) -> Result<PageTables> {
        tables::read(self.0, scope, range, false).await
    }

    pub async fn viewport_screenshot(self, format: Format, annotate: bool) -> Result<Picture> {
        screenshot::take(self.0, &Area::Viewport, format, annotate).await
    }
}

/// Reads in ways that scroll the page or lay it out anew, and so would disturb a person who is using it.
#[derive(Clone, Copy)]
pub struct ScrollingReader<'a>(Driver<'a>);

impl<'a> ScrollingReader<'a> {
    pub fn new(driver: Driver<'a>) -> Self {
        Self(driver)
    }

    /// Returns false if there was no match, and some rows were not reached.
    pub async fn scroll_to_match(self, query: &Arc<Query>, scope: Option<ElementId>) -> Result<bool> {
        find::scroll_to_match(self.0, query, scope).await
    }

    /// Also the rows that only scrolling draws.
    pub async fn tables(self, scope: Option<ElementId>, range: RowRange) -> Result<PageTables> {
        tables::read(self.0, scope, range, true).await
    }

    pub async fn screenshot(self, area: &Area, format: Format, annotate: bool) -> Result<Picture> {
        screenshot::take(self.0, area, format, annotate).await
    }

    /// The PDF, and sentences on what it leaves out.
    pub async fn pdf(self, paper: Paper, max_bytes: usize) -> Result<(Vec<u8>, Vec<String>)> {
        pdf::print(self.0, paper, max_bytes, self.0.progress.navigation_deadline()).await
    }
}
