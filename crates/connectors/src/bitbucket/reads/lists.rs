//! Repositories, branches, tags and commits.

use countersign_gate::{Failure, Read};
use schemars::JsonSchema;
use serde::Deserialize;

use super::paging::list;
use crate::bitbucket::Bitbucket;
use crate::bitbucket::forge::{Commit, RefKind, Repo, Repository, short};

const NAME_AN_OWNER: &str = "Give one of these as `owner`, to list its repositories:";

/// List repositories.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ListRepositories {
    /// Workspace or project key.
    owner: Option<String>,
    cursor: Option<String>,
}

impl Read for ListRepositories {
    type Source = Bitbucket;
    const NAME: &'static str = "bitbucket_list_repositories";

    async fn run(self, bitbucket: &Bitbucket) -> Result<String, Failure> {
        let (Bitbucket { forge, scope, .. }, cursor) = (bitbucket, self.cursor.as_deref());
        let owner = match (self.owner.as_deref(), &scope.owners()[..]) {
            (Some(owner), _) if !scope.has_some_of(owner) => return Err(scope.refusal(owner)),
            (Some(owner), _) | (None, &[owner]) => owner,
            (None, []) => {
                let owners = bitbucket.read(forge.owners(cursor)).await?;
                return Ok(format!("{NAME_AN_OWNER}\n{}", list(owners, "None.", |owner| owner)));
            }
            (None, owners) => return Ok(format!("{NAME_AN_OWNER}\n{}", owners.join("\n"))),
        };
        let mut page = bitbucket.read(forge.repositories(owner, cursor)).await?;
        page.items.retain(|repository| scope.has(repository));
        Ok(list(page, "No repositories.", |Repository { repo, description, .. }| {
            format!("{repo} {}", bitbucket.first_line(&description)).trim_end().to_owned()
        }))
    }
}

/// List branches, newest first.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ListBranches {
    repo: Repo,
    /// Part of a name.
    filter: Option<String>,
    cursor: Option<String>,
}

impl Read for ListBranches {
    type Source = Bitbucket;
    const NAME: &'static str = "bitbucket_list_branches";

    async fn run(self, bitbucket: &Bitbucket) -> Result<String, Failure> {
        list_refs(bitbucket, RefKind::Branch, self.repo, self.filter, self.cursor).await
    }
}

/// List tags, newest first.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ListTags {
    repo: Repo,
    /// Part of a name.
    filter: Option<String>,
    cursor: Option<String>,
}

impl Read for ListTags {
    type Source = Bitbucket;
    const NAME: &'static str = "bitbucket_list_tags";

    async fn run(self, bitbucket: &Bitbucket) -> Result<String, Failure> {
        list_refs(bitbucket, RefKind::Tag, self.repo, self.filter, self.cursor).await
    }
}

async fn list_refs(
    bitbucket: &Bitbucket,
    kind: RefKind,
    repo: Repo,
    filter: Option<String>,
    cursor: Option<String>,
) -> Result<String, Failure> {
    bitbucket.admit_repo(&repo).await?;
    let refs = bitbucket.forge.refs(&repo, kind, &filter.unwrap_or_default(), cursor.as_deref());
    let page = bitbucket.read(refs).await?;
    Ok(list(page, "None.", |it| format!("{} {}", it.name, short(&it.commit))))
}

/// List commits, newest first.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ListCommits {
    repo: Repo,
    /// Branch, tag or commit.
    at: Option<String>,
    path: Option<String>,
    cursor: Option<String>,
}

impl Read for ListCommits {
    type Source = Bitbucket;
    const NAME: &'static str = "bitbucket_list_commits";

    async fn run(self, bitbucket: &Bitbucket) -> Result<String, Failure> {
        let Self { repo, at, path, cursor } = self;
        bitbucket.admit_repo(&repo).await?;
        let head = bitbucket.resolve(&repo, at.as_deref()).await?;
        let path = path.as_deref().unwrap_or_default().trim_matches('/');
        let log =
            bitbucket.read(bitbucket.forge.log(&repo, &head, path, cursor.as_deref())).await?;
        Ok(list(log, "No commits.", |Commit { hash, author, date, message }| {
            let (hash, date) = (short(&hash), date.format("%F"));
            format!("{hash} {date} {author}: {}", bitbucket.first_line(&message))
        }))
    }
}

impl Bitbucket {
    fn first_line(&self, text: &str) -> String {
        self.site.redactor.redact(text).lines().next().unwrap_or_default().to_owned()
    }
}
