//! The REST routes, one file for each kind of thing.

pub mod approvals;
pub mod browsers;
pub mod events;
pub mod files;
pub mod health;
mod parameters;
pub mod profiles;
pub mod secrets;
pub mod sessions;
pub mod shares;
pub mod tenant;
pub mod tokens;
pub mod webhook;
