//! Running an approved change, at most once.

use crate::{Connector, Consent, Facts, Failure, Proposal, Receipt, Signature, Source, State};

/// Permission to write once. Only [`execute`] leads to one, and it cannot be cloned.
pub struct Permit<'a, C: Connector> {
    source: &'a C,
    writer: &'a C::Writer,
}

impl<'a, C: Connector> Permit<'a, C> {
    pub(crate) fn new(source: &'a C, writer: &'a C::Writer) -> Self {
        Self { source, writer }
    }

    pub fn source(&self) -> &'a C {
        self.source
    }

    pub fn into_writer(self) -> &'a C::Writer {
        self.writer
    }
}

/// How an approved change ended.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Applied(Receipt),
    Cancelled(String),
    Stale(String),
    Failed(String),
    Unknown(String),
}

impl Outcome {
    pub fn state(&self) -> State {
        match self {
            Self::Applied(_) => State::Applied,
            Self::Cancelled(_) => State::Cancelled,
            Self::Stale(_) => State::Stale,
            Self::Failed(_) => State::Failed,
            Self::Unknown(_) => State::Unknown,
        }
    }
}

/// The durable record of one change. Each method returns once its audit record is on disk.
pub trait Ledger {
    type Error;

    /// Moves the change from approved to applying. It is true for one caller, ever.
    fn claim(&self) -> impl Future<Output = Result<bool, Self::Error>> + Send;

    fn record(&self, outcome: Outcome) -> impl Future<Output = Result<(), Self::Error>> + Send;
}

/// Asks the gate again, claims the change, sends it and records the outcome.
pub async fn execute<L: Ledger>(
    ledger: &L,
    facts: &Facts,
    consent: Consent,
    signature: Option<Signature>,
    source: &Source,
    proposal: &Proposal,
) -> Result<(), L::Error> {
    if let Err(refusal) = facts.uphold(consent, signature) {
        return ledger.record(Outcome::Cancelled(refusal.to_string())).await;
    }
    if !ledger.claim().await? {
        return Ok(());
    }
    let outcome = match source.apply(proposal).await {
        Ok(receipt) => Outcome::Applied(receipt),
        Err(Failure::Stale(reason)) => Outcome::Stale(reason),
        Err(Failure::Forbidden(reason) | Failure::Rejected(reason)) => Outcome::Failed(reason),
        Err(Failure::OutcomeUnknown(reason)) => Outcome::Unknown(reason),
    };
    ledger.record(outcome).await
}
