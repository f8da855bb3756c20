//! The audit chain. Each record's keyed hash covers the hash before it.
//!
//! Records hold ids, names of tools and sources, and digests, so that a person's details can be
//! deleted without breaking the chain.

mod actor;
mod append;
mod list;
mod table;
mod verify;

pub use self::actor::{Actor, Door};
pub use self::list::{AuditChoices, AuditCursor, AuditFilter, AuditRecord};
pub use self::verify::{AuditHead, AuditReport};
