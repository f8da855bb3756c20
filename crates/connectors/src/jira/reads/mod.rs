mod attachment;
mod issue;
mod project;
mod search;

pub(super) use self::attachment::ReadAttachment;
pub(super) use self::issue::GetIssue;
pub(super) use self::project::{GetProject, ListFields, ListProjects};
pub(super) use self::search::Search;
