//! How paths, sizes and the system's errors are put into words.

use std::fmt::Display;
use std::path::Path;

use countersign_gate::Failure;

use crate::wording::on_one_line;
pub(super) use crate::wording::{entries, size};

/// A path on one line, whatever its name holds.
pub(super) fn shown(path: &Path) -> String {
    if path.as_os_str().is_empty() {
        return "the folder".to_owned();
    }
    on_one_line(&path.to_string_lossy())
}

pub(super) fn cannot(verb: &str, path: &Path, cause: impl Display) -> Failure {
    Failure::Rejected(format!("Cannot {verb} {}: {cause}.", shown(path)))
}
