//! Drives the real binary over HTTP, with real Chromium and real Postgres.

#![cfg(test)]

pub mod support;

mod agents;
mod basics;
mod calls;
mod finding;
mod idle;
mod journeys;
mod pages;
mod people;
mod record;
mod recovery;
mod releases;
mod secrets;
mod structure;
mod walls;
