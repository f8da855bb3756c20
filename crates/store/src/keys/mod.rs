//! Encryption at rest. The operator's key seals a keyring, and every other key derives from that.

mod cipher;
mod file;

use serde::{Deserialize, Serialize};

pub(crate) use self::cipher::Cipher;
pub use self::file::MasterKey;
use crate::{Error, Result};

type Key = [u8; 32];

pub(crate) fn random<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes)?;
    Ok(bytes)
}

pub(crate) fn keyed_hash(key: &Key, value: &impl Serialize) -> Result<String> {
    Ok(blake3::keyed_hash(key, &serde_json::to_vec(value)?).to_string())
}

/// The oldest generation is first. Each rotation adds one that owes nothing to those before it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Keyring(Vec<Generation>);

#[derive(Clone, Serialize, Deserialize)]
struct Generation {
    secret: Key,
    /// The first audit record that it signs.
    first_record: i64,
}

impl Keyring {
    pub(crate) fn extended(&self, first_record: i64) -> Result<Self> {
        let mut generations = self.0.clone();
        generations.push(Generation { secret: random()?, first_record });
        Ok(Self(generations))
    }
}

impl Generation {
    fn derive(&self, purpose: &str) -> Key {
        blake3::derive_key(&format!("countersign 2027 {purpose}"), &self.secret)
    }
}

pub(crate) struct Keys {
    pub(crate) cipher: Cipher,
    /// It is never rotated, as approvals and audit records name the digests that it made.
    pub(crate) digest: Key,
    /// It is rotated, as it would let its holder test guesses at a secret.
    pub(crate) placeholders: Key,
    /// Each generation's first record, and the key that signs from there on.
    audit: Vec<(i64, Key)>,
    pub(crate) ring: Keyring,
}

impl Keys {
    pub(crate) fn new(ring: Keyring) -> Result<Self> {
        let (Some(oldest), Some(newest)) = (ring.0.first(), ring.0.last()) else {
            return Err(Error::Damaged("the keyring is empty".into()));
        };
        let audit = |it: &Generation| (it.first_record, it.derive("audit chain"));
        Ok(Self {
            cipher: Cipher::new(ring.0.iter().map(|it| it.derive("sealed values"))),
            digest: oldest.derive("change digests"),
            placeholders: newest.derive("placeholders"),
            audit: ring.0.iter().map(audit).collect(),
            ring,
        })
    }

    pub(crate) fn rotations(&self) -> i64 {
        self.audit.len() as i64 - 1
    }

    /// The audit record of the latest rotation. The chain cannot end before it.
    pub(crate) fn rotation_record(&self) -> Option<i64> {
        self.audit.iter().skip(1).next_back().map(|(first, _)| *first)
    }

    pub(crate) fn audit(&self, seq: i64) -> &Key {
        let begun = self.audit.partition_point(|(first, _)| *first <= seq);
        &self.audit[begun.saturating_sub(1)].1
    }
}
