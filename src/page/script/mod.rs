//! The page script, and the types of the calls into it.
//!
//! It runs in an isolated world of each document, which the page cannot see or change. Only `boot/hook/` runs in the
//! page's own world. Each folder's `calls.js` has its twin in the `.rs` file of the folder's name.

mod call;
pub mod capture;
pub mod input;
pub mod locate;
pub mod pointer;
pub mod read;
pub mod resume;
pub mod secret;
mod signal;
pub mod sweep;
pub mod tab;
pub mod watch;

pub use call::{AddressNumber, Answer, DocumentCall, ElementCall, LocalId, ScriptCall};
pub use locate::Purpose;
pub use signal::Signal;

/// The name of the isolated world.
pub const WORLD: &str = "tabyard";
/// The function through which the script sends a [`Signal`].
pub const SIGNAL_BINDING: &str = "tabyardSignal";
/// What runs before the page does.
pub const BOOT_SOURCE: &str = include_str!("bundles/boot.js");
/// The rest, which a document gets at its first call that needs it. Running it again does nothing.
pub const MAIN_SOURCE: &str = include_str!("bundles/main.js");
pub const HOOK_SOURCE: &str = include_str!("bundles/hook.js");
/// A function that reads or writes IndexedDB, from and to JSON.
pub const DATABASES_SOURCE: &str = include_str!("bundles/databases.js");
pub const UNWRAP_SOURCE: &str = include_str!("unwrap.js");

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    #[test]
    fn both_sides_declare_the_same_calls() {
        for (declared, script) in [
            (super::capture::NAMES, include_str!("capture/calls.js")),
            (super::input::NAMES, include_str!("input/calls.js")),
            (super::locate::NAMES, include_str!("locate/calls.js")),
            (super::pointer::NAMES, include_str!("pointer/calls.js")),
            (super::read::NAMES, include_str!("read/calls.js")),
            (super::resume::NAMES, include_str!("resume/calls.js")),
            (super::secret::NAMES, include_str!("secret/calls.js")),
            (super::sweep::NAMES, include_str!("sweep/calls.js")),
            (super::tab::NAMES, include_str!("tab/calls.js")),
            (super::watch::NAMES, include_str!("watch/calls.js")),
        ] {
            let entries = script.split("  /** @type {").skip(1).filter_map(|entry| entry.lines().nth(1));
            let typed: BTreeSet<_> = entries.filter_map(|line| line.trim().split([':', ',', '(']).next()).collect();
            assert_eq!(typed, declared.iter().copied().collect());
        }
    }
}
