use std::fs;
use std::io::stderr;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use countersign_documents::Text;
use tempfile::TempPath;
use tokio::process::Command;

/// A text in a private file, which lasts from one sitting in the person's editor to the next.
pub(crate) struct Editor {
    file: TempPath,
}

impl Editor {
    pub(crate) fn new(text: &str, extension: &str) -> Result<Self> {
        let unwritable = "Cannot make a file to edit. Set TMPDIR to a folder that has room";
        let file = tempfile::Builder::new().prefix("countersign-").suffix(extension).tempfile();
        let file = file.context(unwritable)?.into_temp_path();
        fs::write(&file, text).context(unwritable)?;
        Ok(Self { file })
    }

    /// Gives the text as it was saved.
    pub(crate) async fn open(&self) -> Result<String> {
        let named = |variable| std::env::var(variable).ok().filter(|name| !name.trim().is_empty());
        let editor = named("VISUAL").or_else(|| named("EDITOR")).unwrap_or_else(|| "vi".into());
        // The variable is a shell command, such as `code --wait`. Standard output may be a pipe.
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("{editor} \"$1\""), "sh"]).arg(&self.file).stdout(stderr());
        let status = shell.kill_on_drop(true).status().await.context("Cannot start a shell")?;
        ensure!(
            status.success(),
            "`{editor}` failed ({status}). $VISUAL or $EDITOR names your editor."
        );
        let bytes = fs::read(&self.file).context("Cannot read the edit")?;
        Ok(Text::decode(&bytes).context("Cannot read the edit")?.as_str().to_owned())
    }

    /// Leaves the file in place, and says where.
    pub(crate) fn keep(self) -> Result<PathBuf> {
        Ok(self.file.keep()?)
    }
}
