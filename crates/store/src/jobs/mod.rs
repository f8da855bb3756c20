//! Background work, claimed through leases, so that one node and ten run the same code.

mod leases;
mod worker;

pub use leases::{JobKind, Lease, NodeId};
pub use worker::Worker;
