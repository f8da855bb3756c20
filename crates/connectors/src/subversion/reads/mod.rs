mod list;
mod log;
mod read;

pub(super) use list::ListFolder;
pub(super) use log::ReadLog;
pub(super) use read::ReadFile;
