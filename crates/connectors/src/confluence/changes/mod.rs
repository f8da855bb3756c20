mod attachment;
mod comment_add;
mod comment_edit;
mod create;
mod edit;
mod labels;
mod relocate;
mod trash;

use countersign_gate::{Diff, Failure, Receipt, Row};
use countersign_net::{Request, Writer};
use serde_json::json;

pub(super) use self::attachment::AttachFile;
pub(super) use self::comment_add::AddComment;
pub(super) use self::comment_edit::{DeleteComment, EditComment};
pub(super) use self::create::CreatePage;
pub(super) use self::edit::{EditPage, UpdatePage};
pub(super) use self::labels::EditLabels;
pub(super) use self::relocate::MovePage;
pub(super) use self::trash::DeletePage;
use super::Confluence;
use super::content::{Content, Heading};
use super::text::Text;
use crate::atlassian::text::Syntax;

/// Sends an update that names its version, and gives the version that it made.
async fn send_versioned(writer: &Writer, request: Request) -> Result<u32, Failure> {
    let answer = writer.send(request.allow(&[409])).await?;
    if !answer.status.is_success() {
        return Err(Failure::Stale(answer.refusal().to_string()));
    }
    Ok(answer.json::<Content>()?.version.number)
}

/// `data` is what the undo needs.
fn receipt(summary: String, data: impl serde::Serialize) -> Receipt {
    Receipt { data: json!(data), ..Receipt::new(summary) }
}

fn target(page: &Heading, part: &str) -> Vec<String> {
    vec![format!("{part} of page {}", page.id)]
}

fn text_diff(title: String, before: Option<&Text>, after: Option<&Text>) -> Diff {
    let shown = |text: &Text| text.markdown.clone();
    Diff::Text { title, before: before.map(shown), after: after.map(shown) }
}

fn field_diff(page: &Heading, name: &str, before: String, after: String) -> Diff {
    let side = |value: String| Some(vec![Some(value).filter(|value| !value.is_empty())]);
    let values = Row { before: side(before), after: side(after) };
    Diff::Fields { title: page.to_string(), names: vec![name.to_owned()], values }
}

fn unless(is_as_planned: bool, remark: &str) -> Option<String> {
    (!is_as_planned).then(|| remark.to_owned())
}

fn checked_title(confluence: &Confluence, title: &str, before: &str) -> Result<String, Failure> {
    if title.trim().is_empty() {
        return Err(Failure::Rejected("`title` is empty. A page needs one.".into()));
    }
    Ok(confluence.site.redactor.restore(title.trim(), before)?)
}

async fn comment_text(
    confluence: &Confluence,
    body: &str,
    format: Option<Syntax>,
    before: &str,
) -> Result<Text, Failure> {
    if body.trim().is_empty() {
        return Err(Failure::Rejected("`body` is empty. A comment needs some text.".into()));
    }
    confluence.stored(body, format, before).await
}
