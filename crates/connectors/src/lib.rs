//! The code for each kind of source: a folder each, and one line in [`kinds`].

#[allow(dead_code, unused_imports, reason = "its first user follows")]
mod atlassian;
mod folder;
mod sql;

use countersign_gate::Kind;

pub use folder::Folder;
pub use sql::Sqlite;

/// Every kind of source that can be configured.
pub fn kinds() -> Vec<Kind> {
    vec![Kind::of::<Folder>(), Kind::of::<Sqlite>()]
}
