//! How the sources of files put names and amounts into words.

pub(crate) fn on_one_line(name: &str) -> String {
    name.replace('\n', "\\n").replace('\r', "\\r")
}

pub(crate) fn size(bytes: u64) -> String {
    match bytes {
        ..1_000 => format!("{bytes} B"),
        1_000..1_000_000 => format!("{} kB", bytes / 1_000),
        _ => format!("{} MB", bytes / 1_000_000),
    }
}

pub(crate) fn entries(count: usize) -> String {
    if count == 1 { "1 entry".to_owned() } else { format!("{count} entries") }
}
