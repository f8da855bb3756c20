//! Encryption at rest. The operator's key seals one root key, from which the others derive.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use chacha20poly1305::aead::{Aead, KeyInit, Payload};
use chacha20poly1305::{XChaCha20Poly1305, XNonce};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Result};

type Key = [u8; 32];
const NONCE_BYTES: usize = 24;
const ROOT_PLACE: &str = "root";

pub(crate) fn random<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes)?;
    Ok(bytes)
}

/// The file that holds the operator's key, as 32 bytes in base64.
#[derive(Clone, Debug)]
pub struct MasterKey(pub PathBuf);

impl MasterKey {
    /// A new root key, sealed. The file is made if it is missing.
    pub(crate) fn new_root(&self) -> Result<Vec<u8>> {
        let text = format!("{}\n", STANDARD.encode(random::<32>()?));
        match create_private(&self.0, &text) {
            Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(self.unusable(error)),
            _ => self.cipher()?.seal_bytes(ROOT_PLACE, &random::<32>()?),
        }
    }

    pub(crate) fn unlock(&self, sealed_root: &[u8]) -> Result<Keys> {
        let root = self.cipher()?.open_bytes(ROOT_PLACE, sealed_root);
        let root = root.map_err(|_| Error::KeyWrong(self.0.clone()))?;
        let derive = |purpose| blake3::derive_key(purpose, &root);
        Ok(Keys {
            cipher: Cipher::new(derive("countersign 2027 sealed values")),
            digest: derive("countersign 2027 change digests"),
            audit: derive("countersign 2027 audit chain"),
            placeholders: derive("countersign 2027 placeholders"),
        })
    }

    fn cipher(&self) -> Result<Cipher> {
        let text = fs::read_to_string(&self.0).map_err(|error| match error.kind() {
            ErrorKind::NotFound => Error::KeyMissing(self.0.clone()),
            _ => self.unusable(error),
        })?;
        let key = STANDARD.decode(text.trim()).ok().and_then(|bytes| bytes.try_into().ok());
        key.map(Cipher::new).ok_or_else(|| {
            self.unusable("it must hold 32 bytes in base64, as `openssl rand -base64 32` prints")
        })
    }

    fn unusable(&self, cause: impl ToString) -> Error {
        Error::KeyFile { path: self.0.clone(), cause: cause.to_string() }
    }
}

/// The file appears whole or not at all, and only its owner can read it.
fn create_private(path: &Path, text: &str) -> io::Result<()> {
    if path.exists() {
        return Ok(());
    }
    let path = std::path::absolute(path)?;
    let folder = path.parent().unwrap_or(&path);
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist_noclobber(&path)?;
    if cfg!(unix) {
        File::open(folder)?.sync_all()?;
    }
    Ok(())
}

pub(crate) struct Keys {
    pub(crate) cipher: Cipher,
    pub(crate) digest: Key,
    pub(crate) audit: Key,
    pub(crate) placeholders: Key,
}

pub(crate) fn keyed_hash(key: &Key, value: &impl Serialize) -> Result<String> {
    Ok(blake3::keyed_hash(key, &serde_json::to_vec(value)?).to_string())
}

/// `place` names the row that a value belongs in, so that it cannot be moved to another.
pub(crate) struct Cipher(XChaCha20Poly1305);

impl Cipher {
    fn new(key: Key) -> Self {
        Self(XChaCha20Poly1305::new(&key.into()))
    }

    pub(crate) fn seal(&self, place: &str, value: &impl Serialize) -> Result<Vec<u8>> {
        self.seal_bytes(place, &serde_json::to_vec(value)?)
    }

    pub(crate) fn open<T: DeserializeOwned>(&self, place: &str, sealed: &[u8]) -> Result<T> {
        Ok(serde_json::from_slice(&self.open_bytes(place, sealed)?)?)
    }

    pub(crate) fn seal_bytes(&self, place: &str, msg: &[u8]) -> Result<Vec<u8>> {
        let nonce = random::<NONCE_BYTES>()?;
        let sealed = self.0.encrypt(&nonce.into(), Payload { msg, aad: place.as_bytes() });
        let sealed = sealed.map_err(|_| Error::Damaged(format!("{place} is too large to seal")))?;
        Ok([nonce.as_slice(), &sealed].concat())
    }

    pub(crate) fn open_bytes(&self, place: &str, sealed: &[u8]) -> Result<Vec<u8>> {
        let opened = sealed.split_first_chunk::<NONCE_BYTES>().and_then(|(nonce, msg)| {
            self.0.decrypt(&XNonce::from(*nonce), Payload { msg, aad: place.as_bytes() }).ok()
        });
        opened.ok_or_else(|| Error::Damaged(format!("{place} was altered")))
    }
}
