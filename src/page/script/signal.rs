//! What the script says without being asked.

use serde::Deserialize;

/// Unlike the answer to a call, a signal arrives even if its document is about to go.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Signal {
    /// The press that was aimed reached its element.
    PressArrived,
}
