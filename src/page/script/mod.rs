//! The page script, and the types of the calls into it.
//!
//! It runs in an isolated world of each document, which the page cannot see or change. Only `boot/hook/` runs in the
//! page's own world. The script gets the types of these calls from `calls.d.ts`, which is generated.

mod call;
pub mod capture;
#[cfg(test)]
mod declarations;
pub mod input;
pub mod locate;
pub mod pointer;
pub mod read;
pub mod secret;
mod signal;
pub mod sweep;
pub mod tab;
pub mod verdict;
pub mod watch;

pub use call::{AddressNumber, Answer, DocumentCall, ElementCall, LocalId, ScriptCall};
pub use locate::Purpose;
pub use signal::{PasswordEdit, Signal};

/// The name of the isolated world.
pub const WORLD: &str = "tabyard";
/// The function through which the script sends a [`Signal`].
pub const SIGNAL_BINDING: &str = "tabyardSignal";
/// What runs before the page does.
pub const BOOT_SOURCE: &str = include_str!("bundles/boot.js");
/// The rest, which a document gets at its first call that needs it. Running it again does nothing.
pub const MAIN_SOURCE: &str = include_str!("bundles/main.js");
/// Only a document whose main content is asked for gets it.
pub const READABILITY_SOURCE: &str = include_str!("bundles/readability.js");
pub const HOOK_SOURCE: &str = include_str!("bundles/hook.js");
/// A function that reads or writes IndexedDB, from and to JSON.
pub const DATABASES_SOURCE: &str = include_str!("bundles/databases.js");
pub const UNWRAP_SOURCE: &str = include_str!("unwrap.js");
