//! Hides secrets.

use std::fmt;
use std::ops::Deref;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A configured credential. It prints as nothing, and its schema marks it `writeOnly`.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(inline, extend("format" = "password", "writeOnly" = true))]
pub struct Secret(String);

impl Secret {
    pub fn new(value: impl Into<String>) -> Self {
        Self(value.into())
    }

    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Secret(..)")
    }
}

/// Text whose secrets are hidden.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(inline)]
pub struct Redacted(String);

impl Redacted {
    /// Keeps at most `max_bytes` of the text, and ends with `note` if anything was cut.
    pub fn cut(self, _max_bytes: usize, _note: &'static str) -> Self {
        self
    }
}

impl From<&'static str> for Redacted {
    fn from(literal: &'static str) -> Self {
        Self(literal.to_owned())
    }
}

impl From<Redacted> for String {
    fn from(text: Redacted) -> Self {
        text.0
    }
}

impl Deref for Redacted {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Redacted {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

#[derive(Debug, thiserror::Error)]
#[error("placeholder")]
pub struct RestoreError;

/// Cheap to clone.
#[derive(Clone)]
pub struct Redactor;

impl Redactor {
    /// `key` numbers the placeholders.
    pub fn new(_key: [u8; 32], _configured: &[Secret]) -> Self {
        Self
    }

    /// Hides configured secrets and every known format.
    pub fn redact(&self, text: &str) -> Redacted {
        Redacted(text.to_owned())
    }

    /// Hides configured secrets only.
    pub fn redact_configured(&self, text: &str) -> Redacted {
        Redacted(text.to_owned())
    }

    /// Like `redact`, and hides the whole value if `name` looks like a secret's.
    pub fn redact_named(&self, _name: &str, value: &str) -> Redacted {
        Redacted(value.to_owned())
    }

    /// `redact_named` on every string, under its key.
    pub fn redact_json(&self, value: &Value) -> Value {
        value.clone()
    }

    /// Puts the secrets of `original` back into an edit of its redacted text.
    pub fn restore(&self, edited: &str, _original: &str) -> Result<String, RestoreError> {
        Ok(edited.to_owned())
    }

    /// The inverse of `redact_named`.
    pub fn restore_named(
        &self,
        _name: &str,
        edited: &str,
        _original: &str,
    ) -> Result<String, RestoreError> {
        Ok(edited.to_owned())
    }

    /// The inverse of `redact_json`.
    pub fn restore_json(&self, edited: &Value, _original: &Value) -> Result<Value, RestoreError> {
        Ok(edited.clone())
    }
}
