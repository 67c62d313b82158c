//! One tab and what is done with it. `Tab` is the core. Each job on a tab is a small type that borrows it, or that
//! borrows a `Driver` if the job can change the page.

mod capture;
mod deadline;
mod find;
mod geometry;
mod input;
mod locate;
mod logs;
mod progress;
mod read;
mod resume;
mod script;
mod sweep;
mod tab;
mod tables;
mod trail;
mod watched;

pub use capture::{Area, Format, Paper, PaperFormat, Printer, Screenshotter, print_to_pdf};
pub use deadline::{Deadline, Mark};
pub use find::{Finder, Findings, Query};
pub use geometry::Point;
pub use input::{
    Button, Checkboxes, Chord, Clicker, Dragger, DropPoint, Evaluator, Fields, Keyboard, Links, Modifier, Mouse,
    Pickers, Pointer, Press, Scroller, Selects, Spot, Spots, Typist, Uploader,
};
pub use locate::{Locator, Target};
pub use logs::{ConsoleLevel, ConsoleMessage, Logs, NetworkRequest};
pub use progress::{Fence, Progress, TouchFlag};
pub use read::{Baseline, DataReader, Ref, Snapshot, SnapshotMode, SnapshotRequest, SnapshotScope, excerpt};
pub use resume::{Resumer, SavedPage};
pub use script::{
    AddressNumber, Purpose,
    locate::{Description, ExactTarget},
    sweep::RowRange,
};
pub use tab::{
    Arrival, ColorScheme, DatabaseScript, Dialogs, Drawing, Driver, Emulation, Errand, Geolocation, HistoryMove, Loads,
    Navigator, Permission, RequestRules, ResourceKind, STORAGE_PATH, Screen, Settler, Source, StorageItems,
    StorageWriter, Tab, TabEnvironment, TabObserver, answer_with_empty_page, attach_tab, await_load, emulate,
    emulate_again, rehearse, use_request_rules, warm_up, watch_worker,
};
pub use tables::TableReader;
pub use trail::Trail;
pub use watched::WatchedTab;
