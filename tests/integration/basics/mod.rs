//! The main job, the command line and the life of a session.
