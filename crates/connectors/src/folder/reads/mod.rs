//! The tools that only read. A result that is cut ends with a note on how to get the rest.

mod list;
mod read;
mod search;

pub(super) use list::ListFolder;
pub(super) use read::ReadFile;
pub(super) use search::SearchFiles;
