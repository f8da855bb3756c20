//! Jira's wiki markup.

mod read;
mod read_inline;
mod spans;
mod syntax;
mod write;
mod write_inline;

pub(crate) use read::read;
pub(crate) use write::write;
