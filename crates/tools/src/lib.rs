//! The one way to call a tool, and the worker that applies changes.
