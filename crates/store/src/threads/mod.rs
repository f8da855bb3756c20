mod event;
mod grants;
mod log;
mod occupancy;
mod thread;

pub use event::{Call, CallStatus, Cut, Entry, Event, Refused, Reply, Usage};
pub use grants::Grant;
pub use thread::{Choices, RunState, Thread};
