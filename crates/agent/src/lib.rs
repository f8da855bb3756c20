//! The loop that works on a thread.
