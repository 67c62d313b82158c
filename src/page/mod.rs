//! One tab and what is done with it. `Tab` holds the data. Each job on a tab is a module of functions, which take a
//! `Tab`, or a `Driver` if they can change the page.

mod action_notes;
mod capture;
mod deadline;
mod find;
mod geometry;
mod input;
mod locate;
mod logs;
mod progress;
mod read;
mod reader;
mod script;
mod sweep;
mod tab;
mod tables;
mod watched;

pub use action_notes::{ActionNotes, PageAt};
pub use capture::{Area, Format, Paper, PaperFormat, print_to_pdf};
pub use deadline::{Deadline, Mark};
pub use find::{Findings, Query};
pub use geometry::Point;
pub use input::{
    Button, Chord, DropPoint, Kept, Modifier, Press, Spot, browser_keys, caret, checkbox, click, drag, entries,
    evaluate, fill, keyboard, link, mouse, picker, pointer, scroll, select, spot, typing, upload,
};
pub use locate::{Target, fields, locator};
pub use logs::{ConsoleLevel, ConsoleMessage, Exchange, GatedRequest, Logs, NetworkRequest};
pub use progress::{Fence, Progress, TouchFlag};
pub use read::{
    Baseline, Occasion, Ref, Snapshot, SnapshotMode, SnapshotRequest, SnapshotScope, excerpt, likeness, notation,
    page_data, part,
};
pub use reader::{Reader, ScrollingReader};
pub use script::PasswordEdit;
pub use script::{
    AddressNumber, Purpose,
    locate::{Content, Description, EditedField, ExactTarget, HeldValue, Holding, Seen},
    sweep::RowRange,
    verdict::Review,
};
pub use tab::{
    Arrival, Cause, ColorScheme, DatabaseScript, Driver, Emulation, FileRequest, Geolocation, HistoryMove, Permission,
    RequestRules, ResourceKind, STORAGE_PATH, Source, StorageItems, Tab, TabEnvironment, TabObserver,
    answer_with_empty_page, attach_tab, bodies, dialogs, drawing, emulate, emulate_again, leaving, loads, navigation,
    open_origins, pending, rehearse, screen, settling, storage, use_request_rules, warm_up, watch_worker,
};
pub use watched::WatchedTab;
