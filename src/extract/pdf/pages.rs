//! Reads a PDF page by page.

use std::collections::{HashMap, HashSet};

use base64::prelude::*;
use hayro::{
    PixmapSettings, RenderCache, RenderSettings,
    hayro_interpret::InterpreterSettings,
    hayro_syntax::{DecryptionError, LoadPdfError, Pdf, page::Page},
    vello_cpu::color::palette::css::WHITE,
};
use pdf_inspector::{
    TextItem,
    extractor::{ItemType, extract_text_with_positions_mem_pages},
};

use super::{fields, layout};
use crate::extract::report::{Refusal, Report, Wanted};

/// The library reads the whole file for each batch of pages. So batches grow, and the first pages of a long file come soon.
const FIRST_BATCH: usize = 20;
const BATCH_GROWTH: usize = 4;
const LARGEST_BATCH: usize = 1_000;
/// A page is a scan if pictures cover this part of it, and it has less text than a page of writing.
const SCAN_COVER: f32 = 0.5;
const SCAN_MAX_BYTES: usize = 1_000;
/// Less of a page than this is a logo.
const PICTURE_COVER: f32 = 0.1;
/// Models take no larger picture without shrinking it.
const PICTURE_PIXELS: f32 = 1_568.0;

pub fn read(bytes: Vec<u8>, wanted: Wanted, mut report: impl FnMut(Report)) -> Result<(), Refusal> {
    let pdf = match Pdf::new(bytes.clone()) {
        Ok(pdf) if !pdf.pages().is_empty() => pdf,
        Err(LoadPdfError::Decryption(DecryptionError::PasswordProtected)) => return Err(Refusal::NeedsPassword),
        _ => return Err(Refusal::Damaged),
    };
    let pages: Vec<_> = (1..).zip(pdf.pages().iter()).collect();
    if let Wanted::Page(number) = wanted {
        let page = pages.get(number.wrapping_sub(1)).ok_or(Refusal::NoSuchPage { count: pages.len() })?;
        read_batch(&bytes, &[*page], &mut report)?;
        return picture(page.1).map(report);
    }
    let (mut rest, mut size) = (pages.as_slice(), FIRST_BATCH);
    while !rest.is_empty() {
        let (batch, later) = rest.split_at(size.min(rest.len()));
        read_batch(&bytes, batch, &mut report)?;
        (rest, size) = (later, (size * BATCH_GROWTH).min(LARGEST_BATCH));
    }
    Ok(())
}

fn read_batch(bytes: &[u8], pages: &[(u32, &Page<'_>)], report: &mut impl FnMut(Report)) -> Result<(), Refusal> {
    let numbers: HashSet<_> = pages.iter().map(|(number, _)| *number).collect();
    let mut items = HashMap::<u32, Vec<TextItem>>::new();
    for item in extract_text_with_positions_mem_pages(bytes, Some(&numbers)).map_err(|_| Refusal::Damaged)? {
        items.entry(item.page).or_default().push(item);
    }
    let read: Vec<_> = pages
        .iter()
        .map(|(number, page)| (*number, read_page(page, items.remove(number).unwrap_or_default())))
        .collect();
    let bare_scans = read.iter().filter(|(_, (text, is_scan))| *is_scan && text.is_empty());
    let mut recognised = hidden_texts(bytes, bare_scans.map(|(number, _)| *number));
    for (number, (text, is_scan)) in read {
        report(Report::Page { number: number as usize, text: recognised.remove(&number).unwrap_or(text), is_scan });
    }
    Ok(())
}

/// Its text, and whether it is a scan.
fn read_page(page: &Page<'_>, mut items: Vec<TextItem>) -> (String, bool) {
    let pictures = items.iter().filter(|item| matches!(item.item_type, ItemType::Image));
    let (covered, (width, height)) =
        (pictures.map(|it| (it.width * it.height).abs()).sum::<f32>(), page.base_dimensions());
    items.retain(|item| matches!(item.item_type, ItemType::Text) && !item.text.trim().is_empty());
    let text = layout::text_of(items, fields::runs_of(page));
    let is_scan = covered > SCAN_COVER * width * height && text.len() < SCAN_MAX_BYTES;
    let has_picture = !is_scan && !text.is_empty() && covered > PICTURE_COVER * width * height;
    (if has_picture { format!("{text}\n\n[this page also has a picture]") } else { text }, is_scan)
}

/// What a scanner has recognised on these pages, and put unseen behind their pictures.
fn hidden_texts(bytes: &[u8], numbers: impl Iterator<Item = u32>) -> HashMap<u32, String> {
    const WHOLE_PAGE: [f32; 4] = [0.0, 0.0, 14_400.0, 14_400.0];
    let regions: Vec<_> = numbers.map(|number| (number - 1, vec![WHOLE_PAGE])).collect();
    let found =
        (!regions.is_empty()).then(|| pdf_inspector::extract_text_in_regions_mem(bytes, &regions).ok()).flatten();
    let texts = found.into_iter().flatten().filter_map(|mut page| Some((page.page + 1, page.regions.pop()?)));
    // The library puts a line in the place of each picture.
    let words = |text: &str| text.lines().filter(|line| !line.starts_with("[Image: ")).collect::<Vec<_>>().join("\n");
    texts.filter(|(_, region)| !region.needs_ocr).map(|(number, region)| (number, words(&region.text))).collect()
}

fn picture(page: &Page<'_>) -> Result<Report, Refusal> {
    let (width, height) = page.render_dimensions();
    let scale = PICTURE_PIXELS / width.max(height);
    let size = PixmapSettings { x_scale: scale, y_scale: scale, bg_color: WHITE };
    let drawn =
        hayro::render(page, &RenderCache::new(), &InterpreterSettings::default(), &RenderSettings::default(), &size);
    Ok(Report::Picture(BASE64_STANDARD.encode(drawn.into_png().map_err(|_| Refusal::Damaged)?)))
}
