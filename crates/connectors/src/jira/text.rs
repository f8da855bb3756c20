//! Rich text: Markdown for the model, ADF on Cloud, and wiki markup on Data Center.
//!
//! Secrets are hidden before a text is converted. Conversion adds escapes and moves markers, after
//! which a secret would no longer be recognised.

use std::borrow::Cow;
use std::sync::LazyLock;

use countersign_gate::Failure;
use countersign_markup::{self as markup, Document, Format, People};
use countersign_redact::placeholders;
use regex::Regex;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::Jira;

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Syntax {
    #[default]
    Markdown,
    Wiki,
}

impl Jira {
    /// What the model and the card show of a stored text.
    pub(super) async fn markdown(&self, stored: &Value) -> String {
        let source = self.without_secrets(stored);
        match self.document(&source).await {
            Ok(document) => with_placeholders(&document.markdown()).into_owned(),
            // The text is still worth reading in its own markup.
            Err(_) => source,
        }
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
        let edited = match syntax {
            Syntax::Markdown => edited.to_owned(),
            Syntax::Wiki if is_cloud => {
                let markdown = markup::read(Format::Wiki, &with_stand_ins(edited));
                with_placeholders(&markdown.map_err(unconvertible)?).into_owned()
            }
            Syntax::Wiki => {
                return Ok(redactor.restore(edited, original.as_str().unwrap_or_default())?.into());
            }
        };
        let document = self.document(&self.without_secrets(original)).await?;
        // Some secrets are only recognised in the Markdown, and so were hidden there.
        let edited = redactor.restore(&edited, &with_placeholders(&document.markdown()))?;
        let edited = with_stand_ins(&edited);

        let mut people = People::default();
        for name in document.new_mentions(&edited).map_err(unconvertible)? {
            let id = self.person(&name).await?.id();
            people.insert(name, id);
        }
        let source = document.rewrite(&edited, &people).map_err(unconvertible)?;
        let source = with_placeholders(&source);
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

    async fn document(&self, source: &str) -> Result<Document, Failure> {
        let format = if self.site.is_cloud() { Format::Adf } else { Format::Wiki };
        let mut document =
            Document::parse(format, &with_stand_ins(source)).map_err(unconvertible)?;
        let unnamed = document.unnamed_people();
        if !unnamed.is_empty() {
            document.name_people(&self.names_of(unnamed).await);
        }
        Ok(document)
    }
}

/// A placeholder's brackets are markup, so it crosses a conversion as a plain word.
fn with_stand_ins(text: &str) -> String {
    let (mut replaced, mut copied) = (String::with_capacity(text.len()), 0);
    for span in placeholders(text) {
        let number = text[span.clone()].trim_matches(|c: char| !c.is_ascii_digit());
        replaced.extend([&text[copied..span.start], "hidden", number, "secret"]);
        copied = span.end;
    }
    replaced + &text[copied..]
}

fn with_placeholders(text: &str) -> Cow<'_, str> {
    #[expect(clippy::unwrap_used, reason = "the pattern is fixed, and tested")]
    static STAND_IN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("hidden([0-9]{9})secret").unwrap());
    STAND_IN.replace_all(text, "[secret:$1]")
}

fn unconvertible(error: impl std::error::Error) -> Failure {
    Failure::Rejected(format!("Cannot convert the text: {error}."))
}
