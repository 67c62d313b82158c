//! Crashes, restarts and several nodes.
