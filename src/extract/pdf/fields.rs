//! What has been entered in a PDF's form, as text at the place of each field.

use hayro::hayro_syntax::{
    object::{self, Array, Dict, Name, Rect},
    page::Page,
};

use super::rows::Run;

const TEXT_SIZE: f32 = 10.0;
/// A taller field has its text at the top, and any other in the middle.
const ONE_LINE_HEIGHT: f32 = 30.0;
const MAX_DEPTH: usize = 32;
/// Of an annotation's flags, and of a field's.
const HIDDEN: u32 = 1 << 1;
const PASSWORD: u32 = 1 << 13;
const PUSH_BUTTON: u32 = 1 << 16;

pub fn runs_of(page: &Page<'_>) -> Vec<Run> {
    let (corner, annotations) = (page.intersected_crop_box(), page.raw().get::<Array>(b"Annots"));
    let run_of = |annotation: Dict<'_>| {
        let (text, area) = (text_of(&annotation)?, annotation.get::<Rect>(b"Rect")?);
        let (top, height) = ((area.y0.max(area.y1) - corner.y0) as f32, (area.y1 - area.y0).abs() as f32);
        let baseline = top - if height > ONE_LINE_HEIGHT { TEXT_SIZE } else { (height + TEXT_SIZE * 0.7) / 2.0 };
        let [left, right] = [area.x0.min(area.x1), area.x0.max(area.x1)].map(|x| (x - corner.x0) as f32);
        Some(Run { text, left, right, baseline, size: TEXT_SIZE }).filter(|run| !run.text.trim().is_empty())
    };
    annotations.iter().flat_map(|list| list.filter_iter::<Dict>()).filter_map(run_of).collect()
}

fn text_of(annotation: &Dict<'_>) -> Option<String> {
    let name = |dict: &Dict<'_>, key: &str| Some(dict.get::<Name>(key)?.as_str().to_owned());
    // A field's entries may stand in any of its parents.
    let lineage = std::iter::successors(Some(annotation.clone()), |dict| dict.get::<Dict>(b"Parent")).take(MAX_DEPTH);
    let holder = |key: &str| lineage.clone().find(|dict| dict.contains_key(key));
    let flags = holder("Ff").and_then(|dict| dict.get::<u32>(b"Ff")).unwrap_or_default();
    if annotation.get::<u32>(b"F").unwrap_or_default() & HIDDEN != 0 || flags & (PASSWORD | PUSH_BUTTON) != 0 {
        return None;
    }
    if name(annotation, "Subtype")? == "FreeText" {
        return decoded(annotation.get(b"Contents")?);
    }
    if name(&holder("FT")?, "FT")? == "Btn" {
        let state = name(annotation, "AS").or_else(|| name(&holder("V")?, "V").filter(|it| has_look(annotation, it)));
        return Some(if state.is_some_and(|it| it != "Off") { "[x]" } else { "[ ]" }.into());
    }
    let field = holder("V")?;
    let values = match field.get::<Array>(b"V") {
        Some(several) => several.filter_iter().collect(),
        None => vec![field.get(b"V")?],
    };
    // An option may be a pair of its value and what is shown for it.
    let pairs = holder("Opt").and_then(|dict| dict.get::<Array>(b"Opt"));
    let shown = |value: object::String<'_>| {
        let label = pairs.iter().flat_map(|list| list.filter_iter::<Array>()).find_map(|pair| {
            let mut pair = pair.filter_iter::<object::String>();
            pair.next().filter(|it| it.as_bytes() == value.as_bytes()).and(pair.next())
        });
        label.map_or_else(|| decoded(value), decoded)
    };
    Some(values.into_iter().filter_map(shown).collect::<Vec<_>>().join(", "))
}

/// The buttons of a group share one value, and the chosen one is that which has a look for it.
fn has_look(button: &Dict<'_>, state: &str) -> bool {
    let looks = button.get::<Dict>(b"AP").and_then(|looks| looks.get::<Dict>(b"N"));
    looks.is_none_or(|looks| looks.contains_key(state))
}

fn decoded(text: object::String<'_>) -> Option<String> {
    // In a string of single bytes the library drops line breaks, which would join two numbers.
    let is_wide = text.as_bytes().starts_with(b"\xfe\xff");
    let spaced = text.as_bytes().iter().map(|byte| if !is_wide && byte.is_ascii_whitespace() { b' ' } else { *byte });
    lopdf::decode_text_string(&lopdf::Object::string_literal(spaced.collect::<Vec<_>>())).ok()
}
