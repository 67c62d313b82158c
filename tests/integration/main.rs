//! Drives the real binary over HTTP, with real Chromium and real Postgres.

#![cfg(test)]

pub mod support;

mod agents;
mod backend;
mod basics;
mod calls;
mod devtools;
mod finding;
mod gate;
mod idle;
mod journeys;
mod neighbours;
mod pages;
mod people;
mod record;
mod recovery;
mod releases;
mod secrets;
mod settings;
mod structure;
mod tokens;
mod walls;
