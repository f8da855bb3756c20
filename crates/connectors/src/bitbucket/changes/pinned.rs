//! The pull request that a change is about, as its card shows it.

use std::fmt;

use countersign_gate::{Diff, Failure};
use serde::{Deserialize, Serialize};

use super::{Field, changed};
use crate::atlassian::plans::stale;
use crate::bitbucket::Bitbucket;
use crate::bitbucket::forge::{Id, PullRequest, RefKind, Repo, State, short};

/// Git itself abbreviates no further.
const MIN_HASH_LENGTH: usize = 7;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Subject {
    pub(super) repo: Repo,
    pub(super) id: Id,
    pub(super) title: String,
}

impl Subject {
    pub(super) async fn find(
        bitbucket: &Bitbucket,
        repo: Repo,
        id: Id,
    ) -> Result<(Self, PullRequest), Failure> {
        bitbucket.admit_repo(&repo).await?;
        let pull = bitbucket.pull_request(&repo, id).await?;
        Ok((Self { repo, id, title: pull.title.clone() }, pull))
    }

    pub(super) async fn find_open(
        bitbucket: &Bitbucket,
        repo: Repo,
        id: Id,
    ) -> Result<(Self, PullRequest), Failure> {
        match Self::find(bitbucket, repo, id).await? {
            (subject, pull) if pull.state == State::Open => Ok((subject, pull)),
            (subject, pull) => {
                Err(Failure::Rejected(format!("{subject} is already {}.", pull.state.name())))
            }
        }
    }

    pub(super) async fn now(&self, bitbucket: &Bitbucket) -> Result<PullRequest, Failure> {
        bitbucket.pull_request(&self.repo, self.id).await
    }

    /// The pull request, provided that it is still in scope and in this state.
    pub(super) async fn still(
        &self,
        bitbucket: &Bitbucket,
        state: State,
    ) -> Result<PullRequest, Failure> {
        bitbucket.admit_repo(&self.repo).await?;
        match self.now(bitbucket).await? {
            pull if pull.state == state => Ok(pull),
            pull => Err(stale(format!("{self} became {}", pull.state.name()))),
        }
    }

    pub(super) fn heading(&self) -> String {
        format!("{self} {}", self.title)
    }

    pub(super) fn target(&self, part: &str) -> String {
        format!("{self} {part}").to_lowercase()
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}#{}", self.repo, self.id)
    }
}

/// An open pull request with one head commit and one destination.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Pinned {
    pub(super) subject: Subject,
    pub(super) head: String,
    pub(super) from: String,
    pub(super) to: String,
}

impl Pinned {
    /// `reviewed` is the head that the asker has read, if they say.
    pub(super) async fn find(
        bitbucket: &Bitbucket,
        repo: Repo,
        id: Id,
        reviewed: Option<String>,
    ) -> Result<(Self, PullRequest), Failure> {
        let (subject, pull) = Subject::find_open(bitbucket, repo, id).await?;
        let head = head_of(bitbucket, &subject.repo, &pull).await?;
        if !same_commit(&head, &pull.head) {
            return Err(Failure::Rejected(format!(
                "{subject} does not show the latest commit of {} yet. Try again in a moment.",
                pull.source()
            )));
        }
        if let Some(reviewed) = reviewed.filter(|reviewed| !same_commit(&head, reviewed.trim())) {
            return Err(Failure::Rejected(format!(
                "The head of {subject} is {}, and not {reviewed}. Read its diff again.",
                short(&head)
            )));
        }
        Ok((Self { subject, head, from: pull.source(), to: pull.to.clone() }, pull))
    }

    /// The pull request, provided that it is still what the card showed.
    pub(super) async fn still(&self, bitbucket: &Bitbucket) -> Result<PullRequest, Failure> {
        let pull = self.subject.still(bitbucket, State::Open).await?;
        let head = head_of(bitbucket, &self.subject.repo, &pull).await?;
        match self.moved_to(&head).or_else(|| self.drift(&pull)) {
            Some(drift) => Err(stale(drift)),
            None => Ok(pull),
        }
    }

    /// How a pull request differs from what was shown.
    pub(super) fn drift(&self, pull: &PullRequest) -> Option<String> {
        let Self { subject, to, .. } = self;
        let retargeted =
            || format!("The destination of {subject} changed from {to} to {}", pull.to);
        self.moved_to(&pull.head).or_else(|| (pull.to != *to).then(retargeted))
    }

    pub(super) fn card(&self, fields: &[Field]) -> Diff {
        let Self { subject, head, from, to } = self;
        let pins: [Field; 3] =
            [("From", from, from), ("Into", to, to), ("Head commit", head, head)];
        changed(subject.heading(), &[fields, &pins].concat())
    }

    fn moved_to(&self, head: &str) -> Option<String> {
        let (subject, old, new) = (&self.subject, short(&self.head), short(head));
        let moved = !same_commit(&self.head, head);
        moved.then(|| format!("The head of {subject} moved from {old} to {new}"))
    }
}

/// A pull request lags behind a push, and Cloud abbreviates its head, so the branch is asked. A
/// fork may be outside the scope, and is not.
async fn head_of(
    bitbucket: &Bitbucket,
    repo: &Repo,
    pull: &PullRequest,
) -> Result<String, Failure> {
    let branch = match pull.fork {
        None => bitbucket.find_ref(repo, RefKind::Branch, &pull.from).await?,
        Some(_) => None,
    };
    Ok(branch.map_or_else(|| pull.head.clone(), |branch| branch.commit))
}

fn same_commit(one: &str, other: &str) -> bool {
    one.len().min(other.len()) >= MIN_HASH_LENGTH
        && (one.starts_with(other) || other.starts_with(one))
}
