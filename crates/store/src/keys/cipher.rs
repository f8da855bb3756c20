//! A sealed value is a header, and the ciphertext that authenticates it.

use chacha20poly1305::aead::{Aead, KeyInit, Payload};
use chacha20poly1305::{XChaCha20Poly1305, XNonce};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Key, random};
use crate::{Error, Result};

/// A hash of the place that a value belongs in. As the header holds it, a value can be sealed anew
/// without knowing its table.
type Place = [u8; 32];

struct Sealed<'a> {
    generation: u32,
    place: &'a Place,
    nonce: &'a [u8; 24],
    ciphertext: &'a [u8],
}

impl<'a> Sealed<'a> {
    fn parse(bytes: &'a [u8]) -> Option<Self> {
        let (generation, rest) = bytes.split_first_chunk()?;
        let (place, rest) = rest.split_first_chunk()?;
        let (nonce, ciphertext) = rest.split_first_chunk()?;
        Some(Self { generation: u32::from_be_bytes(*generation), place, nonce, ciphertext })
    }

    fn to_bytes(&self) -> Vec<u8> {
        [&self.generation.to_be_bytes(), &self.place[..], self.nonce, self.ciphertext].concat()
    }
}

/// Seals with its newest key, and opens with any. `place` names the row that a value belongs in,
/// so that it cannot be moved to another.
pub(crate) struct Cipher(Vec<XChaCha20Poly1305>);

impl Cipher {
    /// There is at least one key, and the newest is last.
    pub(super) fn new(keys: impl IntoIterator<Item = Key>) -> Self {
        Self(keys.into_iter().map(|key| XChaCha20Poly1305::new(&key.into())).collect())
    }

    pub(crate) fn seal(&self, place: &str, value: &impl Serialize) -> Result<Vec<u8>> {
        self.seal_bytes(place, &serde_json::to_vec(value)?)
    }

    pub(crate) fn open<T: DeserializeOwned>(&self, place: &str, sealed: &[u8]) -> Result<T> {
        Ok(serde_json::from_slice(&self.open_bytes(place, sealed)?)?)
    }

    pub(crate) fn seal_bytes(&self, place: &str, plain: &[u8]) -> Result<Vec<u8>> {
        self.encrypt(blake3::hash(place.as_bytes()).as_bytes(), plain)
    }

    pub(crate) fn open_bytes(&self, place: &str, sealed: &[u8]) -> Result<Vec<u8>> {
        let belongs = |sealed: &Sealed| blake3::hash(place.as_bytes()) == *sealed.place;
        self.decrypt(&Sealed::parse(sealed).filter(belongs).ok_or_else(|| altered(place))?, place)
    }

    /// The same value for the same place, under the newest key. `what` names it in an error.
    pub(crate) fn reseal(&self, what: &str, sealed: &[u8]) -> Result<Vec<u8>> {
        let sealed = Sealed::parse(sealed).ok_or_else(|| altered(what))?;
        self.encrypt(sealed.place, &self.decrypt(&sealed, what)?)
    }

    fn encrypt(&self, place: &Place, msg: &[u8]) -> Result<Vec<u8>> {
        let (newest, nonce) = (self.0.len() - 1, &random()?);
        let ciphertext = &self.0[newest]
            .encrypt(&XNonce::from(*nonce), Payload { msg, aad: place })
            .map_err(|_| Error::Damaged("a value is too large to seal".into()))?;
        Ok(Sealed { generation: newest as u32, place, nonce, ciphertext }.to_bytes())
    }

    fn decrypt(&self, sealed: &Sealed, what: &str) -> Result<Vec<u8>> {
        let key = self.0.get(sealed.generation as usize).ok_or(Error::KeyRotated)?;
        let payload = Payload { msg: sealed.ciphertext, aad: sealed.place };
        key.decrypt(&XNonce::from(*sealed.nonce), payload).map_err(|_| altered(what))
    }
}

fn altered(what: &str) -> Error {
    Error::Damaged(format!("{what} was altered"))
}
