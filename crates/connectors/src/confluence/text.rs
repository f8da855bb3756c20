//! Storage format as Markdown, with its secrets hidden.
//!
//! Most secrets are found in the Markdown, since tags and entities get between a name and its
//! value. A token is hidden before that: conversion could put an escape inside it.

use std::sync::LazyLock;

use countersign_gate::Failure;
use countersign_markup::replace;
use countersign_redact::{Redacted, placeholders};
use regex::{Captures, Regex};
use serde::{Deserialize, Serialize};

use super::Confluence;
use crate::atlassian::text::{Syntax, markdown, rewritten};

/// A text as it is stored, and as a card shows it.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Text {
    pub(super) storage: String,
    pub(super) markdown: String,
}

impl Confluence {
    /// What the model and the card show of a stored text.
    pub(super) async fn shown(&self, storage: &str) -> Redacted {
        let (source, _) = self.without_tokens(storage);
        // A text that cannot be converted is still worth reading in its own markup.
        let shown = markdown(self, &source).await.unwrap_or(source);
        self.site.redactor.redact(&shown)
    }

    pub(super) async fn text(&self, storage: &str) -> Text {
        Text { storage: storage.to_owned(), markdown: self.shown(storage).await.into() }
    }

    /// What to store in place of `original`, which is empty for a new text. Whatever `edited` leaves
    /// as it was shown stays as it is stored.
    pub(super) async fn stored(
        &self,
        edited: &str,
        format: Option<Syntax>,
        original: &str,
    ) -> Result<Text, Failure> {
        let edited = format.unwrap_or_default().to_markdown(edited)?;
        let redactor = &self.site.redactor;
        let (source, tokens) = self.without_tokens(original);
        let storage = rewritten(self, redactor, &source, &edited).await?;
        if tokens.is_empty() {
            return Ok(self.text(&storage).await);
        }
        let storage = redactor.restore(&storage, &format!("{}\n{original}", tokens.join("\n")))?;
        Ok(self.text(&storage).await)
    }

    pub(super) async fn with_replaced(
        &self,
        original: &Text,
        old: &str,
        new: &str,
    ) -> Result<Text, Failure> {
        let edited = replace(&original.markdown, old, new)
            .map_err(|error| Failure::Rejected(format!("Cannot edit the page: {error}.")))?;
        self.stored(&edited, None, &original.storage).await
    }

    /// Confluence tidies the markup that it is given, so texts are compared as they read.
    pub(super) async fn reads_as(&self, storage: Option<&str>, planned: &Text) -> bool {
        let Some(storage) = storage else {
            return false;
        };
        storage == planned.storage || self.text(storage).await.markdown == planned.markdown
    }

    /// The text with a placeholder for each word that is a secret by itself, and those words.
    fn without_tokens(&self, storage: &str) -> (String, Vec<String>) {
        #[expect(clippy::unwrap_used, reason = "the pattern is fixed, and tested")]
        static ESCAPABLE_WORD: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(?-u)[\w.+/-]+[_*~][\w*~.+/=-]*[\w=]").unwrap());
        let mut tokens = Vec::new();
        let source = ESCAPABLE_WORD.replace_all(storage, |word: &Captures<'_>| {
            let hidden = String::from(self.site.redactor.redact(&word[0]));
            if placeholders(&hidden).next() != Some(0..hidden.len()) {
                return word[0].to_owned();
            }
            tokens.push(word[0].to_owned());
            hidden
        });
        (source.into_owned(), tokens)
    }
}
