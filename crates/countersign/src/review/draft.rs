//! A change's arguments in the person's editor. They are TOML, where a text keeps its lines.

use anyhow::{Context, Result};
use countersign_server::api::{Change, Edit};
use serde_json::{Map, Value};

use crate::client::Api;
use crate::terminal::{Editor, note};

const ADVICE: &str =
    "# Edit the arguments, then save and quit. You will see the result before it runs.";

pub(crate) struct Draft(Editor);

impl Draft {
    pub(crate) fn of(change: &Change) -> Result<Self> {
        let editor = match toml::to_string_pretty(&change.arguments) {
            Ok(text) => Editor::new(&format!("{ADVICE}\n\n{text}"), ".toml"),
            // TOML has no null.
            Err(_) => Editor::new(&format!("{:#}\n", change.arguments), ".json"),
        };
        editor.map(Self)
    }

    /// Opens the editor, and proposes what was saved. None if that is what was there.
    pub(crate) async fn edit(&self, api: &Api, change: &Change) -> Result<Option<Change>> {
        let arguments = parse_arguments(&self.0.open().await?)?;
        if arguments.is_empty() || change.arguments.as_object() == Some(&arguments) {
            note("Nothing was edited.");
            return Ok(None);
        }
        api.act(change.head.id, "edit", &Edit { arguments }).await.map(Some)
    }

    /// For an edit that could not be proposed.
    pub(crate) fn keep(self) -> Result<()> {
        note(format!("Your edit is kept in {}", self.0.keep()?.display()));
        Ok(())
    }
}

pub(crate) fn parse_arguments(text: &str) -> Result<Map<String, Value>> {
    if text.trim_start().starts_with('{') {
        serde_json::from_str(text).context("The arguments are not valid JSON")
    } else {
        toml::from_str(text).context("The arguments are not valid")
    }
}
