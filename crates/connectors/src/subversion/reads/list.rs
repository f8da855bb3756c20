use countersign_gate::{Failure, Read};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::subversion::Subversion;
use crate::subversion::path::Location;
use crate::subversion::repository::Entry;
use crate::wording::{entries, on_one_line, size};

const PAGE_ENTRIES: usize = 500;

/// List a folder in Subversion. Paths are relative to the top folder, which is the default.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ListFolder {
    path: Option<String>,
    /// The latest by default.
    revision: Option<u64>,
    /// Continue after this name.
    after: Option<String>,
}

impl Read for ListFolder {
    type Source = Subversion;
    const NAME: &'static str = "svn_list";

    async fn run(self, source: &Subversion) -> Result<String, Failure> {
        let folder = Location::new(self.path.as_deref(), self.revision)?;
        let after = self.after.unwrap_or_default();
        let mut found = source.repository.list(&folder).await?;
        found.retain(|entry| entry.name.as_str() > after.trim_end_matches('/'));
        found.sort_by(|one, other| one.name.cmp(&other.name));

        let (page, rest) = found.split_at(found.len().min(PAGE_ENTRIES));
        let Some(last) = page.last() else {
            return Ok("No entries.".to_owned());
        };
        let mut lines: Vec<_> = page.iter().map(line).collect();
        if !rest.is_empty() {
            let (more, last) = (entries(rest.len()), on_one_line(&last.name));
            lines.push(format!("[Not shown: {more}. Continue with after \"{last}\".]"));
        }
        Ok(lines.join("\n"))
    }
}

fn line(entry: &Entry) -> String {
    let name = on_one_line(&entry.name);
    match entry.size {
        Some(bytes) => format!("{name} ({})", size(bytes)),
        None => format!("{name}/"),
    }
}
