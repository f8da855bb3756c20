use countersign_redact::{Redactor, RestoreError};

use crate::description::mask;

/// Why a tool did not do what it was asked. The text names the cause and the fix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    /// The target is outside the source's scope, or is something that it never allows.
    #[error("{0}")]
    Forbidden(String),
    /// The arguments are wrong, or the system said no. Nothing was written.
    #[error("{0}")]
    Rejected(String),
    /// The target changed after it was planned. Nothing was written.
    #[error("{0}")]
    Stale(String),
    /// Something may have been written.
    #[error("{0}")]
    OutcomeUnknown(String),
}

impl Failure {
    pub(crate) fn masked(mut self, redactor: &Redactor) -> Self {
        let (Self::Forbidden(reason)
        | Self::Rejected(reason)
        | Self::Stale(reason)
        | Self::OutcomeUnknown(reason)) = &mut self;
        mask(reason, redactor);
        self
    }
}

impl From<RestoreError> for Failure {
    fn from(error: RestoreError) -> Self {
        Self::Rejected(error.to_string())
    }
}
