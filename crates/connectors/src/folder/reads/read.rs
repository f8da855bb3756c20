use std::path::PathBuf;

use countersign_gate::{Failure, Read};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::folder::Folder;
use crate::folder::client::{Client, read_text};
use crate::folder::wording::cannot;
use crate::paging::Page;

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
        let page = Page { offset: self.offset, limit: self.limit, column: self.column };
        page.of(&client.redactor.redact(text.as_str()))
    }
}
