//! HTTP and MCP: routes, the token check, the way of a call to its session, problem replies and the OpenAPI document.

mod answer;
mod app;
mod call;
pub mod client;
mod connections;
mod described;
mod devtools;
mod file_form;
mod functions;
mod input;
mod mcp;
mod middleware;
mod openapi;
mod problem;
mod public_origin;
mod router;
mod routes;

pub use app::{ApiSettings, App};
pub use connections::serve;
pub use functions::{
    Function, ToolSet, complete_functions,
    routes::{PICTURE_HEADER, SUCCESS_HEADER},
};
pub use mcp::{Bridge, MCP_PATH};
pub use openapi::document;
pub use router::router;
