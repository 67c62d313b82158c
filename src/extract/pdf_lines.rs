//! Joins the glyphs that a PDF's page draws into words and lines.

use hayro_interpret::{
    BlendMode, ClipPath, Device, DrawMode, DrawProps, Image, ImageDrawProps, SoftMask,
    font::{Glyph, GlyphRun},
    hayro_cmap::BfString,
    hayro_syntax::object::{self, Dict},
    kurbo::{Affine, BezPath, Point},
};
use unicode_normalization::UnicodeNormalization;

const UNITS_PER_EM: f64 = 1000.0;
/// Distances between two glyphs, in ems.
const WORD_GAP: f64 = 0.15;
const LINE_GAP: f64 = 0.6;
const PARAGRAPH_GAP: f64 = 2.2;

#[derive(Default)]
pub struct PageLines {
    text: String,
    /// Where the latest glyph ended, and its size.
    pen: Option<(Point, f64)>,
    /// Outlined text is drawn twice at one place.
    latest_run: Option<(Affine, Vec<String>)>,
    /// For each open span of marked content, the text that its author gave for its glyphs, until that is written.
    stand_ins: Vec<Option<String>>,
}

impl PageLines {
    pub fn finish(self) -> String {
        self.text.trim().to_owned()
    }

    /// `place` maps the glyph's own units to the page.
    fn add(&mut self, letters: &str, place: Affine, advance: f64) {
        let start = place * Point::ZERO;
        let ahead = (place * Point::new(1.0, 0.0) - start).normalize();
        let size = (place * Point::new(0.0, UNITS_PER_EM) - start).length();
        if let Some((end, earlier_size)) = self.pen.replace((place * Point::new(advance, 0.0), size)) {
            let gap = (start - end) / size.max(earlier_size);
            match (gap.dot(ahead), gap.cross(ahead).abs()) {
                (_, across) if across > PARAGRAPH_GAP => self.separate("\n\n"),
                (_, across) if across > LINE_GAP => self.separate("\n"),
                (along, _) if !(-2.0..WORD_GAP).contains(&along) => self.separate(" "),
                _ => {}
            }
        }
        for letter in letters.chars() {
            match letter {
                _ if letter.is_whitespace() => self.separate(" "),
                _ if letter.is_control() => {}
                'ﬀ'..='ﬆ' => self.text.extend(letter.nfkc()),
                _ => self.text.push(letter),
            }
        }
    }

    fn separate(&mut self, gap: &str) {
        self.text.truncate(self.text.trim_end_matches(' ').len());
        if !self.text.ends_with('\n') {
            self.text.push_str(gap);
        }
    }
}

fn letters_of(glyph: &Glyph) -> String {
    match glyph.as_unicode() {
        Some(BfString::Char(letter)) => letter.into(),
        Some(BfString::String(letters)) => letters,
        None => char::REPLACEMENT_CHARACTER.into(),
    }
}

impl<'a> Device<'a> for PageLines {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        let Some(first) = run.glyphs().first() else { return };
        let letters: Vec<_> = run.glyphs().iter().map(|glyph| letters_of(glyph)).collect();
        let this_run = Some((props.transform * first.transform(), letters.clone()));
        if self.latest_run == this_run {
            return;
        }
        self.latest_run = this_run;
        for (glyph, letters) in run.glyphs().iter().zip(letters) {
            let advance = match &**glyph {
                Glyph::Outline(outline) => outline.advance_width(),
                Glyph::Type3(drawn) => drawn.advance_width(),
            };
            let letters = self.stand_ins.iter_mut().flatten().next().map_or(letters, std::mem::take);
            self.add(&letters, props.transform * glyph.transform(), advance.unwrap_or_default().into());
        }
    }

    fn begin_marked_content(&mut self, _: &[u8], properties: Option<&Dict<'_>>) {
        let given = properties.and_then(|properties| properties.get::<object::String>(b"ActualText".as_slice()));
        self.stand_ins.push(given.map(|text| encoding_rs::WINDOWS_1252.decode(text.as_bytes()).0.into_owned()));
    }

    fn end_marked_content(&mut self) {
        self.stand_ins.pop();
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'a>, _: &DrawMode) {}
    fn draw_image(&mut self, _: Image<'a, '_>, _: ImageDrawProps<'a>) {}
    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn pop_clip(&mut self) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode) {}
    fn pop_transparency_group(&mut self) {}
}
