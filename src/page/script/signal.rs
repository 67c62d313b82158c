//! What the script says without being asked.

use serde::Deserialize;

/// Unlike the answer to a call, a signal arrives even if its document is about to go.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Signal {
    /// The press that was aimed reached its element.
    PressArrived { needs_click: bool },
    /// So did the click that its release made.
    ClickArrived,
}
