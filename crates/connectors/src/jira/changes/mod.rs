mod attachment;
mod comment;
mod create;
mod delete;
mod edit;
mod link;
mod transition;
mod version;
mod worklog;

use countersign_gate::{Diff, Failure, Receipt, Row};
use serde::de::DeserializeOwned;

pub(super) use self::attachment::AttachFile;
pub(super) use self::comment::{AddComment, DeleteComment, EditComment};
pub(super) use self::create::CreateIssue;
pub(super) use self::delete::DeleteIssue;
pub(super) use self::edit::EditIssue;
pub(super) use self::link::{LinkIssues, UnlinkIssues};
pub(super) use self::transition::TransitionIssue;
pub(super) use self::version::CreateVersion;
pub(super) use self::worklog::LogWork;

/// What a receipt kept for its undo. It has none if the result was never read back.
fn kept<T: DeserializeOwned>(receipt: &Receipt) -> Result<T, Failure> {
    T::deserialize(&receipt.data).map_err(|_| {
        Failure::Rejected(
            "The result of this change was never read back, so it cannot be undone safely. \
             Ask for the opposite change instead."
                .into(),
        )
    })
}

fn stale(what: impl std::fmt::Display) -> Failure {
    Failure::Stale(format!("{what} since this was planned."))
}

#[derive(Clone, Copy)]
enum Fate {
    Comes,
    Goes,
}

/// The fields of something that comes or goes as a whole. Empty ones are left out.
fn whole(title: String, fields: Vec<(&str, Option<String>)>, fate: Fate) -> Diff {
    let filled = fields.into_iter().filter(|(_, value)| value.is_some());
    let (names, values) = filled.map(|(name, value)| (name.to_owned(), value)).unzip();
    let values = match fate {
        Fate::Comes => Row { before: None, after: Some(values) },
        Fate::Goes => Row { before: Some(values), after: None },
    };
    Diff::Fields { title, names, values }
}
