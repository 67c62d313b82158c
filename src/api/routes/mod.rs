//! The REST routes, one file for each kind of thing.

pub mod browsers;
pub mod files;
pub mod health;
pub mod profiles;
pub mod secrets;
pub mod sessions;
pub mod shares;
pub mod tenant;
