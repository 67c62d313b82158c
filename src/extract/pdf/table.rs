//! Finds the rows whose cells stand under each other. Each row stays a row, and each cell in its column.

use std::ops::Range;

use super::rows::{Row, Run, is_right_to_left};

/// In ems.
const MAX_ROW_DISTANCE: f32 = 3.5;
/// Such as the further lines of a long entry.
const MAX_ROWS_OF_ONE_CELL: usize = 4;

pub struct Table {
    pub row_count: usize,
    /// From left to right.
    columns: Vec<Column>,
}

#[derive(Clone)]
struct Column {
    span: Range<f32>,
    /// Each with its row's number.
    cells: Vec<(usize, String)>,
}

impl Table {
    /// The one that begins with the first of these rows, if any does.
    pub fn at_start_of(rows: &[Row]) -> Option<Self> {
        let mut table = Self { row_count: 0, columns: Vec::new() };
        rows.first().filter(|row| row.cells.len() > 1)?;
        // A row of one cell counts only if a wider one follows.
        for (number, row) in rows.iter().enumerate() {
            let is_far = number > 0 && row.distance_from(&rows[number - 1]) > MAX_ROW_DISTANCE;
            if is_far || number - table.row_count > MAX_ROWS_OF_ONE_CELL || !table.fits(row) {
                break;
            }
            if row.cells.len() > 1 {
                rows[table.row_count..=number].iter().for_each(|row| table.add(row));
            }
        }
        Some(table).filter(|table| table.row_count > 1)
    }

    pub fn into_markdown(mut self) -> String {
        self.join_heads_to_their_figures();
        if is_right_to_left(self.columns.iter().flat_map(|column| &column.cells).map(|(_, text)| text.as_str())) {
            self.columns.reverse();
        }
        let mut rows = vec![vec![String::new(); self.columns.len()]; self.row_count];
        for (position, column) in self.columns.iter().enumerate() {
            for (number, text) in &column.cells {
                let cell = &mut rows[*number][position];
                *cell = format!("{cell} {}", text.replace('|', r"\|")).trim().to_owned();
            }
        }
        rows.insert(1, vec!["---".into(); self.columns.len()]);
        rows.iter().map(|cells| format!("| {} |", cells.join(" | "))).collect::<Vec<_>>().join("\n")
    }

    fn fits(&self, row: &Row) -> bool {
        let columns: Vec<_> = row.cells.iter().filter_map(|cell| self.column_of(cell)).collect();
        columns.is_sorted_by(|left, right| left < right)
    }

    /// Of a cell that reaches over several, the first that it covers for the most part.
    fn column_of(&self, cell: &Run) -> Option<usize> {
        let cover = |span: &Range<f32>| {
            (cell.right.min(span.end) - cell.left.max(span.start)) / (span.end - span.start).max(1.0)
        };
        let covers = self.columns.iter().map(|column| cover(&column.span)).enumerate().filter(|(_, part)| *part > 0.0);
        covers.min_by(|one, other| other.1.min(0.5).total_cmp(&one.1.min(0.5))).map(|(position, _)| position)
    }

    fn add(&mut self, row: &Row) {
        for cell in &row.cells {
            let position = self.column_of(cell).unwrap_or_else(|| {
                let position = self.columns.partition_point(|column| column.span.start < cell.left);
                self.columns.insert(position, Column { span: cell.left..cell.right, cells: Vec::new() });
                position
            });
            let is_within = self.columns[..position].last().is_none_or(|left| left.span.end < cell.left)
                && self.columns.get(position + 1).is_none_or(|right| cell.right < right.span.start);
            let Column { span, cells } = &mut self.columns[position];
            if is_within && row.cells.len() > 1 {
                *span = span.start.min(cell.left)..span.end.max(cell.right);
            }
            cells.push((self.row_count, cell.text.clone()));
        }
        self.row_count += 1;
    }

    /// A head may stand at the left of its column, and the figures at the right. A later page may have no heads.
    fn join_heads_to_their_figures(&mut self) {
        let is_figure = |text: &str| text.contains(char::is_numeric);
        let is_head = |column: &Column| matches!(column.cells.as_slice(), [(0, text)] if !is_figure(text));
        let lacks_head = |column: &Column| column.cells.first().is_some_and(|(row, text)| *row > 0 && is_figure(text));
        self.columns.dedup_by(|right, left| {
            let is_pair = is_head(left) && lacks_head(right);
            if is_pair {
                left.cells.append(&mut right.cells);
            }
            is_pair
        });
    }
}
