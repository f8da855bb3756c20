mod comments;
mod decline;
mod merge;
mod open;
mod pinned;
mod refs;
mod review;

use countersign_gate::{Diff, Row};

pub(super) use self::comments::{AddComment, DeleteComment};
pub(super) use self::decline::Decline;
pub(super) use self::merge::Merge;
pub(super) use self::open::OpenPullRequest;
pub(super) use self::refs::{CreateBranch, CreateTag, DeleteBranch, DeleteTag};
pub(super) use self::review::{Approve, RequestChanges};

/// A field's name, and its value before and after.
type Field<'a> = (&'a str, &'a str, &'a str);

fn changed(title: String, fields: &[Field]) -> Diff {
    let before = Some(fields.iter().map(|(_, before, _)| value(before)).collect());
    let after = Some(fields.iter().map(|(_, _, after)| value(after)).collect());
    let names = fields.iter().map(|(name, ..)| (*name).into()).collect();
    Diff::Fields { title, names, values: Row { before, after } }
}

fn added_text(title: impl Into<String>, text: &str) -> Diff {
    Diff::Text { title: title.into(), before: None, after: Some(text.into()) }
}

fn value(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| text.into())
}

/// Servers trim text, and change its line ends.
fn same_text(one: &str, other: &str) -> bool {
    one.trim().lines().eq(other.trim().lines())
}
