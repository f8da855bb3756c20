//! Which repositories a source may reach.

use countersign_gate::Failure;

use super::forge::{Repo, Repository};
use crate::atlassian::Edition;

/// Without entries, it is everything that the token reaches.
pub(super) struct Scope(Vec<Entry>);

struct Entry {
    owner: String,
    part: Part,
}

enum Part {
    Whole,
    /// On Cloud, where projects lie inside a workspace.
    Project(String),
    Repository(String),
}

impl Scope {
    pub(super) fn new(
        edition: Edition,
        projects: Vec<String>,
        repositories: Vec<Repo>,
    ) -> Result<Self, Failure> {
        let projects = projects.iter().map(|name| match (name.trim().split_once('/'), edition) {
            (None, _) => Ok(Entry { owner: name.trim().into(), part: Part::Whole }),
            (Some((owner, key)), Edition::Cloud) => {
                Ok(Entry { owner: owner.into(), part: Part::Project(key.into()) })
            }
            (Some(_), Edition::DataCenter) => Err(Failure::Rejected(format!(
                "{name:?} is not a project's key. If it is a repository, move it from `projects` \
                 to `repositories`."
            ))),
        });
        let repositories = repositories
            .into_iter()
            .map(|Repo { owner, slug }| Ok(Entry { owner, part: Part::Repository(slug) }));
        projects.chain(repositories).collect::<Result<_, _>>().map(Self)
    }

    pub(super) fn is_everything(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn owners(&self) -> Vec<&str> {
        let mut owners: Vec<_> = self.0.iter().map(|entry| entry.owner.as_str()).collect();
        owners.sort_by_key(|owner| owner.to_lowercase());
        owners.dedup_by(|one, other| one.eq_ignore_ascii_case(other));
        owners
    }

    pub(super) fn has_some_of(&self, owner: &str) -> bool {
        self.any(owner, |_| true)
    }

    pub(super) fn has_all_of(&self, owner: &str) -> bool {
        self.any(owner, |part| matches!(part, Part::Whole))
    }

    /// As far as its name tells.
    pub(super) fn may_have(&self, repo: &Repo) -> bool {
        self.any(&repo.owner, |part| match part {
            Part::Whole | Part::Project(_) => true,
            Part::Repository(slug) => slug.eq_ignore_ascii_case(&repo.slug),
        })
    }

    pub(super) fn has(&self, Repository { repo, project, .. }: &Repository) -> bool {
        self.any(&repo.owner, |part| match part {
            Part::Whole => true,
            Part::Project(key) => key.eq_ignore_ascii_case(project),
            Part::Repository(slug) => slug.eq_ignore_ascii_case(&repo.slug),
        })
    }

    pub(super) fn refusal(&self, what: impl std::fmt::Display) -> Failure {
        let entries = self.0.iter().map(|Entry { owner, part }| match part {
            Part::Whole => format!("{owner}/*"),
            Part::Project(key) => format!("the project {key} in {owner}"),
            Part::Repository(slug) => format!("{owner}/{slug}"),
        });
        let entries = entries.collect::<Vec<_>>().join(", ");
        Failure::Forbidden(format!("{what} is outside this source's scope, which is {entries}."))
    }

    fn any(&self, owner: &str, covers: impl Fn(&Part) -> bool) -> bool {
        let fits = |entry: &Entry| entry.owner.eq_ignore_ascii_case(owner) && covers(&entry.part);
        self.is_everything() || self.0.iter().any(fits)
    }
}
