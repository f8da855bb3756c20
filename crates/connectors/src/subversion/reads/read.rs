use countersign_documents::Text;
use countersign_gate::{Failure, Read};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::blocking::blocking;
use crate::paging::Page;
use crate::subversion::Subversion;
use crate::subversion::fault::cannot_read;
use crate::subversion::path::Location;

/// Read a text file in Subversion.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ReadFile {
    path: String,
    /// The latest by default. Give the path that the file had then.
    revision: Option<u64>,
    /// First line, from 1.
    offset: Option<usize>,
    /// Number of lines.
    limit: Option<usize>,
    /// First character of a very long line.
    column: Option<usize>,
}

impl Read for ReadFile {
    type Source = Subversion;
    const NAME: &'static str = "svn_read";

    async fn run(self, source: &Subversion) -> Result<String, Failure> {
        let file = Location::new(Some(&self.path), self.revision)?;
        let bytes = source.repository.read(&file).await?;
        let page = Page { offset: self.offset, limit: self.limit, column: self.column };
        let redactor = source.redactor.clone();
        blocking(move || {
            let text = Text::decode(&bytes).map_err(|cause| cannot_read(&file, cause))?;
            page.of(&redactor.redact(text.as_str()))
        })
        .await
    }
}
