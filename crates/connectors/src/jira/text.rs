//! Rich text: Markdown for the model, ADF on Cloud, and wiki markup on Data Center.
//!
//! Secrets are hidden before a text is converted. Conversion adds escapes and moves markers, after
//! which a secret would no longer be recognised.

use countersign_gate::Failure;
use serde_json::Value;

use super::Jira;
use crate::atlassian::text::{Syntax, markdown, rewritten, unconvertible};

impl Jira {
    /// What the model and the card show of a stored text.
    pub(super) async fn markdown(&self, stored: &Value) -> String {
        let source = self.without_secrets(stored);
        // A text that cannot be converted is still worth reading in its own markup.
        markdown(self, &source).await.unwrap_or(source)
    }

    /// What to store in place of `original`, which is null for a new text. Whatever `edited` leaves
    /// as it was shown stays as it is stored.
    pub(super) async fn stored(
        &self,
        edited: &str,
        syntax: Syntax,
        original: &Value,
    ) -> Result<Value, Failure> {
        let (redactor, is_cloud) = (&self.site.redactor, self.site.is_cloud());
        if syntax == Syntax::Wiki && !is_cloud {
            return Ok(redactor.restore(edited, original.as_str().unwrap_or_default())?.into());
        }
        let edited = syntax.to_markdown(edited)?;
        let source = rewritten(self, redactor, &self.without_secrets(original), &edited).await?;
        if !is_cloud {
            return Ok(redactor.restore(&source, original.as_str().unwrap_or_default())?.into());
        }
        Ok(redactor.restore_json(&source.parse().map_err(unconvertible)?, original)?)
    }

    fn without_secrets(&self, stored: &Value) -> String {
        match stored {
            Value::Null => String::new(),
            Value::String(wiki) => self.site.redactor.redact(wiki).into(),
            adf => self.site.redactor.redact_json(adf).to_string(),
        }
    }
}
