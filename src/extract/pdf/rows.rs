//! Joins a page's runs of text into rows, and parts each row at its wide gaps.

use pdf_inspector::TextItem;

/// Distances, in ems.
const SAME_ROW: f32 = 0.55;
const WORD_GAP: f32 = 0.15;
const CELL_GAP: f32 = 0.9;
const GAP_AFTER_MARKER: f32 = 2.0;

/// Text on one line. Places count from the page's lower left corner.
#[derive(Clone, Debug)]
pub struct Run {
    pub text: String,
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
    pub size: f32,
}

pub struct Row {
    /// From left to right. There is at least one.
    pub cells: Vec<Run>,
    pub baseline: f32,
    pub size: f32,
}

impl From<TextItem> for Run {
    fn from(TextItem { text, x, y, width, font_size, .. }: TextItem) -> Self {
        Self { text, left: x, right: x + width, baseline: y, size: font_size.abs().max(1.0) }
    }
}

impl Row {
    /// In ems.
    pub fn distance_from(&self, above: &Self) -> f32 {
        (above.baseline - self.baseline) / self.size.max(above.size)
    }
}

/// From the top.
pub fn rows_of(mut runs: Vec<Run>) -> Vec<Row> {
    runs.sort_by(|one, other| other.baseline.total_cmp(&one.baseline));
    let mut rows: Vec<Row> = Vec::new();
    for run in runs {
        match rows.last_mut().filter(|row| row.baseline - run.baseline < SAME_ROW * row.size.max(run.size)) {
            Some(row) => row.cells.push(run),
            None => rows.push(Row { baseline: run.baseline, size: run.size, cells: vec![run] }),
        }
    }
    rows.into_iter().map(|row| Row { cells: cells_of(row.cells), ..row }).collect()
}

fn cells_of(mut runs: Vec<Run>) -> Vec<Run> {
    runs.sort_by(|one, other| one.left.total_cmp(&other.left));
    // Some programs make text bold by drawing it twice.
    runs.dedup_by(|run, earlier| run.text == earlier.text && run.left - earlier.left < WORD_GAP * run.size);
    let gap = |left: &Run, right: &Run| (right.left - left.right) / left.size.max(right.size);
    let is_one_cell =
        |left: &Run, right: &Run| gap(left, right) < if is_marker(&left.text) { GAP_AFTER_MARKER } else { CELL_GAP };
    let join = |cell: &[Run]| {
        let mut parts = vec![cell[0].text.as_str()];
        for pair in cell.windows(2) {
            parts.extend([if gap(&pair[0], &pair[1]).abs() > WORD_GAP { " " } else { "" }, &pair[1].text]);
        }
        let is_reversed = is_right_to_left(parts.iter().copied());
        if is_reversed {
            parts.reverse();
        }
        let text = parts.concat().split_whitespace().collect::<Vec<_>>().join(" ");
        let right = cell.iter().map(|run| run.right).fold(f32::MIN, f32::max);
        Run { text: if is_reversed { with_open_brackets(text) } else { text }, right, ..cell[0].clone() }
    };
    runs.chunk_by(is_one_cell).map(join).collect()
}

/// A bullet or a box, which belongs to the text after it.
fn is_marker(text: &str) -> bool {
    matches!(text.trim(), "[x]" | "[ ]" | "•" | "◦" | "▪" | "●" | "\u{f0b7}")
}

pub fn is_right_to_left<'a>(texts: impl Iterator<Item = &'a str>) -> bool {
    let is_hebrew_or_arabic = |letter| matches!(letter, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fefc}');
    let letters = texts.flat_map(str::chars).filter(|letter| letter.is_alphabetic());
    letters.map(|letter| if is_hebrew_or_arabic(letter) { 1 } else { -1 }).sum::<i64>() > 0
}

/// The library mirrors such a text's brackets, also where the file has done so already, as Chromium's have.
fn with_open_brackets(text: String) -> String {
    let brackets: String = text.chars().filter(|it| matches!(it, '(' | ')')).collect();
    if brackets.is_empty() || !brackets.as_bytes().chunks(2).all(|pair| pair == b")(") {
        return text;
    }
    text.chars()
        .map(|it| {
            if it == '(' {
                ')'
            } else if it == ')' {
                '('
            } else {
                it
            }
        })
        .collect()
}
