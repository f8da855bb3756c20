//! Bearer secrets. Only their hashes are kept.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use countersign_redact::Secret;

use crate::Result;
use crate::keys::random;

pub(crate) fn generate() -> Result<Secret> {
    Ok(Secret::new(format!("csgn_{}", URL_SAFE_NO_PAD.encode(random::<32>()?))))
}

pub(crate) fn hash(secret: &str) -> String {
    blake3::hash(secret.as_bytes()).to_string()
}
