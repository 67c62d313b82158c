//! Writes a page's runs of text in reading order.
//!
//! The library's own Markdown joins the rows of a statement that gives each date once, and loses a rota's empty cells. So
//! it is asked only for the runs, and for the columns of a page of prose.

use pdf_inspector::{
    TextItem,
    extractor::{TextLine, group_into_lines_preserving_all_text},
};

use super::{
    rows::{Run, is_right_to_left, rows_of},
    table::Table,
};

/// In ems.
const PARAGRAPH_DISTANCE: f32 = 1.9;
/// A column of prose has at least so many lines, and most of them have so many words.
const PROSE_LINES: usize = 3;
const PROSE_WORDS: usize = 4;

pub fn text_of(items: Vec<TextItem>, fields: Vec<Run>) -> String {
    // Such as a stamp along the margin.
    let (level, turned): (Vec<_>, Vec<_>) = items.into_iter().partition(|item| item.rotation.to_radians().cos() > 0.98);
    let columns = if fields.is_empty() { columns_of_prose(&level) } else { None };
    let columns = columns.unwrap_or_else(|| vec![level.into_iter().map(Run::from).chain(fields).collect()]);
    let parts = columns.into_iter().map(write).chain(turned.into_iter().map(|item| item.text));
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}

/// None unless the page has several, since a table's columns must not be read one after another.
fn columns_of_prose(items: &[TextItem]) -> Option<Vec<Vec<Run>>> {
    let lines = group_into_lines_preserving_all_text(items.to_vec());
    let columns: Vec<_> = lines.chunk_by(|above, below| below.y < above.y).collect();
    let is_wordy = |items: &[TextItem]| {
        let words = items.iter().flat_map(|item| item.text.split_whitespace());
        words.filter(|word| word.contains(char::is_alphabetic)).count() >= PROSE_WORDS
            || items.iter().flat_map(|item| item.text.chars()).filter(|it| *it >= '\u{3000}').count() > 2 * PROSE_WORDS
    };
    let long: Vec<_> = columns.iter().filter(|column| column.len() >= PROSE_LINES).collect();
    let is_prose =
        long.iter().all(|column| 2 * column.iter().filter(|line| is_wordy(&line.items)).count() > column.len());
    let runs = |column: &[TextLine]| column.iter().flat_map(|line| line.items.clone()).map(Run::from).collect();
    (long.len() > 1 && is_prose).then(|| columns.iter().copied().map(runs).collect())
}

fn write(runs: Vec<Run>) -> String {
    let (rows, mut text) = (rows_of(runs), String::new());
    let (mut next, mut was_table) = (0, false);
    while let Some(row) = rows.get(next) {
        let table = Table::at_start_of(&rows[next..]);
        if let Some(above) = rows[..next].last() {
            let is_apart = was_table || table.is_some() || row.distance_from(above) > PARAGRAPH_DISTANCE;
            text.push_str(if is_apart { "\n\n" } else { "\n" });
        }
        (next, was_table) = (next + table.as_ref().map_or(1, |table| table.row_count), table.is_some());
        text += &table.map(Table::into_markdown).unwrap_or_else(|| {
            let mut cells: Vec<_> = row.cells.iter().map(|cell| cell.text.as_str()).collect();
            if is_right_to_left(cells.iter().copied()) {
                cells.reverse();
            }
            cells.join(" | ")
        });
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each character is half an em wide, and two spaces part two runs.
    fn written(lines: &[&str]) -> String {
        let runs = (0..).zip(lines).flat_map(|(number, line)| {
            let words = regex::Regex::new(r"\S+( \S+)*").unwrap();
            let run = |it: regex::Match| {
                let [left, right] = [it.start(), it.end()].map(|at| at as f32 * 5.0);
                Run { text: it.as_str().into(), left, right, baseline: number as f32 * -14.0, size: 10.0 }
            };
            words.find_iter(line).map(run).collect::<Vec<_>>()
        });
        write(runs.collect())
    }

    #[test]
    fn each_figure_stays_in_its_row_and_column() {
        let statement = [
            "Statement for May",
            "Date    Entry          Out      In",
            "2 May   Books             64.00",
            "        Salary                      81.00",
            "        of the month of April, paid",
            "3 May   Bread              3.10",
            "Page 1",
        ];
        let expected = "Statement for May\n\n| Date | Entry | Out | In |\n| --- | --- | --- | --- |\n| 2 May | Books | 64.00 |  |\n\
            |  | Salary |  | 81.00 |\n|  | of the month of April, paid |  |  |\n| 3 May | Bread | 3.10 |  |\n\nPage 1";
        assert_eq!(written(&statement), expected);
        let later_page = written(&["2 May   Books    64.00", "3 May   Salary            81.00"]);
        assert!(later_page.ends_with("| 3 May | Salary |  | 81.00 |"), "{later_page}");
        let rota = written(&["Name   Mon     Tue    Wed", "Ann    Early", "Bob                   Late"]);
        assert!(rota.ends_with("| Ann | Early |  |  |\n| Bob |  |  | Late |"), "{rota}");
    }
}
