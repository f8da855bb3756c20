use countersign_gate::{Change, Description, Failure, Inverse, Permit, Plan, Receipt, parse};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::decline::{Decline, Transition};
use super::pinned::Subject;
use super::{added_text, same_text, value};
use crate::atlassian::plans::{Fate, stale, whole};
use crate::atlassian::read_back;
use crate::bitbucket::Bitbucket;
use crate::bitbucket::forge::{NewPullRequest, PullRequest, RefKind, Repo};

/// Open a pull request.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct OpenPullRequest {
    repo: Repo,
    /// Branch.
    from: String,
    /// The default branch, if left out.
    to: Option<String>,
    title: String,
    description: Option<String>,
    /// Names.
    reviewers: Option<Vec<String>>,
}

impl Change for OpenPullRequest {
    type Source = Bitbucket;
    type Plan = Opening;
    const NAME: &'static str = "bitbucket_open_pull_request";

    async fn plan(self, bitbucket: &Bitbucket) -> Result<Opening, Failure> {
        let Self { repo, from, .. } = self;
        bitbucket.admit_repo(&repo).await?;
        let title = bitbucket.new_text(self.title.trim())?;
        let description = bitbucket.new_text(&self.description.unwrap_or_default())?;
        let head = bitbucket.get_ref(&repo, RefKind::Branch, &from).await?.commit;
        let to = match self.to {
            Some(to) => bitbucket.get_ref(&repo, RefKind::Branch, &to).await?.name,
            None => bitbucket.default_branch(&repo).await?,
        };
        if title.is_empty() || from == to {
            let needs = "A pull request needs a title, and two different branches.";
            return Err(Failure::Rejected(needs.into()));
        }
        let mut reviewers = Vec::new();
        for name in self.reviewers.unwrap_or_default() {
            reviewers.push(bitbucket.person(&repo, &name).await?);
        }
        let new = NewPullRequest { title, description, from, to, reviewers };
        let opening = Opening { repo, head, new };
        match opening.existing(bitbucket).await? {
            None => Ok(opening),
            Some(PullRequest { id, from, to, .. }) => {
                Err(Failure::Rejected(format!("#{id} is already open from {from} to {to}.")))
            }
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Opening {
    repo: Repo,
    head: String,
    new: NewPullRequest,
}

impl Opening {
    /// Asked for a second one between the same branches, Cloud overwrites the first.
    async fn existing(&self, bitbucket: &Bitbucket) -> Result<Option<PullRequest>, Failure> {
        let open = bitbucket.open_from(&self.repo, &self.new.from).await?;
        Ok(open.into_iter().find(|pull| pull.to == self.new.to))
    }

    /// It carries the plan that undoes it.
    fn receipt(&self, bitbucket: &Bitbucket, pull: &PullRequest) -> Receipt {
        let subject = Subject { repo: self.repo.clone(), id: pull.id, title: pull.title.clone() };
        let receipt = Receipt::new(format!("Opened {subject}: {}", pull.url));
        let can_reopen = bitbucket.forge.reopen(&self.repo, pull).is_some();
        Receipt { data: json!(Transition::decline(subject, can_reopen)), ..receipt }
    }

    fn has_its_text(&self, pull: &PullRequest) -> bool {
        same_text(&pull.title, &self.new.title)
            && same_text(&pull.description, &self.new.description)
    }

    fn differs(&self, pull: &PullRequest) -> Option<String> {
        if !self.has_its_text(pull) {
            return Some("Bitbucket stored another title or description.".into());
        }
        let reviews = |id: &str| pull.reviews.iter().any(|(person, _)| person.id == id);
        let complete = self.new.reviewers.iter().all(|person| reviews(&person.id));
        (!complete).then(|| format!("Its reviewers are: {}.", pull.review_list()))
    }
}

impl Plan for Opening {
    type Source = Bitbucket;

    fn describe(&self) -> Description {
        let Self { repo, head, new } = self;
        let NewPullRequest { title, description, from, to, reviewers } = new;
        let reviewers: Vec<_> = reviewers.iter().map(|person| person.name.as_str()).collect();
        let fields = vec![
            ("Title", value(title)),
            ("From", value(from)),
            ("Into", value(to)),
            ("Head commit", value(head)),
            ("Reviewers", value(&reviewers.join(", "))),
        ];
        let card = whole(format!("Pull request in {repo}"), fields, Fate::Comes);
        let description = (!description.is_empty()).then(|| added_text("Description", description));
        Description {
            summary: format!("Open a pull request from {from} to {to} in {repo}"),
            preview: [card].into_iter().chain(description).collect(),
            warnings: vec!["Undo declines the pull request, which stays on record.".into()],
            undoable: true,
            targets: vec![format!("{} {from} -> {to}", repo.to_string().to_lowercase())],
        }
    }

    async fn apply(&self, permit: Permit<'_, Bitbucket>) -> Result<Receipt, Failure> {
        let (bitbucket, Self { repo, head, new }) = (permit.source(), self);
        bitbucket.admit_repo(repo).await?;
        let branch = bitbucket.find_ref(repo, RefKind::Branch, &new.from).await?;
        if branch.is_none_or(|branch| branch.commit != *head) {
            return Err(stale(format!("The branch {} moved", new.from)));
        }
        if let Some(other) = self.existing(bitbucket).await? {
            return Err(stale(format!("#{} was opened between these branches", other.id)));
        }
        let made = bitbucket.forge.open(repo, new).write(permit.into_writer()).await?;
        let differs = bitbucket.pull_request(repo, made.id).await.map(|pull| self.differs(&pull));
        Ok(read_back(self.receipt(bitbucket, &made), differs))
    }

    async fn look(&self, bitbucket: &Bitbucket) -> Result<Option<Receipt>, Failure> {
        let found = self.existing(bitbucket).await?.filter(|pull| self.has_its_text(pull));
        Ok(found.map(|pull| self.receipt(bitbucket, &pull)))
    }

    fn undo(&self, receipt: &Receipt) -> Result<Inverse, Failure> {
        Inverse::of::<Decline>(&parse(&receipt.data).map_err(|_| {
            Failure::Rejected(
                "The pull request's number is not known. Decline it by number.".into(),
            )
        })?)
    }
}
