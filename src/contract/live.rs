//! What a browser shows in windows of its own, which a picture of the page cannot pass on to a person.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// An alert. It was accepted at once.
#[derive(Clone, Serialize, ToSchema)]
pub struct Alert {
    pub message: String,
    pub at: DateTime<Utc>,
}

/// The open list of a select, or the calendar or palette of a field. Answer it with the input `choose`.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Picker {
    /// `select`, or the field's type, such as `date` or `color`.
    #[serde(rename = "type")]
    pub kind: String,
    /// The field's name.
    pub label: String,
    pub value: String,
    /// The first and the last value that the field takes, or empty.
    pub min: String,
    pub max: String,
    pub options: Vec<PickerOption>,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PickerOption {
    pub label: String,
    /// The heading that it stands under, or empty.
    pub group: String,
    pub selected: bool,
    pub disabled: bool,
}

/// The page waits for files. Answer it with the input `files`.
#[derive(Serialize, ToSchema)]
pub struct FileChooser {
    pub multiple: bool,
}
