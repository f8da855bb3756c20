//! The one function that decides every call.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Consent, Credential, Effect, Mode, Role, Switches, UserId};

/// A person who belongs to the workspace now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Member {
    pub id: UserId,
    pub role: Role,
}

impl Member {
    pub fn may_approve(self, credential: Credential) -> bool {
        match credential {
            Credential::Workspace => self.role >= Role::Approver,
            Credential::Personal(owner) => self.id == owner,
        }
    }
}

/// Advance consent to changes on one source in one thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grant {
    pub giver: Member,
    /// How many outside sources the thread had read when it was given.
    pub outside_sources: usize,
}

/// Everything that a decision depends on.
#[derive(Clone, Copy, Debug)]
pub struct Facts {
    pub effect: Effect,
    pub switches: Switches,
    /// The stricter of the thread's mode and the token's.
    pub mode: Mode,
    /// None once the asker has left the workspace.
    pub asker: Option<Member>,
    pub credential: Credential,
    pub grant: Option<Grant>,
    /// How many outside sources the thread has read.
    pub outside_sources: usize,
    pub stopped: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Read,
    Run(Consent),
    Ask(Hold),
    Refuse(Refusal),
}

/// Why a change waits for a person.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Hold {
    /// The mode is Ask.
    Mode,
    /// The source's ceiling is Ask.
    Ceiling,
    /// The asker cannot approve changes that use this credential.
    Role,
    /// The thread has read outside content, which ended Auto and earlier grants.
    OutsideContent,
}

/// Why a call may not run.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, thiserror::Error,
)]
#[serde(rename_all = "kebab-case")]
pub enum Refusal {
    #[error("Read is off for this source. An admin can switch it on in its settings.")]
    ReadOff,
    #[error("Write is off for this source. An admin can switch it on in its settings.")]
    WriteOff,
    #[error("This source's ceiling is Read-only. An admin can raise it in its settings.")]
    Ceiling,
    #[error("The mode is Read-only. Changes need Ask or Auto.")]
    ReadOnly,
    #[error("The person who asked is no longer a member of this workspace.")]
    NotMember,
    #[error("A personal credential is only used for its owner.")]
    ForeignCredential,
    #[error("The run was stopped.")]
    Stopped,
    #[error("The consent that this change had no longer holds.")]
    ConsentLapsed,
}

pub fn decide(facts: &Facts) -> Verdict {
    let Some(asker) = facts.asker else {
        return Verdict::Refuse(Refusal::NotMember);
    };
    if matches!(facts.credential, Credential::Personal(owner) if owner != asker.id) {
        return Verdict::Refuse(Refusal::ForeignCredential);
    }
    match facts.effect {
        Effect::Read if facts.switches.read => Verdict::Read,
        Effect::Read => Verdict::Refuse(Refusal::ReadOff),
        Effect::Change => decide_change(facts, asker),
    }
}

fn decide_change(facts: &Facts, asker: Member) -> Verdict {
    match (facts.switches.write, facts.switches.ceiling, facts.mode) {
        (false, _, _) => Verdict::Refuse(Refusal::WriteOff),
        (true, Mode::ReadOnly, _) => Verdict::Refuse(Refusal::Ceiling),
        (true, _, Mode::ReadOnly) => Verdict::Refuse(Refusal::ReadOnly),
        (true, _, _) if facts.stopped => Verdict::Refuse(Refusal::Stopped),
        (true, Mode::Ask, _) => Verdict::Ask(Hold::Ceiling),
        (true, Mode::Auto, Mode::Ask | Mode::Auto) => advance_consent(facts, asker),
    }
}

/// Auto and grants reach only what their giver could have approved by hand.
fn advance_consent(facts: &Facts, asker: Member) -> Verdict {
    let grant = facts.grant.filter(|grant| grant.giver.may_approve(facts.credential));
    let auto = facts.mode == Mode::Auto;
    match grant {
        Some(grant) if grant.outside_sources == facts.outside_sources => {
            Verdict::Run(Consent::Grant(grant.giver.id))
        }
        _ if !asker.may_approve(facts.credential) => Verdict::Ask(Hold::Role),
        _ if auto && facts.outside_sources == 0 => Verdict::Run(Consent::Auto),
        _ if auto || grant.is_some() => Verdict::Ask(Hold::OutsideContent),
        _ => Verdict::Ask(Hold::Mode),
    }
}

impl Facts {
    /// Whether a change that was given `consent` may still run. `approver` is the person who
    /// approved it by hand, as they stand now.
    pub fn uphold(&self, consent: Consent, approver: Option<Member>) -> Result<(), Refusal> {
        let approver_stands = |id| {
            approver.is_some_and(|member| member.id == id && member.may_approve(self.credential))
        };
        match (decide(self), consent) {
            (Verdict::Refuse(refusal), _) => Err(refusal),
            (Verdict::Run(_) | Verdict::Ask(_), Consent::Person(id)) if approver_stands(id) => {
                Ok(())
            }
            (Verdict::Run(_), Consent::Auto | Consent::Grant(_)) => Ok(()),
            _ => Err(Refusal::ConsentLapsed),
        }
    }
}
