//! The main job, the command line and the life of a session.

mod bad_input;
mod commands;
mod installing;
mod lifetime;
mod main_job;
mod shell;
