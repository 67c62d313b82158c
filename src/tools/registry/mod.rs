//! What a tool is, and what wraps every one of them.

mod access;
mod body;
mod definition;
mod interface;
mod json_body;
mod options;
mod reply;
mod results;
mod run;
pub mod schema;
mod table;
mod tidy;
mod tool;
mod transcript;

pub use access::{Acts, Reads, Steers};
pub use body::{parse, split};
pub use definition::Definition;
pub use interface::Interface;
pub use json_body::{Allowance, JsonBody};
pub use options::Takes;
pub use reply::{Redaction, Reply};
pub use results::match_lines;
pub use run::{check, conclude, run, run_parked};
pub use tool::{Tool, WatchingTool};
pub use transcript::{ModelText, Transcribe, Transcript};
