//! The main job, the command line and the life of a session.

mod bad_input;
mod commands;
mod lifetime;
mod main_job;
