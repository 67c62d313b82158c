//! Points as a caller writes them.

use serde::Deserialize;
use utoipa::ToSchema;

use crate::page::Point;

#[derive(Deserialize, ToSchema)]
#[serde(try_from = "serde_json::Value")]
#[schema(value_type = Vec<f64>)]
pub struct Coordinates(pub Point);

/// The schema offers `[x, y]`. Models that were taught `{"x": 1, "y": 2}` write that.
impl TryFrom<serde_json::Value> for Coordinates {
    type Error = &'static str;

    fn try_from(value: serde_json::Value) -> Result<Self, Self::Error> {
        serde_json::from_value(value).map(Self).map_err(|_| "a point is two numbers: [x, y]")
    }
}
