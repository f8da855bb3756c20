//! Approving a change: once, as one of two people, or for the rest of a conversation.

use countersign_gate::{
    self as gate, ChangeId, Consent, Effect, Facts, Member, Mode, Role, State, Switches, Verdict,
    decide,
};
use countersign_store::{Change, ChangeFilter, Grant, Origin, Principal, Step, Transaction, User};

use crate::decisions::{NEEDS_APPROVER, no_longer_pending};
use crate::{Caller, Error, Result, Tools};

impl Tools {
    pub(crate) async fn no_grant_because(
        &self,
        giver: &Principal,
        change: &Change,
    ) -> Result<Option<&'static str>> {
        if change.state != State::Pending {
            return Ok(Some("This change is not waiting."));
        }
        if change.thread().is_none() {
            return Ok(Some("This change is not part of a conversation."));
        }
        if !giver.member().may_approve(change.draft.credential) {
            return Ok(Some(NEEDS_APPROVER));
        }
        Ok(match self.switches_of(change).await? {
            Some(switches) if switches.need_two(change.draft.credential) => {
                Some("This source has the two-person rule, so it asks every time.")
            }
            Some(switches) if switches.ceiling == Mode::Auto => None,
            _ => Some("This source's ceiling is Ask, so it asks every time."),
        })
    }

    /// None if the source is gone, in which case the change is about to be cancelled.
    async fn switches_of(&self, change: &Change) -> Result<Option<Switches>> {
        Ok(self.catalog().await?.source_of(&change.draft).ok().map(|found| found.source.switches))
    }

    async fn suffices(&self, approver: Member, change: &Change) -> Result<bool> {
        let signature = self.signature(change, approver).await?;
        let switches = self.switches_of(change).await?;
        Ok(switches.is_none_or(|switches| signature.suffices(switches, change.draft.credential)))
    }

    /// Why this person's approval would count for nothing, if it would.
    pub(crate) async fn bar_to_approval(
        &self,
        person: Member,
        change: &Change,
    ) -> Result<Option<&'static str>> {
        if !person.may_approve(change.draft.credential) {
            return Ok(Some(NEEDS_APPROVER));
        }
        let could_be_first_of_two =
            change.draft.authors.len() > 1 && change.endorser != Some(person.id);
        let counts = could_be_first_of_two || self.suffices(person, change).await?;
        Ok((!counts)
            .then_some("This source has the two-person rule, so somebody else must approve."))
    }

    /// Up to five people whose approval would count.
    pub(crate) async fn waits_for(&self, change: &Change) -> Result<Vec<User>> {
        let mut people = Vec::new();
        for user in self.store.approvers(change.draft.workspace, 10).await? {
            let approver = Member { id: user.id, role: Role::Approver };
            if people.len() < 5 && self.bar_to_approval(approver, change).await?.is_none() {
                people.push(user);
            }
        }
        Ok(people)
    }

    /// With `allow_rest`, also allows the conversation's other changes to the same source.
    pub async fn approve(
        &self,
        approver: &Principal,
        id: ChangeId,
        digest: &str,
        allow_rest: bool,
    ) -> Result<Change> {
        let change = self.decidable(approver, id).await?;
        if !approver.member().may_approve(change.draft.credential) {
            return Err(Error::Forbidden(NEEDS_APPROVER.into()));
        }
        if change.digest != digest {
            let reason =
                "That is not this change's digest. Look at the change again, and send its own.";
            return Err(Error::Conflict(reason.into()));
        }
        let mut transaction = self.store.begin_audited().await?;
        let change = self.stored(id).await?;
        match (change.state, change.consent) {
            (State::Pending, _) => self.still_allowed(&change).await?,
            (_, Some(_)) => return Ok(change),
            (_, None) => return Err(no_longer_pending(&change)),
        }
        if let Some(bar) = self.bar_to_approval(approver.member(), &change).await? {
            return Err(Error::Forbidden(bar.into()));
        }
        if !self.suffices(approver.member(), &change).await? {
            transaction.endorse(approver.actor(), &change, approver.user).await?;
            transaction.commit().await?;
            return self.stored(id).await;
        }
        let step = Step::Approve(Consent::Person(approver.user));
        let approved = transaction.advance(approver.actor(), id, step).await?;
        if allow_rest {
            self.allow_rest(&mut transaction, approver, &change).await?;
        }
        transaction.commit().await?;
        Ok(approved.unwrap_or(change))
    }

    async fn allow_rest(
        &self,
        transaction: &mut Transaction,
        giver: &Principal,
        change: &Change,
    ) -> Result<()> {
        if let Some(reason) = self.no_grant_because(giver, change).await? {
            return Err(Error::Invalid(format!("{reason} Approve it once instead.")));
        }
        let Some(thread) = change.thread() else { return Ok(()) };
        let Some(thread) = self.store.thread(thread).await? else { return Ok(()) };
        let outside_sources = thread.outside_sources.len();
        let grant = Grant {
            source: change.draft.source.clone(),
            source_version: change.draft.source_version,
            giver: giver.user,
            outside_sources,
        };
        transaction.give_grant(giver.actor(), &thread, &grant).await?;

        let catalog = self.catalog().await?;
        let connected = catalog.source_of(&change.draft)?;
        let facts = self.facts(&Caller::behind(&change.draft), connected, Effect::Change).await?;
        let given = Some(gate::Grant { giver: giver.member(), outside_sources });
        let Verdict::Run(consent) = decide(&Facts { grant: given, ..facts }) else {
            return Ok(());
        };
        for other in
            self.store.all_changes(&ChangeFilter::open(thread.workspace, Some(thread.id))).await?
        {
            if other.draft.source_version == grant.source_version
                && other.draft.origin == Origin::Call
            {
                transaction.advance(giver.actor(), other.id, Step::Approve(consent)).await?;
            }
        }
        Ok(())
    }
}
