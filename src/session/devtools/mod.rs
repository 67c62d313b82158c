//! A DevTools client of a session, such as a Playwright script. `cdp/relay` judges its commands, and this carries them out.

mod client;
mod contexts;
mod orders;

pub use client::{Connected, DevToolsClient, Messages};
