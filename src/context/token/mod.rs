//! Which requests to the local service get the internal token.

mod gate;
mod provenance;

pub use gate::TokenGate;
pub use provenance::Provenance;
