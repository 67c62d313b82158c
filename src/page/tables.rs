//! A tab's tables as rows, a page of them at a time.

use super::{
    deadline::Deadline,
    read::page_data,
    script::sweep::{BeginGathering, Extent, ReadTables, RowRange, TableRows},
    sweep::Sweep,
    tab::{Driver, Element},
};
use crate::contract::{Code, ElementId, Result, Table};

/// What JSON adds to each cell.
const CHARS_AROUND_A_CELL: usize = 3;

pub struct PageTables {
    pub tables: Vec<Table>,
    pub next_offset: Option<usize>,
    /// Part of the page could not be read.
    pub incomplete: bool,
    /// A table has rows or columns that only scrolling draws.
    pub has_undrawn_rows: bool,
    /// A table has some that could not be had at all.
    pub has_missing_rows: bool,
}

pub async fn read(driver: Driver<'_>, scope: Option<ElementId>, range: RowRange, scroll: bool) -> Result<PageTables> {
    let Driver { tab, progress } = driver;
    let (read, deadline) = (|scope| ReadTables { scope, range }, progress.sweep_deadline());
    let (parts, mut incomplete) = page_data::read_frames(tab, read, scope, progress.navigation_deadline()).await?;
    let mut tables = Vec::new();
    for (document, part) in parts {
        incomplete |= part.incomplete;
        for mut table in part.tables {
            if scroll && matches!(table.extent, Extent::Partial | Extent::MayGrow) {
                let element = Element { document: document.clone(), local: table.id };
                if let Some(gathered) = gather(driver, &element, range, deadline.for_answer()).await? {
                    table = TableRows { name: table.name, ..gathered };
                }
            }
            tables.push((document.global(table.id), table));
        }
    }
    Ok(PageTables { incomplete, ..one_page(tables, range) })
}

/// None if the table has gone, as one inside a row does when that is scrolled away.
async fn gather(driver: Driver<'_>, table: &Element, range: RowRange, deadline: Deadline) -> Result<Option<TableRows>> {
    let last_action = driver.tab.read(|state| state.latest_action().began().epoch_ms);
    let sweep = match Sweep::begin(driver, table, BeginGathering { range, last_action }, deadline).await {
        Err(error) if error.code == Code::StaleRef => return Ok(None),
        begun => begun?,
    };
    let (_, end) = sweep.end_after(sweep.next(deadline).await).await?;
    Ok(end.table)
}

/// A page has the same rows of every table, so that one offset serves them all.
fn one_page(tables: Vec<(ElementId, TableRows)>, range: RowRange) -> PageTables {
    let goes_on = |table: &TableRows, end: usize| table.known > end || table.extent == Extent::Open;
    let cut_short = tables.iter().filter(|(_, it)| goes_on(it, range.offset.saturating_add(it.rows.len())));
    let at_hand = cut_short.map(|(_, table)| table.rows.len()).min();
    let at_hand = at_hand.or(tables.iter().map(|(_, table)| table.rows.len()).max()).unwrap_or(0);
    let mut chars = 0;
    let first_over = (0..at_hand).position(|index| {
        let cells = tables.iter().filter_map(|(_, table)| table.rows.get(index)).flatten();
        chars += cells.map(|cell| cell.chars().count() + CHARS_AROUND_A_CELL).sum::<usize>() + CHARS_AROUND_A_CELL;
        chars > range.max_chars
    });
    let count = first_over.map_or(at_hand, |index| index.max(1));
    let end = range.offset.saturating_add(count);

    let next_offset = tables.iter().any(|(_, table)| goes_on(table, end)).then_some(end);
    let [has_undrawn_rows, has_missing_rows] =
        [Extent::Partial, Extent::Missing].map(|extent| tables.iter().any(|(_, table)| table.extent == extent));
    // Among several, those that ended in an earlier page are left out.
    let is_only = tables.len() == 1;
    let listed = tables.into_iter().filter(|(_, it)| range.offset == 0 || is_only || goes_on(it, range.offset));
    let tables = listed.map(|(id, table)| {
        let complete = !goes_on(&table, end) && matches!(table.extent, Extent::Whole | Extent::MayGrow);
        let TableRows { name, columns, mut rows, row_count, .. } = table;
        rows.truncate(count);
        Table { id, name, columns, rows, row_count, complete }
    });
    PageTables { tables: tables.collect(), next_offset, incomplete: false, has_undrawn_rows, has_missing_rows }
}
