use std::path::PathBuf;

use countersign_documents::lines;
use countersign_gate::{Failure, Read};
use countersign_redact::placeholders;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::folder::Folder;
use crate::folder::client::{Client, read_text};
use crate::folder::wording::cannot;

const PAGE_BYTES: usize = 50_000;

/// Read a text file.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ReadFile {
    path: PathBuf,
    /// First line, from 1.
    offset: Option<usize>,
    /// Number of lines.
    limit: Option<usize>,
    /// First character of a very long line.
    column: Option<usize>,
}

impl Read for ReadFile {
    type Source = Folder;
    const NAME: &'static str = "file_read";

    async fn run(self, folder: &Folder) -> Result<String, Failure> {
        folder.with_client(move |client| self.read(client)).await
    }
}

impl ReadFile {
    fn read(&self, client: &Client) -> Result<String, Failure> {
        let path = client.resolve(&self.path)?;
        let file = client.file(&path)?.ok_or_else(|| client.missing(&path))?;
        let text = read_text(&file).map_err(|cause| cannot("read", &path, cause))?;
        self.page(&client.redactor.redact(text.as_str()))
    }

    fn page(&self, text: &str) -> Result<String, Failure> {
        let first = self.offset.unwrap_or(1).max(1);
        let column = self.column.unwrap_or(1).max(1);
        let limit = self.limit.unwrap_or(usize::MAX).max(1);
        let total = || lines(text).count();

        let rest = &text[lines(text).take(first - 1).map(str::len).sum()..];
        if rest.is_empty() && first > 1 {
            let total = total();
            return Err(Failure::Rejected(format!(
                "There is no line {first}. The file ends at line {total}."
            )));
        }
        let first_line = lines(rest).next().unwrap_or_default();
        let rest = &rest[first_line.chars().take(column - 1).map(char::len_utf8).sum()..];

        let (mut length, mut next) = (0, first);
        for line in lines(rest).take(limit) {
            if length + line.len() > PAGE_BYTES {
                break;
            }
            length += line.len();
            next += 1;
        }

        if length == rest.len() {
            Ok(rest.to_owned())
        } else if length > 0 {
            let (page, last, total) = (&rest[..length], next - 1, total());
            Ok(format!("{page}[Lines {first}-{last} of {total}. Continue with offset {next}.]"))
        } else {
            let page = part_of_line(rest);
            let column = column + page.chars().count();
            Ok(format!(
                "{page}\n[The line goes on. Continue with offset {first}, column {column}.]"
            ))
        }
    }
}

/// One page of a line that is longer than that, ending outside any placeholder.
fn part_of_line(line: &str) -> &str {
    let end = line.floor_char_boundary(PAGE_BYTES);
    let straddling = placeholders(line).find(|placeholder| placeholder.end > end);
    &line[..straddling.map_or(end, |placeholder| placeholder.start.min(end))]
}
