mod code;
mod lists;
mod paging;
mod pull_requests;

pub(super) use code::{DownloadRepository, GetDiff, ListFiles, ReadFile};
pub(super) use lists::{ListBranches, ListCommits, ListRepositories, ListTags};
pub(super) use pull_requests::{GetPullRequest, ListPullRequests};
