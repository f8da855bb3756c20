//! How paths, sizes and the system's errors are put into words.

use std::fmt::Display;
use std::path::Path;

use countersign_gate::Failure;

/// A path on one line, whatever its name holds.
pub(super) fn shown(path: &Path) -> String {
    if path.as_os_str().is_empty() {
        return "the folder".to_owned();
    }
    path.to_string_lossy().replace('\n', "\\n").replace('\r', "\\r")
}

pub(super) fn size(bytes: u64) -> String {
    match bytes {
        ..1_000 => format!("{bytes} B"),
        1_000..1_000_000 => format!("{} kB", bytes / 1_000),
        _ => format!("{} MB", bytes / 1_000_000),
    }
}

pub(super) fn entries(count: usize) -> String {
    if count == 1 { "1 entry".to_owned() } else { format!("{count} entries") }
}

pub(super) fn cannot(verb: &str, path: &Path, cause: impl Display) -> Failure {
    Failure::Rejected(format!("Cannot {verb} {}: {cause}.", shown(path)))
}
