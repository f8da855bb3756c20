use countersign_gate::{Failure, Read};
use countersign_redact::Redactor;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::paging::Page;
use crate::subversion::Subversion;
use crate::subversion::path::{Location, Path};
use crate::subversion::repository::{Change, Commit, History};
use crate::wording::on_one_line;

const DEFAULT_COMMITS: usize = 20;
const MAX_COMMITS: usize = 100;
/// For each commit, unless only one is asked for.
const MAX_PATHS: usize = 20;

/// The Subversion commits that changed a file or folder, newest first, with their changed paths.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ReadLog {
    path: Option<String>,
    /// Number of commits: 20 by default, 100 at most.
    limit: Option<usize>,
    /// Only revisions below this one.
    before: Option<u64>,
    /// First line of an answer that was cut.
    offset: Option<usize>,
    /// First character of a very long line.
    column: Option<usize>,
}

impl Read for ReadLog {
    type Source = Subversion;
    const NAME: &'static str = "svn_log";

    async fn run(self, source: &Subversion) -> Result<String, Failure> {
        let newest = self.before.map(|revision| revision.saturating_sub(1));
        let from = Location::new(self.path.as_deref(), newest)?;
        let limit = self.limit.unwrap_or(DEFAULT_COMMITS).clamp(1, MAX_COMMITS);
        let History { top, mut commits } = source.repository.log(&from, limit + 1).await?;
        // Revision 0 is the empty repository.
        commits.retain(|commit| commit.revision > 0);
        let has_more = commits.len() > limit;
        commits.truncate(limit);
        let Some(oldest) = commits.last() else {
            return Ok("No commits.".to_owned());
        };

        let max_paths = if limit == 1 { usize::MAX } else { MAX_PATHS };
        let report = Report { top, max_paths, redactor: &source.redactor };
        let mut parts: Vec<_> = commits.iter().map(|commit| report.commit(commit)).collect();
        if has_more {
            parts.push(format!(
                "[There are older commits. Continue with before {}.]",
                oldest.revision
            ));
        } else {
            parts.extend(report.origin(&from.path, oldest));
        }
        Page { offset: self.offset, limit: None, column: self.column }.of(&parts.join("\n\n"))
    }
}

/// Puts commits into words, and names no path outside `top`.
struct Report<'a> {
    top: Path,
    max_paths: usize,
    redactor: &'a Redactor,
}

impl Report<'_> {
    fn commit(&self, commit: &Commit) -> String {
        let heading = [
            Some(format!("r{}", commit.revision)),
            commit.author.as_deref().map(on_one_line),
            commit.date.map(|date| date.format("%Y-%m-%d %H:%M UTC").to_string()),
        ];
        let mut lines = vec![heading.into_iter().flatten().collect::<Vec<_>>().join(" | ")];
        // Quoted, so that a message cannot pass for a commit or a path.
        let message = self.redactor.redact(commit.message.as_deref().unwrap_or_default());
        lines.extend(message.trim().lines().map(|line| format!("> {line}")));
        lines.extend(self.changes(commit));
        lines.join("\n")
    }

    fn changes(&self, commit: &Commit) -> Vec<String> {
        let mut changes: Vec<_> = commit.changes.iter().collect();
        changes.sort_by_key(|change| &change.path);
        let mut lines: Vec<_> = changes.iter().filter_map(|change| self.change(change)).collect();
        let total = lines.len();
        if total > self.max_paths {
            lines.truncate(self.max_paths);
            let next = commit.revision + 1;
            lines.push(format!("[See all {total} paths with limit 1, before {next}.]"));
        }
        if total < changes.len() {
            lines.push("[It changed paths outside this source.]".to_owned());
        }
        lines
    }

    fn change(&self, change: &Change) -> Option<String> {
        let (action, path) = (change.action, change.path.below(&self.top)?);
        let Some((origin, revision)) = &change.copied_from else {
            return Some(format!("{action} {path}"));
        };
        Some(match origin.below(&self.top) {
            Some(origin) => format!("{action} {path} (from {origin} at r{revision})"),
            None => format!("{action} {path} (from outside this source)"),
        })
    }

    /// Where history goes on, if `first` made the path by copying it or a folder around it.
    fn origin(&self, path: &Path, first: &Commit) -> Option<String> {
        let path = self.top.then(path);
        let additions = first.changes.iter().filter(|change| matches!(change.action, 'A' | 'R'));
        let around = additions.filter_map(|change| Some((change, path.below(&change.path)?)));
        let (nearest, rest) = around.max_by_key(|(change, _)| &change.path)?;
        let (origin, revision) = nearest.copied_from.as_ref()?;
        Some(match origin.then(&rest).below(&self.top) {
            Some(origin) => format!(
                "[It was copied or moved here. Continue with path \"{origin}\", before {}.]",
                revision + 1
            ),
            None => "[Its older history is outside this source.]".to_owned(),
        })
    }
}
