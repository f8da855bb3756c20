//! What goes wrong, in the same words over either protocol.

use countersign_gate::Failure;

use super::path::Location;
use super::repository::MAX_FILE_BYTES;
use crate::wording::size;

/// Subversion's own error code, which both of its servers send.
pub(super) const NO_SUCH_REVISION: u64 = 160_006;

/// Each message reads on from a path and a colon.
#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error(
        "it does not exist. Check the name with svn_list. If it was deleted or moved, svn_log of \
         its folder says when, and earlier revisions still have it"
    )]
    Missing,
    #[error("there is no such revision yet. svn_log shows the latest")]
    NoRevision,
    #[error("it is a folder. List it with svn_list")]
    IsFolder,
    #[error("it is a file. Read it with svn_read")]
    IsFile,
    #[error("it is larger than the limit of {}. Fetch it with an svn client", size(MAX_FILE_BYTES))]
    TooLarge,
    #[error("the server does not let your account read it. Ask its administrator for access")]
    Denied,
    #[error(
        "the server did not accept your user name and password. Save them again for this source. \
         A Windows account may need its domain, as in CORP\\alice"
    )]
    WrongLogin,
    #[error(
        "the server does not take a user name and password. Ask its administrator to allow Basic \
         authentication, or CRAM-MD5 on svnserve"
    )]
    NoPasswordLogin,
    #[error(
        "the source's `url` leads to no folder of a Subversion repository. Set it to the address \
         that you would check out"
    )]
    NoRepository,
    /// It is already in words.
    #[error(transparent)]
    Other(#[from] Failure),
}

impl Fault {
    pub(super) fn at(self, location: &Location) -> Failure {
        let is_configured = location.path.is_top() && location.revision.is_none();
        match self {
            Self::Other(failure) => failure,
            Self::Missing | Self::IsFile if is_configured => {
                cannot_read(location, Self::NoRepository)
            }
            fault => cannot_read(location, fault),
        }
    }
}

pub(super) fn cannot_read(location: &Location, cause: impl std::fmt::Display) -> Failure {
    let Location { path, revision } = location;
    let what = if path.is_top() { "the top folder".to_owned() } else { path.to_string() };
    let when = revision.map(|revision| format!(" at r{revision}")).unwrap_or_default();
    Failure::Rejected(format!("Cannot read {what}{when}: {cause}."))
}
