mod attachment;
mod issue;
mod project;
mod search;

pub(super) use self::attachment::ReadAttachment;
pub(super) use self::issue::GetIssue;
pub(super) use self::project::{GetProject, ListFields, ListProjects};
pub(super) use self::search::Search;

/// A result that grows past this stops, and says how to go on.
const PAGE_BYTES: usize = 50_000;
