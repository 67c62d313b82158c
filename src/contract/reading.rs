//! A page as data.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::ids::ElementId;

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Link {
    pub id: ElementId,
    pub text: String,
    /// Absolute.
    pub url: String,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = PageAction)]
pub struct Action {
    pub id: ElementId,
    pub role: String,
    pub text: String,
    pub enabled: bool,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Form {
    pub id: ElementId,
    pub label: String,
    pub fields: Vec<FormField>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct FormField {
    pub id: ElementId,
    pub label: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub required: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub disabled: bool,
    /// Null for a password.
    pub value: Option<String>,
    pub options: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Region {
    pub id: ElementId,
    pub role: String,
    pub name: String,
    /// Without the text of the regions inside it, unless it is the `scope`.
    pub text: String,
    pub truncated: bool,
    #[serde(rename = "box")]
    pub bounds: Bounds,
}

/// CSS pixels from the top left of the viewport.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Bounds {
    pub x: i64,
    pub y: i64,
    pub width: i64,
    pub height: i64,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Table {
    pub id: ElementId,
    /// Its label or caption, or the heading before it.
    pub name: String,
    /// Several header rows are joined, as in `Q1 / Sales`. Empty when it has no header.
    pub columns: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// How many rows the whole table is known to have.
    pub row_count: usize,
    /// Whether these rows end the table, and none is missing from them or from those before `offset`.
    pub complete: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Match {
    /// The snapshot's line with its ids. Of a long line, the part around the match.
    pub text: String,
    /// The landmarks, headings and column heads over it, from the outside in.
    pub context: String,
}
