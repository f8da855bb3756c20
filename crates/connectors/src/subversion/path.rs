//! Paths that can only lead down from where they start.

use std::fmt::{self, Display};

use countersign_gate::Failure;

use crate::wording::on_one_line;

/// Below this name, Apache serves every path of the repository.
const RESERVED_NAME: &str = "!svn";

/// The names that lead from one folder to something in it. None of them is URL-encoded.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Path(Vec<String>);

/// A path below the source's `url`, at a revision or else the latest.
#[derive(Default)]
pub(super) struct Location {
    pub(super) path: Path,
    pub(super) revision: Option<u64>,
}

impl Location {
    pub(super) fn new(asked: Option<&str>, revision: Option<u64>) -> Result<Self, Failure> {
        let asked = asked.unwrap_or_default();
        if asked.contains(|character: char| character.is_ascii_control()) {
            return Err(Failure::Rejected(format!(
                "The path {asked:?} holds a control character. Remove it."
            )));
        }
        // Servers on Windows take a backslash for a slash, so it is one everywhere.
        let path = Path::of(&asked.replace('\\', "/"));
        if asked.contains("://") || path.0.iter().any(|name| name == ".." || name == RESERVED_NAME)
        {
            return Err(Failure::Forbidden(format!(
                "{asked} may lead outside this source. Give a path below its top folder, without \
                 `..` or `{RESERVED_NAME}`."
            )));
        }
        Ok(Self { path, revision })
    }
}

impl Path {
    /// A path as the server gives it.
    pub(super) fn of(text: &str) -> Self {
        let names = text.split('/').filter(|name| !matches!(*name, "" | "."));
        Self(names.map(str::to_owned).collect())
    }

    pub(super) fn is_top(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn name(&self) -> &str {
        self.0.last().map_or("", String::as_str)
    }

    pub(super) fn joined(&self) -> String {
        self.0.join("/")
    }

    pub(super) fn then(&self, rest: &Self) -> Self {
        Self([self.0.as_slice(), &rest.0].concat())
    }

    /// The way here from `folder`, if this is that folder or is inside it.
    pub(super) fn below(&self, folder: &Self) -> Option<Self> {
        self.0.strip_prefix(folder.0.as_slice()).map(|rest| Self(rest.to_vec()))
    }

    /// The folder from which `rest` leads here.
    pub(super) fn above(&self, rest: &Self) -> Option<Self> {
        self.0.strip_suffix(rest.0.as_slice()).map(|folder| Self(folder.to_vec()))
    }
}

impl Display for Path {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.is_top() { out.write_str(".") } else { out.write_str(&on_one_line(&self.joined())) }
    }
}
