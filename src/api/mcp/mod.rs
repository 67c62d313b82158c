//! The tools over MCP. A node keeps nothing between requests, so any node can take any of them.

mod endpoint;
mod picture;
mod running;
mod server;

pub use endpoint::router;
