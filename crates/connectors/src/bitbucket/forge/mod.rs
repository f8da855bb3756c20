//! What the tools need of a code host. A forge only words requests and reads answers: it has no
//! client, so sending stays with the tools and their permits.

mod call;
mod model;
mod names;

use countersign_net::Request;

pub(super) use self::call::{Call, Page};
pub(super) use self::model::*;
pub(super) use self::names::{Id, Repo};

/// Where a list goes on, as its last [`Page`] gave it.
pub(super) type Cursor<'a> = Option<&'a str>;

/// A `commit` is a hash, and never a name.
pub(super) trait Forge: Send + Sync {
    fn me(&self) -> Call<Person>;
    /// The rest of an account, where `me` tells only part.
    fn profile(&self, me: &Person) -> Option<Call<Option<Person>>>;
    /// Candidates for a name, which may include people who do not match it.
    fn people(&self, repo: &Repo, name: &str, cursor: Cursor) -> Call<Page<Person>>;

    fn owners(&self, cursor: Cursor) -> Call<Page<String>>;
    fn repositories(&self, owner: &str, cursor: Cursor) -> Call<Page<Repository>>;
    fn repository(&self, repo: &Repo) -> Call<Repository>;
    fn default_branch(&self, repo: &Repo) -> Call<Option<String>>;

    fn refs(&self, repo: &Repo, kind: RefKind, filter: &str, cursor: Cursor) -> Call<Page<Ref>>;
    fn get_ref(&self, repo: &Repo, kind: RefKind, name: &str) -> Call<Option<Ref>>;
    fn create_ref(&self, repo: &Repo, new: &Ref) -> Request;
    fn delete_ref(&self, repo: &Repo, old: &Ref) -> Request;

    fn commit(&self, repo: &Repo, commit: &str) -> Call<Commit>;
    fn log(&self, repo: &Repo, commit: &str, path: &str, cursor: Cursor) -> Call<Page<Commit>>;
    fn commit_diff(&self, repo: &Repo, commit: &str) -> Request;
    fn folder(&self, repo: &Repo, commit: &str, path: &str, cursor: Cursor) -> Call<Page<Entry>>;
    /// Nothing, where the path is a folder.
    fn file(&self, repo: &Repo, commit: &str, path: &str) -> Call<Option<Vec<u8>>>;
    /// A zip file, at a path on the website.
    fn archive(&self, repo: &Repo, commit: &str) -> Request;

    fn pull_requests(&self, repo: &Repo, state: State, cursor: Cursor) -> Call<Page<PullRequest>>;
    fn open_from(&self, repo: &Repo, branch: &str, cursor: Cursor) -> Call<Page<PullRequest>>;
    fn pull_request(&self, repo: &Repo, id: Id) -> Call<PullRequest>;
    fn pull_request_diff(&self, repo: &Repo, id: Id) -> Request;
    fn open(&self, repo: &Repo, new: &NewPullRequest) -> Call<PullRequest>;
    fn decline(&self, repo: &Repo, pull: &PullRequest) -> Request;
    /// Nothing, where declining is final.
    fn reopen(&self, repo: &Repo, pull: &PullRequest) -> Option<Request>;

    fn comments(&self, repo: &Repo, id: Id, cursor: Cursor) -> Call<Page<Comment>>;
    fn add_comment(&self, repo: &Repo, id: Id, new: &NewComment) -> Call<Id>;
    fn delete_comment(&self, repo: &Repo, id: Id, comment: &Comment) -> Request;

    /// No verdict withdraws a request for changes.
    fn review(&self, repo: &Repo, pull: &PullRequest, me: &Person, is: Option<Verdict>) -> Request;
    /// Nothing, where only trying tells.
    fn merge_blockers(&self, repo: &Repo, id: Id) -> Option<Call<Vec<String>>>;
    fn merge(&self, repo: &Repo, pull: &PullRequest, how: &MergeOptions) -> Call<Merging>;
}
