//! Sessions that nobody is using: resting and parking.

mod parked_input;
mod parking;
mod resting;
