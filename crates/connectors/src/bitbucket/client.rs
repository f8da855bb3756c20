//! The look-ups that tools share.

use countersign_gate::Failure;
use countersign_net::Request;

use super::Bitbucket;
use super::forge::{Call, Comment, Cursor, Id, Page, Person, PullRequest, Ref, RefKind, Repo};
use crate::atlassian::choice::{Choice, choose, has_words, list};

const MAX_PAGES: usize = 100;
const FULL_HASH_LENGTH: usize = 40;

impl Bitbucket {
    pub(super) async fn read<T: 'static>(&self, call: Call<T>) -> Result<T, Failure> {
        call.read(&self.site.api).await
    }

    /// Every tool starts here. The name of a repository that has moved leads on to its new place,
    /// so what counts is where the server says that it is.
    pub(super) async fn admit_repo(&self, repo: &Repo) -> Result<(), Failure> {
        let inside = self.scope.is_everything()
            || self.scope.may_have(repo)
                && self.scope.has(&self.read(self.forge.repository(repo)).await?);
        if inside { Ok(()) } else { Err(self.scope.refusal(repo)) }
    }

    pub(super) async fn me(&self) -> Result<&Person, Failure> {
        let ask = async {
            let me = self.read(self.forge.me()).await?;
            match self.forge.profile(&me) {
                Some(profile) => Ok(self.read(profile).await?.unwrap_or(me)),
                None => Ok(me),
            }
        };
        self.me.get_or_try_init(|| ask).await
    }

    pub(super) async fn person(&self, repo: &Repo, name: &str) -> Result<Person, Failure> {
        let name = name.trim().trim_start_matches('@');
        let people = self.all(|cursor| self.forge.people(repo, name, cursor)).await?;
        if let Ok(person) = choose("person", name, &people) {
            return Ok(person.clone());
        }
        let fitting: Vec<_> = people.iter().filter(|one| has_words(&one.name, name)).collect();
        Err(Failure::Rejected(match fitting[..] {
            [only] => return Ok(only.clone()),
            [] => format!("Nobody in Bitbucket is called {name:?}."),
            _ => format!("{name:?} fits {} people. Choose from: {}.", fitting.len(), list(fitting)),
        }))
    }

    pub(super) async fn find_ref(
        &self,
        repo: &Repo,
        kind: RefKind,
        name: &str,
    ) -> Result<Option<Ref>, Failure> {
        Ok(self.forge.get_ref(repo, kind, name).find(&self.site.api).await?.flatten())
    }

    pub(super) async fn get_ref(
        &self,
        repo: &Repo,
        kind: RefKind,
        name: &str,
    ) -> Result<Ref, Failure> {
        match self.find_ref(repo, kind, name).await? {
            Some(found) => Ok(found),
            None => Err(self.missing(repo, kind.name(), name).await),
        }
    }

    pub(super) async fn default_branch(&self, repo: &Repo) -> Result<String, Failure> {
        let branch = self.read(self.forge.default_branch(repo)).await?;
        branch.ok_or_else(|| Failure::Rejected(format!("{repo} has no default branch yet.")))
    }

    /// The whole hash of a branch, a tag or a commit, or else of the default branch.
    pub(super) async fn resolve(&self, repo: &Repo, at: Option<&str>) -> Result<String, Failure> {
        let Some(at) = at.map(str::trim).filter(|at| !at.is_empty() && *at != "HEAD") else {
            let branch = self.default_branch(repo).await?;
            return Ok(self.get_ref(repo, RefKind::Branch, &branch).await?.commit);
        };
        let is_hash = at.bytes().all(|byte| byte.is_ascii_hexdigit());
        // A branch named like a whole hash must not stand in for that commit.
        if !is_hash || at.len() < FULL_HASH_LENGTH {
            for kind in [RefKind::Branch, RefKind::Tag] {
                if let Some(found) = self.find_ref(repo, kind, at).await? {
                    return Ok(found.commit);
                }
            }
        }
        if is_hash && let Some(commit) = self.forge.commit(repo, at).find(&self.site.api).await? {
            return Ok(commit.hash);
        }
        Err(self.missing(repo, "branch, tag or commit", at).await)
    }

    pub(super) async fn pull_request(&self, repo: &Repo, id: Id) -> Result<PullRequest, Failure> {
        self.read(self.forge.pull_request(repo, id)).await
    }

    /// The open pull requests from one of a repository's branches into another.
    pub(super) async fn open_from(
        &self,
        repo: &Repo,
        branch: &str,
    ) -> Result<Vec<PullRequest>, Failure> {
        let mut open = self.all(|cursor| self.forge.open_from(repo, branch, cursor)).await?;
        open.retain(|pull| pull.fork.is_none() && pull.from == branch);
        Ok(open)
    }

    /// Oldest first.
    pub(super) async fn comments(&self, repo: &Repo, id: Id) -> Result<Vec<Comment>, Failure> {
        let mut comments = self.all(|cursor| self.forge.comments(repo, id, cursor)).await?;
        comments.sort_by_key(|comment| comment.id);
        comments.dedup_by_key(|comment| comment.id);
        Ok(comments)
    }

    pub(super) async fn diff(&self, request: Request) -> Result<String, Failure> {
        let answer = self.site.api.send(request).await?;
        if answer.is_web_page() {
            return Err(answer.web_page());
        }
        Ok(String::from_utf8_lossy(&answer.body).into_owned())
    }

    /// Text that a model wrote. It overwrites nothing, so a placeholder in it stands for nothing.
    pub(super) fn new_text(&self, text: &str) -> Result<String, Failure> {
        Ok(self.site.redactor.restore(text, "")?)
    }

    async fn all<T: 'static>(
        &self,
        page: impl Fn(Cursor) -> Call<Page<T>>,
    ) -> Result<Vec<T>, Failure> {
        let (mut all, mut cursor) = (Vec::new(), None::<String>);
        for _ in 0..MAX_PAGES {
            let Page { items, next } = self.read(page(cursor.as_deref())).await?;
            all.extend(items);
            if next.is_none() {
                return Ok(all);
            }
            cursor = next;
        }
        Err(Failure::Rejected(format!(
            "Bitbucket's list runs past {MAX_PAGES} pages. Open it in Bitbucket itself."
        )))
    }

    /// A missing repository answers as a missing branch does.
    async fn missing(&self, repo: &Repo, kind: &str, name: &str) -> Failure {
        let no_repository = self.read(self.forge.repository(repo)).await.err();
        no_repository
            .unwrap_or_else(|| Failure::Rejected(format!("{repo} has no {kind} {name:?}.")))
    }
}

impl Choice for Person {
    fn names(&self) -> Vec<&str> {
        let names = [&self.id, &self.handle, &self.name].into_iter();
        names.chain(&self.email).map(String::as_str).collect()
    }

    fn label(&self) -> String {
        format!("{} ({})", self.name, self.id)
    }
}
