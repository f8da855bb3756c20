//! Comments on a pull request, on one of its files or lines, and replies.

use countersign_gate::{Change, Description, Diff, Failure, Inverse, Permit, Plan, Receipt, parse};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::pinned::Subject;
use super::{added_text, same_text};
use crate::atlassian::plans::stale;
use crate::atlassian::read_back;
use crate::bitbucket::forge::{Comment, Id, Line, NewComment, Place, Repo};
use crate::bitbucket::{Bitbucket, diff};

/// Comment on a pull request, a file or a line of its diff, or reply.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct AddComment {
    repo: Repo,
    id: Id,
    body: String,
    path: Option<String>,
    /// In the new file.
    line: Option<u32>,
    /// For a removed line.
    old_line: Option<u32>,
    /// Comment id.
    reply_to: Option<Id>,
}

impl Change for AddComment {
    type Source = Bitbucket;
    type Plan = Commenting;
    const NAME: &'static str = "bitbucket_add_comment";

    async fn plan(self, bitbucket: &Bitbucket) -> Result<Commenting, Failure> {
        self.check()?;
        let text = bitbucket.new_text(&self.body)?;
        let (subject, pull) = Subject::find(bitbucket, self.repo.clone(), self.id).await?;
        let comments = bitbucket.comments(&self.repo, self.id).await?;
        let (place, quote) = match (&self.path, self.reply_to) {
            (Some(path), _) => self.place(bitbucket, path).await?,
            (None, Some(parent)) => (None, Some(find(&comments, &subject, parent)?.text.clone())),
            (None, None) => (None, None),
        };
        Ok(Commenting {
            subject,
            head: place.is_some().then_some(pull.head),
            newest: comments.last().map(|comment| comment.id),
            new: NewComment { text, parent: self.reply_to, place },
            quote,
        })
    }
}

impl AddComment {
    fn check(&self) -> Result<(), Failure> {
        let fault = match (&self.path, self.line, self.old_line) {
            _ if self.body.trim().is_empty() => "`body` is empty.",
            (_, Some(_), Some(_)) => "Give either `line` or `old_line`.",
            (None, Some(_), _) | (None, _, Some(_)) => "A comment on a line needs its `path`.",
            (Some(_), ..) if self.reply_to.is_some() => "A reply takes no `path` or line.",
            _ => return Ok(()),
        };
        Err(Failure::Rejected(fault.into()))
    }

    /// The place in the diff, and the line that is there.
    async fn place(
        &self,
        bitbucket: &Bitbucket,
        path: &str,
    ) -> Result<(Option<Place>, Option<String>), Failure> {
        let whole = bitbucket.diff(bitbucket.forge.pull_request_diff(&self.repo, self.id)).await?;
        let file = diff::find_file(&whole, path)?;
        let is_wanted = |line: &Line| match *line {
            Line::Added(number) | Line::Kept(number) => self.line == Some(number),
            Line::Removed(number) => self.old_line == Some(number),
        };
        let (line, text) = file.lines().find(|(line, _)| is_wanted(line)).unzip();
        if line.is_none() && self.line.or(self.old_line).is_some() {
            return Err(Failure::Rejected(format!(
                "That line is not in the diff of {path}. Choose one that is, or comment on the file."
            )));
        }
        // On its own, one line of a longer secret would not be recognised.
        let quote = text.filter(|text| bitbucket.site.redactor.redact(file.text).contains(text));
        let place = Place { path: file.path, old_path: file.old_path, line };
        Ok((Some(place), quote.map(String::from)))
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Commenting {
    subject: Subject,
    new: NewComment,
    /// The commit whose diff the place is in.
    head: Option<String>,
    /// The line, or the comment, that it answers.
    quote: Option<String>,
    /// Whatever this writes comes after it.
    newest: Option<Id>,
}

impl Commenting {
    fn receipt(&self, id: Id) -> Receipt {
        let receipt = Receipt::new(format!("Added comment {id} to {}.", self.subject));
        Receipt { data: json!(id), ..receipt }
    }

    fn is(&self, comment: &Comment) -> bool {
        let named = |place: &Option<Place>| place.as_ref().map(Place::to_string);
        same_text(&comment.text, &self.new.text)
            && comment.parent == self.new.parent
            && (comment.parent.is_some() || named(&comment.place) == named(&self.new.place))
    }
}

impl Plan for Commenting {
    type Source = Bitbucket;

    fn describe(&self) -> Description {
        let Self { subject, new, quote, .. } = self;
        let (summary, quoted) = match (&new.place, new.parent) {
            (Some(place), _) => (format!("Comment on {place} in {subject}"), place.to_string()),
            (_, Some(id)) => (format!("Reply to comment {id} on {subject}"), "In reply to".into()),
            (None, None) => (format!("Comment on {subject}"), String::new()),
        };
        let quote = quote.is_some().then(|| Diff::Text {
            title: quoted,
            before: quote.clone(),
            after: quote.clone(),
        });
        let comment = added_text(format!("Comment on {}", subject.heading()), &new.text);
        let preview = quote.into_iter().chain([comment]).collect();
        Description { summary, preview, warnings: Vec::new(), undoable: true, targets: Vec::new() }
    }

    async fn apply(&self, permit: Permit<'_, Bitbucket>) -> Result<Receipt, Failure> {
        let (bitbucket, subject) = (permit.source(), &self.subject);
        let Subject { repo, id, .. } = subject;
        bitbucket.admit_repo(repo).await?;
        if let Some(head) = &self.head
            && subject.now(bitbucket).await?.head != *head
        {
            return Err(stale(format!("The diff of {subject} changed")));
        }
        if let Some(parent) = self.new.parent {
            let quoted = self.quote.as_deref().unwrap_or_default();
            unedited(&bitbucket.comments(repo, *id).await?, parent, quoted)?;
        }
        let add = bitbucket.forge.add_comment(repo, *id, &self.new);
        let made = add.write(permit.into_writer()).await?;
        let differs = bitbucket.comments(repo, *id).await.map(|comments| {
            let found = comments.iter().any(|comment| comment.id == made && self.is(comment));
            (!found).then(|| "Bitbucket does not show it with this text in this place.".into())
        });
        Ok(read_back(self.receipt(made), differs))
    }

    async fn look(&self, bitbucket: &Bitbucket) -> Result<Option<Receipt>, Failure> {
        let me = bitbucket.me().await?;
        let comments = bitbucket.comments(&self.subject.repo, self.subject.id).await?;
        let mut later = comments.iter().filter(|comment| Some(comment.id) > self.newest);
        let found = later.find(|comment| comment.author.id == me.id && self.is(comment));
        Ok(found.map(|comment| self.receipt(comment.id)))
    }

    fn undo(&self, receipt: &Receipt) -> Result<Inverse, Failure> {
        let comment = parse(&receipt.data).map_err(|_| {
            Failure::Rejected("The comment's id is not known. Delete it by its id.".into())
        })?;
        let (subject, text) = (self.subject.clone(), self.new.text.clone());
        Inverse::of::<DeleteComment>(&Deletion { subject, comment, text, author: "you".into() })
    }
}

/// Delete a comment that has no replies. No undo.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct DeleteComment {
    repo: Repo,
    id: Id,
    comment: Id,
}

impl Change for DeleteComment {
    type Source = Bitbucket;
    type Plan = Deletion;
    const NAME: &'static str = "bitbucket_delete_comment";

    async fn plan(self, bitbucket: &Bitbucket) -> Result<Deletion, Failure> {
        let Self { repo, id, comment } = self;
        let (subject, _) = Subject::find(bitbucket, repo, id).await?;
        let comments = bitbucket.comments(&subject.repo, id).await?;
        let Comment { text, author, .. } = find(&comments, &subject, comment)?;
        if has_replies(&comments, comment) {
            return Err(Failure::Rejected(format!("Comment {comment} has replies, so it stays.")));
        }
        Ok(Deletion { subject, comment, text: text.clone(), author: author.name.clone() })
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Deletion {
    subject: Subject,
    comment: Id,
    text: String,
    author: String,
}

impl Deletion {
    fn receipt(&self) -> Receipt {
        Receipt::new(format!("Deleted comment {} from {}.", self.comment, self.subject))
    }
}

impl Plan for Deletion {
    type Source = Bitbucket;

    fn describe(&self) -> Description {
        let Self { subject, comment, text, author } = self;
        let title = format!("Comment by {author} on {}", subject.heading());
        Description {
            summary: format!("Delete comment {comment} from {subject}"),
            preview: vec![Diff::Text { title, before: Some(text.clone()), after: None }],
            warnings: Vec::new(),
            undoable: false,
            targets: vec![subject.target(&format!("comment {comment}"))],
        }
    }

    async fn apply(&self, permit: Permit<'_, Bitbucket>) -> Result<Receipt, Failure> {
        let (bitbucket, Subject { repo, id, .. }) = (permit.source(), &self.subject);
        bitbucket.admit_repo(repo).await?;
        let comments = bitbucket.comments(repo, *id).await?;
        let comment = unedited(&comments, self.comment, &self.text)?;
        if has_replies(&comments, self.comment) {
            return Err(stale(format!("Comment {} got a reply", self.comment)));
        }
        permit.into_writer().send(bitbucket.forge.delete_comment(repo, *id, comment)).await?;
        let gone = self.look(bitbucket).await;
        let differs = gone.map(|gone| gone.is_none().then(|| "It is still there.".into()));
        Ok(read_back(self.receipt(), differs))
    }

    async fn look(&self, bitbucket: &Bitbucket) -> Result<Option<Receipt>, Failure> {
        let comments = bitbucket.comments(&self.subject.repo, self.subject.id).await?;
        Ok(comments.iter().all(|comment| comment.id != self.comment).then(|| self.receipt()))
    }

    fn undo(&self, _: &Receipt) -> Result<Inverse, Failure> {
        Err(Failure::Rejected("A deleted comment cannot be brought back.".into()))
    }
}

fn find<'a>(comments: &'a [Comment], subject: &Subject, id: Id) -> Result<&'a Comment, Failure> {
    let found = comments.iter().find(|comment| comment.id == id);
    found.ok_or_else(|| Failure::Rejected(format!("{subject} has no comment {id}.")))
}

fn unedited<'a>(comments: &'a [Comment], id: Id, text: &str) -> Result<&'a Comment, Failure> {
    let found = comments.iter().find(|comment| comment.id == id && same_text(&comment.text, text));
    found.ok_or_else(|| stale(format!("Comment {id} was edited or deleted")))
}

fn has_replies(comments: &[Comment], id: Id) -> bool {
    comments.iter().any(|comment| comment.parent == Some(id))
}
