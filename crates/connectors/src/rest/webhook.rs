//! An address that is itself the credential.

use countersign_gate::Failure;
use countersign_redact::{Redactor, Secret};
use url::Url;

/// A shorter part of the address is a word such as "services", and no secret.
const SHORTEST_SECRET: usize = 12;

/// The gate hides the address as a whole. A server quotes parts of it, as in "Cannot POST /path".
pub(super) struct Webhook(Redactor);

impl Webhook {
    pub(super) fn at(address: &Secret) -> Result<(Self, Url), Failure> {
        let url = Url::parse(address.expose().trim()).map_err(|_| {
            Failure::Rejected("`webhook` must be a whole address, starting with https://.".into())
        })?;
        let segments = url.path().split('/').map(String::from);
        let values = url.query_pairs().map(|(_, value)| value.into_owned());
        let parts = segments.chain(values).filter(|part| part.len() >= SHORTEST_SECRET);
        let wholes = [url.path(), url.query().unwrap_or_default()];
        let secrets = Vec::from_iter(parts.map(Secret::new).chain(wholes.map(Secret::new)));
        let key = blake3::derive_key("countersign webhook placeholders", url.as_str().as_bytes());
        Ok((Self(Redactor::new(key, &secrets)), url))
    }

    pub(super) fn hide(&self, text: &str) -> String {
        self.0.redact_configured(text).into()
    }
}
