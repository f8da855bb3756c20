use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

/// A folder on the machine that runs Countersign.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "Folder")]
pub struct Settings {
    /// The agent reaches what is in this folder, and nothing outside it.
    #[schemars(title = "Path", extend("format" = "path"))]
    pub path: PathBuf,
}
