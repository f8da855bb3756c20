use countersign_gate::{Failure, Read};
use futures::future::try_join_all;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::confluence::Confluence;
use crate::confluence::comments::{Comment, Discussion};
use crate::confluence::content::Id;

const MAX_THREADS: usize = 20;
/// No further thread starts past this.
const ENOUGH_BYTES: usize = 40_000;

/// Read a page's comments, inline ones and replies included.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::confluence) struct ListComments {
    id: Id,
    offset: Option<usize>,
}

impl Read for ListComments {
    type Source = Confluence;
    const NAME: &'static str = "confluence_list_comments";

    async fn run(self, confluence: &Confluence) -> Result<String, Failure> {
        let page = confluence.readable(&self.id).await?;
        let discussion = confluence.discussion(&page).await?;
        let (openers, mut next) = (discussion.openers(), self.offset.unwrap_or_default());
        let total = openers.len();
        if next >= total {
            return Ok(if total == 0 { "No comments." } else { "No more comments." }.into());
        }

        let mut reading = Vec::new();
        for opener in openers.into_iter().skip(next).take(MAX_THREADS) {
            reading.push(thread(confluence, opener, &discussion));
        }
        let mut text = String::new();
        for thread in try_join_all(reading).await? {
            if text.len() < ENOUGH_BYTES {
                text += &thread;
                next += 1;
            }
        }
        if next < total {
            text += &format!("[{next} of {total} threads. Continue with offset {next}.]");
        }
        Ok(text.trim_end().to_owned())
    }
}

async fn thread(
    confluence: &Confluence,
    opener: Comment,
    discussion: &Discussion,
) -> Result<String, Failure> {
    let (mut text, mut waiting) = (String::new(), vec![opener]);
    while let Some(comment) = waiting.pop() {
        text += &entry(confluence, &comment).await?;
        waiting.extend(confluence.replies(&comment.id(), discussion).await?.into_iter().rev());
    }
    Ok(text)
}

async fn entry(confluence: &Confluence, comment: &Comment) -> Result<String, Failure> {
    let (content, version) = (&comment.content, &comment.content.version);
    let verb = if version.number > 1 { "edited by" } else { "by" };
    let author = confluence.author(version).await;
    let mut line = format!("Comment {} {verb} {author} on {}", content.id, version.day());
    match (content.parent(), content.selection()) {
        (Some(parent), _) => line += &format!(", in reply to {parent}"),
        (None, Some(selection)) => line += &format!(", about “{selection}”"),
        (None, None) => {}
    }
    if content.is_resolved() {
        line += ", resolved";
    }
    let markdown = confluence.shown(content.text()?).await;
    Ok(format!("{line}:\n{}\n\n", markdown.trim_end()))
}
