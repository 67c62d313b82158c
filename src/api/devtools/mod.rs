//! `cdp_url`: the WebSocket of a session's DevTools clients, on whichever node they reach.

mod read_buffer;
mod route;
mod socket;
mod tunnel;

pub use route::router;
