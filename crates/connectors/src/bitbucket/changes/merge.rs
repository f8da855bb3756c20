use std::time::Duration;

use countersign_gate::{Change, Description, Failure, Inverse, Permit, Plan, Receipt};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::added_text;
use super::pinned::Pinned;
use crate::atlassian::read_back;
use crate::bitbucket::Bitbucket;
use crate::bitbucket::forge::{
    Id, MergeOptions, Merging, PullRequest, Repo, State, Strategy, short,
};

/// A slow merge is asked about at once, and then once a second.
const MAX_POLLS: usize = 25;

/// Merge a pull request. No undo.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Merge {
    repo: Repo,
    id: Id,
    /// The commit that you read.
    head: Option<String>,
    strategy: Option<Strategy>,
    message: Option<String>,
}

impl Change for Merge {
    type Source = Bitbucket;
    type Plan = MergePlan;
    const NAME: &'static str = "bitbucket_merge_pull_request";

    async fn plan(self, bitbucket: &Bitbucket) -> Result<MergePlan, Failure> {
        let message = self.message.map(|text| bitbucket.new_text(&text)).transpose()?;
        let (pinned, pull) = Pinned::find(bitbucket, self.repo, self.id, self.head).await?;
        let blockers = match bitbucket.forge.merge_blockers(&pinned.subject.repo, self.id) {
            Some(blockers) => bitbucket.read(blockers).await?,
            None => Vec::new(),
        };
        let options = MergeOptions { strategy: self.strategy, message };
        Ok(MergePlan { pinned, options, reviews: pull.review_list(), blockers })
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct MergePlan {
    pinned: Pinned,
    options: MergeOptions,
    reviews: String,
    /// They may be gone by the time of approval, so Bitbucket has the last word.
    blockers: Vec<String>,
}

impl MergePlan {
    fn receipt(&self) -> Receipt {
        let Pinned { subject, head, to, .. } = &self.pinned;
        Receipt::new(format!("Merged {subject} at {} into {to}.", short(head)))
    }

    fn differs(&self, pull: &PullRequest) -> Option<String> {
        let drift = self.pinned.drift(pull);
        drift.map(|drift| format!("{drift} as it was merged. Check what is now on {}.", pull.to))
    }

    fn unfinished(&self) -> Failure {
        let subject = &self.pinned.subject;
        Failure::OutcomeUnknown(format!(
            "Bitbucket accepted the merge of {subject}, and has not finished."
        ))
    }

    async fn wait(&self, bitbucket: &Bitbucket, mut merging: Merging) -> Result<(), Failure> {
        for polls in 0..MAX_POLLS {
            let poll = match merging {
                Merging::Over => return Ok(()),
                Merging::Refused(failure) => return Err(failure),
                Merging::UnderWay(poll) => poll,
            };
            tokio::time::sleep(Duration::from_secs(polls.min(1) as u64)).await;
            merging = bitbucket.read(*poll).await.map_err(|_| self.unfinished())?;
        }
        Err(self.unfinished())
    }
}

impl Plan for MergePlan {
    type Source = Bitbucket;

    fn describe(&self) -> Description {
        let Self { pinned, options, reviews, blockers } = self;
        let Pinned { subject, head, to, .. } = pinned;
        let strategy = match options.strategy {
            Some(Strategy::MergeCommit) => "merge commit",
            Some(Strategy::Squash) => "squash",
            Some(Strategy::FastForward) => "fast-forward",
            None => "Bitbucket's default",
        };
        let card = pinned.card(&[
            ("State", State::Open.name(), State::Merged.name()),
            ("Strategy", "", strategy),
            ("Reviews", reviews, reviews),
        ]);
        let message = options.message.as_ref().map(|text| added_text("Commit message", text));
        let is_final =
            format!("This cannot be undone. It changes {to}, which may start a deployment.");
        let blockers =
            blockers.iter().map(|it| format!("Bitbucket blocks the merge for now: {it}"));
        Description {
            summary: format!("Merge {subject} at {} into {to}", short(head)),
            preview: [card].into_iter().chain(message).collect(),
            warnings: [is_final].into_iter().chain(blockers).collect(),
            undoable: false,
            targets: vec![subject.target("state")],
        }
    }

    async fn apply(&self, permit: Permit<'_, Bitbucket>) -> Result<Receipt, Failure> {
        let (bitbucket, subject) = (permit.source(), &self.pinned.subject);
        let pull = self.pinned.still(bitbucket).await?;
        let merge = bitbucket.forge.merge(&subject.repo, &pull, &self.options);
        self.wait(bitbucket, merge.write(permit.into_writer()).await?).await?;
        match subject.now(bitbucket).await {
            Ok(pull) if pull.state != State::Merged => Err(self.unfinished()),
            read => Ok(read_back(self.receipt(), read.map(|pull| self.differs(&pull)))),
        }
    }

    async fn look(&self, bitbucket: &Bitbucket) -> Result<Option<Receipt>, Failure> {
        let pull = self.pinned.subject.now(bitbucket).await?;
        let merged = pull.state == State::Merged;
        Ok(merged.then(|| Receipt { differs: self.differs(&pull), ..self.receipt() }))
    }

    fn undo(&self, _: &Receipt) -> Result<Inverse, Failure> {
        Err(Failure::Rejected("A merge cannot be undone. Revert it in a new pull request.".into()))
    }
}
