//! The operator's key file.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use tempfile::NamedTempFile;

use super::{Cipher, Key, Keyring, random};
use crate::{Error, Result};

const PLACE: &str = "the keyring";

/// The file that holds the operator's keys, the newest first. Each line is 32 bytes in base64.
///
/// A rotation only adds a line, so the file opens the store whether or not the rotation was
/// committed, and opens older backups too.
#[derive(Clone, Debug)]
pub struct MasterKey(pub PathBuf);

impl MasterKey {
    pub(crate) fn create_if_missing(&self) -> Result<()> {
        if self.0.exists() {
            return Ok(());
        }
        match create(&self.0, &[random()?]) {
            Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(self.unusable(error)),
            _ => Ok(()),
        }
    }

    /// Puts a new key first. It is on disk when this returns.
    pub(crate) fn add_key(&self) -> Result<()> {
        let keys = [vec![random()?], self.keys()?].concat();
        replace(&self.0, &keys).map_err(|error| {
            self.unusable(format!(
                "it cannot be replaced: {error}. Copy it to a folder that you can write to, rotate \
                 with --secret-key-file naming the copy, and then put the copy in its place"
            ))
        })
    }

    pub(crate) fn seal(&self, ring: &Keyring) -> Result<Vec<u8>> {
        Cipher::new(self.keys()?.into_iter().take(1)).seal(PLACE, ring)
    }

    pub(crate) fn open(&self, sealed: &[u8]) -> Result<Keyring> {
        let opens = |key| Cipher::new([key]).open(PLACE, sealed).ok();
        self.keys()?.into_iter().find_map(opens).ok_or_else(|| Error::KeyWrong(self.0.clone()))
    }

    /// There is at least one.
    fn keys(&self) -> Result<Vec<Key>> {
        let text = fs::read_to_string(&self.0).map_err(|error| match error.kind() {
            ErrorKind::NotFound => Error::KeyMissing(self.0.clone()),
            _ => self.unusable(error),
        })?;
        let decode = |line| STANDARD.decode(line).ok()?.try_into().ok();
        let lines = text.trim_start_matches('\u{feff}').split_whitespace();
        let keys: Option<Vec<Key>> = lines.map(decode).collect();
        keys.filter(|keys| !keys.is_empty()).ok_or_else(|| {
            self.unusable("it must hold 32 bytes in base64, as `openssl rand -base64 32` prints")
        })
    }

    fn unusable(&self, cause: impl ToString) -> Error {
        Error::KeyFile { path: self.0.clone(), cause: cause.to_string() }
    }
}

/// Only its owner can read the file.
fn create(path: &Path, keys: &[Key]) -> io::Result<()> {
    let path = std::path::absolute(path)?;
    draft(&path, keys)?.persist_noclobber(&path)?;
    sync_folder(&path)
}

/// Whoever could read the file still can, also after a rotation by root.
fn replace(path: &Path, keys: &[Key]) -> io::Result<()> {
    let path = path.canonicalize()?;
    let (old, new) = (path.metadata()?, draft(&path, keys)?);
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        fchown(&new, Some(old.uid()), Some(old.gid()))?;
    }
    new.as_file().set_permissions(old.permissions())?;
    new.persist(&path)?;
    sync_folder(&path)
}

/// A file that can be renamed to `path`, so that it appears whole or not at all.
fn draft(path: &Path, keys: &[Key]) -> io::Result<NamedTempFile> {
    let mut file = NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    for key in keys {
        writeln!(file, "{}", STANDARD.encode(key))?;
    }
    file.as_file().sync_all()?;
    Ok(file)
}

fn sync_folder(path: &Path) -> io::Result<()> {
    match path.parent() {
        Some(folder) if cfg!(unix) => File::open(folder)?.sync_all(),
        _ => Ok(()),
    }
}
