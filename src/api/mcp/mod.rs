//! The tools over MCP. A node keeps nothing between requests, so any node can take any of them.

mod bridge;
mod endpoint;
mod hosts;
mod patience;
mod picture;
mod resources;
mod running;
mod server;

pub use bridge::Bridge;
pub use endpoint::router;
pub use hosts::{MCP_PATH, receive_hosts};
