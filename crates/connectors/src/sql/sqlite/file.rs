//! Where the database is.

use std::path::PathBuf;

use countersign_gate::Failure;

#[derive(Clone)]
pub(super) struct File {
    path: PathBuf,
    private_paths: Vec<PathBuf>,
}

impl File {
    pub(super) fn new(path: PathBuf, private_paths: Vec<PathBuf>) -> Result<Self, Failure> {
        let file = Self { path, private_paths };
        file.locate()?;
        Ok(file)
    }

    /// The file's real path. It is found anew for each call, because a link can be moved.
    pub(super) fn locate(&self) -> Result<PathBuf, Failure> {
        let shown = self.path.display();
        let real = self.path.canonicalize().map_err(|error| {
            Failure::Rejected(format!("Cannot open {shown}: {error}. Check the source's path."))
        })?;
        if self.private_paths.iter().any(|private| real.starts_with(private)) {
            return Err(Failure::Forbidden(format!(
                "{shown} is one of Countersign's own files, which no source may open."
            )));
        }
        if !real.is_file() {
            return Err(Failure::Rejected(format!(
                "{shown} is not a file. Give the path of the database file."
            )));
        }
        Ok(real)
    }
}
