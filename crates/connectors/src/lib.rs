//! The code for each kind of source: a folder each, and one line in [`kinds`].

mod folder;
mod sqlite;

use countersign_gate::Kind;

/// Every kind of source that can be configured.
pub fn kinds() -> Vec<Kind> {
    vec![]
}
