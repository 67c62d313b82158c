//! Navigation, tabs, reading and files.
