use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// What becomes of a write that is not listed. From the loosest to the strictest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum WriteMode {
    #[default]
    Allow,
    Ask,
    Deny,
}
