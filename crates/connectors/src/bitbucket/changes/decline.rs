use countersign_gate::{Change, Description, Failure, Inverse, Permit, Plan, Receipt};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::changed;
use super::pinned::Subject;
use crate::atlassian::read_back;
use crate::bitbucket::Bitbucket;
use crate::bitbucket::forge::{Id, Repo, State};

const IS_FINAL: &str = "On this edition of Bitbucket, a declined pull request cannot be reopened.";

/// Decline a pull request.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Decline {
    repo: Repo,
    id: Id,
}

impl Change for Decline {
    type Source = Bitbucket;
    type Plan = Transition;
    const NAME: &'static str = "bitbucket_decline_pull_request";

    async fn plan(self, bitbucket: &Bitbucket) -> Result<Transition, Failure> {
        let (subject, pull) = Subject::find_open(bitbucket, self.repo, self.id).await?;
        let can_reopen = bitbucket.forge.reopen(&subject.repo, &pull).is_some();
        Ok(Transition::decline(subject, can_reopen))
    }
}

/// Declines a pull request or, as an undo, reopens it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Transition {
    subject: Subject,
    before: State,
    after: State,
    can_reopen: bool,
}

impl Transition {
    pub(super) fn decline(subject: Subject, can_reopen: bool) -> Self {
        Self { subject, before: State::Open, after: State::Declined, can_reopen }
    }

    fn receipt(&self) -> Receipt {
        let did = if self.after == State::Open { "Reopened" } else { "Declined" };
        Receipt::new(format!("{did} {}.", self.subject))
    }
}

impl Plan for Transition {
    type Source = Bitbucket;

    fn describe(&self) -> Description {
        let Self { subject, before, after, can_reopen } = self;
        let verb = if *after == State::Open { "Reopen" } else { "Decline" };
        Description {
            summary: format!("{verb} {subject}"),
            preview: vec![changed(subject.heading(), &[("State", before.name(), after.name())])],
            warnings: if *can_reopen { Vec::new() } else { vec![IS_FINAL.into()] },
            undoable: *can_reopen,
            targets: vec![subject.target("state")],
        }
    }

    async fn apply(&self, permit: Permit<'_, Bitbucket>) -> Result<Receipt, Failure> {
        let (bitbucket, subject) = (permit.source(), &self.subject);
        let pull = subject.still(bitbucket, self.before).await?;
        let request = match self.after {
            State::Open => bitbucket.forge.reopen(&subject.repo, &pull),
            _ => Some(bitbucket.forge.decline(&subject.repo, &pull)),
        };
        let request = request.ok_or_else(|| Failure::Rejected(IS_FINAL.into()))?;
        permit.into_writer().send(request).await?;
        let differs = subject.now(bitbucket).await.map(|pull| {
            (pull.state != self.after).then(|| format!("It is now {}.", pull.state.name()))
        });
        Ok(read_back(self.receipt(), differs))
    }

    async fn look(&self, bitbucket: &Bitbucket) -> Result<Option<Receipt>, Failure> {
        Ok((self.subject.now(bitbucket).await?.state == self.after).then(|| self.receipt()))
    }

    fn undo(&self, _: &Receipt) -> Result<Inverse, Failure> {
        if !self.can_reopen {
            return Err(Failure::Rejected(IS_FINAL.into()));
        }
        Inverse::of::<Decline>(&Self { before: self.after, after: self.before, ..self.clone() })
    }
}
