//! One file per tool, and the one list of them.

mod action_reply;
pub mod fetch;
pub mod open;
mod read_guard;

pub mod registry;
mod tips;
mod viewport_picture;

use registry::Definition;
pub use tips::tips_for;

/// Of the names that a model is given.
pub const PREFIX: &str = "browser_";

/// Each line gives a tool its route, its OpenAPI entry, its function schema and its MCP tool.
macro_rules! tools {
    ($($module:ident::$tool:ident $(as $kind:ident)?,)*) => {
        $(mod $module;)*
        pub static TOOLS: std::sync::LazyLock<Vec<Definition>> =
            std::sync::LazyLock::new(|| vec![$(tools!(@define $module::$tool $(, $kind)?)),*]);
    };
    (@define $tool:ty) => { Definition::of::<$tool>() };
    (@define $tool:ty, $kind:ident) => { Definition::$kind::<$tool>() };
}

tools! {
    snapshot::Snapshot,
    find::Find,
    click::Click,
    type_text::Type,
    act::Act,
    dialog::AnswerDialog,
    navigate::Navigate,
    read::Read,
    follow_link::FollowLink,
    open_tab::OpenTab,
    list_tabs::ListTabs,
    select_tab::SelectTab,
    close_tab::CloseTab,
    screenshot::Screenshot,
    pdf::Pdf,
    read_file::ReadFile,
    console::Console,
    network::Network,
    evaluate::Evaluate,
    storage_state::ExportStorage,
    ask_human::AskHuman,
    watch::Watch as watching,
    take_control::TakeControl,
    input::Input,
    hand_back::HandBack,
}

pub fn named(name: &str) -> Option<&'static Definition> {
    TOOLS.iter().find(|tool| tool.name == name)
}

/// A function's name without its prefix, however it was typed.
pub fn short_name(name: &str) -> String {
    let lowered = name.trim().to_lowercase();
    lowered.strip_prefix(PREFIX).unwrap_or(&lowered).to_owned()
}
