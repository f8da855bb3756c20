//! The code for each kind of source: a folder each, and one line in [`kinds`].

#[allow(dead_code, unused_imports, reason = "its first user follows")]
mod atlassian;
mod bitbucket;
mod blocking;
mod folder;
mod jira;
mod paging;
mod sql;
mod subversion;
mod wording;

use countersign_gate::Kind;

pub use bitbucket::Bitbucket;
pub use folder::Folder;
pub use jira::Jira;
pub use sql::Sqlite;
pub use subversion::Subversion;

/// Every kind of source that can be configured.
pub fn kinds() -> Vec<Kind> {
    vec![Kind::of::<Folder>(), Kind::of::<Sqlite>(), Kind::of::<Jira>(), Kind::of::<Subversion>()]
}
