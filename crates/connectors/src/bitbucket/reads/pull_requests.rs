use std::collections::BTreeMap;

use countersign_gate::{Failure, Read};
use futures::try_join;
use schemars::JsonSchema;
use serde::Deserialize;

use super::paging::list;
use crate::bitbucket::Bitbucket;
use crate::bitbucket::forge::{Comment, Id, PullRequest, Repo, State, short};
use crate::paging::Page;

/// Past this depth, replies are not indented further.
const MAX_INDENT: usize = 6;

/// List pull requests, open ones by default.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ListPullRequests {
    repo: Repo,
    state: Option<State>,
    cursor: Option<String>,
}

impl Read for ListPullRequests {
    type Source = Bitbucket;
    const NAME: &'static str = "bitbucket_list_pull_requests";

    async fn run(self, bitbucket: &Bitbucket) -> Result<String, Failure> {
        let Self { repo, state, cursor } = self;
        bitbucket.admit_repo(&repo).await?;
        let state = state.unwrap_or_default();
        let pulls = bitbucket.forge.pull_requests(&repo, state, cursor.as_deref());
        let nothing = format!("No {} pull requests.", state.name());
        Ok(list(bitbucket.read(pulls).await?, &nothing, |pull| headline(&pull)))
    }
}

/// Read a pull request, with reviews and discussion.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct GetPullRequest {
    repo: Repo,
    id: Id,
    /// First line, from 1.
    offset: Option<usize>,
    column: Option<usize>,
}

impl Read for GetPullRequest {
    type Source = Bitbucket;
    const NAME: &'static str = "bitbucket_get_pull_request";

    async fn run(self, bitbucket: &Bitbucket) -> Result<String, Failure> {
        let Self { repo, id, offset, column } = self;
        bitbucket.admit_repo(&repo).await?;
        let (pull, comments) =
            try_join!(bitbucket.pull_request(&repo, id), bitbucket.comments(&repo, id))?;
        let facts = format!(
            "{}\nHead: {}\nReviews: {}\n{}",
            headline(&pull),
            short(&pull.head),
            pull.review_list(),
            pull.url
        );
        let parts = [facts, pull.description, discussion(bitbucket, &comments)];
        let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
        bitbucket.page_of_text(&parts.join("\n\n"), Page { offset, limit: None, column })
    }
}

fn headline(pull: &PullRequest) -> String {
    let PullRequest { id, title, author, to, .. } = pull;
    let state = if pull.draft && pull.state == State::Open { "draft" } else { pull.state.name() };
    format!("#{id} {title} ({state}, by {}, {} -> {to})", author.name, pull.source())
}

/// Replies stand indented below what they answer. One whose parent is gone starts a thread.
fn discussion(bitbucket: &Bitbucket, comments: &[Comment]) -> String {
    let mut replies: BTreeMap<Option<Id>, Vec<&Comment>> = BTreeMap::new();
    let exists = |id: &Id| comments.binary_search_by_key(id, |comment| comment.id).is_ok();
    for comment in comments {
        replies.entry(comment.parent.filter(exists)).or_default().push(comment);
    }
    let mut below = |parent, depth: usize| {
        replies.remove(&parent).into_iter().flatten().rev().map(move |comment| (comment, depth))
    };
    let (mut waiting, mut lines): (Vec<_>, _) = (below(None, 0).collect(), Vec::new());
    while let Some((comment, depth)) = waiting.pop() {
        let indent = "  ".repeat(depth.min(MAX_INDENT));
        let text = bitbucket.site.redactor.redact(comment.text.trim());
        let text = text.replace('\n', &format!("\n{indent}  "));
        lines.push(format!("{indent}- {}: {text}", byline(comment, depth == 0)));
        waiting.extend(below(Some(comment.id), depth + 1));
    }
    lines.join("\n")
}

fn byline(comment: &Comment, starts_thread: bool) -> String {
    let Comment { id, author, date, .. } = comment;
    let mut parts = vec![format!("[{id}] {}", author.name), date.format("%F %RZ").to_string()];
    if starts_thread {
        parts.extend(comment.place.as_ref().map(|place| format!("on {place}")));
        parts.extend(comment.resolved.then(|| "resolved".into()));
    }
    parts.join(", ")
}
