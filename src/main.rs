// A test build is also given the dev-dependencies, which `scripts/test` checks.
#![cfg_attr(not(test), warn(unused_crate_dependencies))]

mod account;
mod api;
mod auth;
mod browser;
mod budget;
mod cdp;
mod cli;
mod context;
mod contract;
mod dashboard;
mod extract;
mod heavy;
mod keys;
mod net;
mod node;
mod page;
mod redact;
mod secret;
mod session;
mod store;
mod tools;

use std::process::ExitCode;

fn main() -> ExitCode {
    match cli::run() {
        Ok(status) => status,
        Err(error) => {
            eprintln!("tabyard: {error:#}");
            ExitCode::FAILURE
        }
    }
}
