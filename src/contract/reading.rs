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
pub struct Bounds {
    pub x: i64,
    pub y: i64,
    pub width: i64,
    pub height: i64,
}
