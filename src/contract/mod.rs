//! The plain types that callers see and that several layers produce. Nothing here does any work.

mod code;
mod commands;
mod error;
mod ids;
mod live;
mod page;
mod reading;
mod record;
mod text;
mod write_mode;

pub use code::{Code, Effect};
pub use commands::{ActionName, CommandResult, Hit, MAX_ALLOWED_WRITES, Write};
pub use error::{Error, Extensions, Result};
pub use ids::{ElementId, PagePart, RequestId, SessionId, TabId};
pub use live::{Alert, FileChooser, Picker};
pub use page::{
    ApprovalOutcome, Candidate, CloseReason, Dialog, DialogKind, Event, FreshPage, NavigationSource, PageState,
    PlaceField, Receipt, RestoreCause, TabSummary, Unsent,
};
pub use reading::{Action, Bounds, Form, FormField, Link, Match, Region, Table};
pub use record::{
    JsonObject, RecordedCommand, RecordedTarget, ReplayLine, StepActor, StepDetails, StepRecord, object_of,
};
pub use text::{clip, quote};
pub use write_mode::WriteMode;
