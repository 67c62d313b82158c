//! A PDF's pages as text and as pictures.

mod fields;
mod layout;
mod pages;
mod rows;
mod table;

pub use pages::read;
