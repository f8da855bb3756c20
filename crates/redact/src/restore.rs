//! Puts secrets back into an edit of redacted text.

use std::collections::{HashMap, HashSet};

use crate::Redactor;
use crate::placeholder::{self, DIGITS, OPENING};
use crate::redactor::Scope;
use crate::scan::{Span, at_most, is_one_of, leading};

/// What a placeholder turns into when it is cut short or written from memory.
const STAND_INS: [&str; 6] = ["sec", "secr", "secre", "secret", "redacted", "hidden"];

/// Why an edit was refused. It names a placeholder, never a secret.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RestoreError {
    #[error(
        "The placeholder {0} stands for no secret in what is being changed, and a secret cannot \
         be copied from elsewhere. Read the target again and keep its placeholders as they are, \
         or have a person enter the value."
    )]
    Unknown(String),
    #[error(
        "The placeholder {0} stands for more than one value here, so it cannot be put back. \
         Have a person make this change directly."
    )]
    Ambiguous(String),
    #[error(
        "`{0}` looks like a damaged placeholder, and would be written in place of the secret. \
         Copy the placeholder exactly as it was shown, brackets included."
    )]
    Damaged(String),
    #[error(
        "After this edit the secret behind the placeholder {0} would no longer be hidden. \
         Keep it under its name and inside its quotes, or remove it."
    )]
    Exposed(String),
}

impl Redactor {
    /// Puts the secrets of `original` back into an edit of its redacted text.
    pub fn restore(&self, edited: &str, original: &str) -> Result<String, RestoreError> {
        self.restore_text(edited, original, Scope::Everything)
    }

    /// The inverse of `redact_named`.
    pub fn restore_named(
        &self,
        name: &str,
        edited: &str,
        original: &str,
    ) -> Result<String, RestoreError> {
        self.restore_text(edited, original, Scope::Named(name))
    }

    fn restore_text(
        &self,
        edited: &str,
        original: &str,
        scope: Scope<'_>,
    ) -> Result<String, RestoreError> {
        let mut restorer = Restorer::new(self);
        if restorer.learn(original, scope) == edited {
            return Ok(original.to_owned());
        }
        let restored = restorer.restore(edited, scope)?;
        restorer.finish()?;
        Ok(restored)
    }
}

/// One edit of one target, which may be made of many texts: learn every original, restore every
/// edited text, then finish.
pub(crate) struct Restorer<'a> {
    redactor: &'a Redactor,
    /// What each placeholder may stand for. One that the original spells out stands for itself.
    meanings: HashMap<String, HashSet<String>>,
    /// How many more times each secret's placeholder was shown than it has come back.
    outstanding: HashMap<String, isize>,
    /// The look-alikes that the original had, less those that have come back.
    shown_lookalikes: HashMap<String, usize>,
    new_lookalikes: Vec<String>,
}

impl<'a> Restorer<'a> {
    pub(crate) fn new(redactor: &'a Redactor) -> Self {
        Self {
            redactor,
            meanings: HashMap::new(),
            outstanding: HashMap::new(),
            shown_lookalikes: HashMap::new(),
            new_lookalikes: Vec::new(),
        }
    }

    /// Notes the secrets of `original`, and returns it as it was shown.
    pub(crate) fn learn(&mut self, original: &str, scope: Scope<'_>) -> String {
        let redaction = self.redactor.hide(original, scope);
        for secret in redaction.hidden.into_iter().map(|span| &original[span]) {
            let placeholder = self.redactor.placeholder(secret);
            *self.outstanding.entry(placeholder.clone()).or_default() += 1;
            self.meanings.entry(placeholder).or_default().insert(secret.to_owned());
        }
        for literal in placeholder::find_all(original).map(|span| &original[span]) {
            self.meanings.entry(literal.to_owned()).or_default().insert(literal.to_owned());
        }
        for lookalike in lookalikes(&redaction.text) {
            *self.shown_lookalikes.entry(lookalike.to_owned()).or_default() += 1;
        }
        redaction.text
    }

    pub(crate) fn restore(
        &mut self,
        edited: &str,
        scope: Scope<'_>,
    ) -> Result<String, RestoreError> {
        let mut restored = String::with_capacity(edited.len());
        let mut secrets = Vec::new();
        let mut copied = 0;
        for span in placeholder::find_all(edited) {
            let placeholder = &edited[span.clone()];
            restored.push_str(&edited[copied..span.start]);
            let start = restored.len();
            restored.push_str(self.meaning(placeholder)?);
            if let Some(count) = self.outstanding.get_mut(placeholder) {
                *count -= 1;
                secrets.push((placeholder, start..restored.len()));
            }
            copied = span.end;
        }
        restored.push_str(&edited[copied..]);

        self.note_lookalikes(edited);
        let hidden = self.redactor.hide(&restored, scope).hidden;
        match secrets.iter().find(|(_, secret)| !covers(&hidden, secret)) {
            Some((placeholder, _)) => Err(RestoreError::Exposed((*placeholder).to_owned())),
            None => Ok(restored),
        }
    }

    /// Refuses the edit if a damaged placeholder came into it.
    pub(crate) fn finish(self) -> Result<(), RestoreError> {
        let lost_a_secret = self.outstanding.values().any(|&count| count > 0);
        let is_damaged = |lookalike: &&String| {
            if lookalike.starts_with('[') {
                lost_a_secret || lookalike.starts_with(OPENING)
            } else {
                self.outstanding.contains_key(&format!("{OPENING}{lookalike}]"))
            }
        };
        match self.new_lookalikes.iter().find(is_damaged) {
            Some(lookalike) => Err(RestoreError::Damaged(lookalike.clone())),
            None => Ok(()),
        }
    }

    fn meaning(&self, placeholder: &str) -> Result<&str, RestoreError> {
        let mut meanings = self.meanings.get(placeholder).into_iter().flatten();
        match (meanings.next(), meanings.next()) {
            (Some(meaning), None) => Ok(meaning),
            (Some(_), Some(_)) => Err(RestoreError::Ambiguous(placeholder.to_owned())),
            (None, _) => Err(RestoreError::Unknown(placeholder.to_owned())),
        }
    }

    fn note_lookalikes(&mut self, edited: &str) {
        for lookalike in lookalikes(edited) {
            match self.shown_lookalikes.get_mut(lookalike) {
                Some(count @ 1..) => *count -= 1,
                _ => self.new_lookalikes.push(lookalike.to_owned()),
            }
        }
    }
}

fn covers(hidden: &[Span], secret: &Span) -> bool {
    let candidate = hidden.partition_point(|span| span.end < secret.end);
    hidden.get(candidate).is_some_and(|span| span.start <= secret.start)
}

/// What could be the remains of a placeholder: its opening, or its number.
fn lookalikes(text: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let ends = placeholder::find_all(text).chain(Some(text.len()..text.len()));
    let between = ends.map(move |span| &text[std::mem::replace(&mut start, span.end)..span.start]);
    between.flat_map(|part| {
        let openings = part.match_indices('[').filter_map(|(at, _)| broken_opening(&part[at..]));
        let numbers = part.split(|c: char| !c.is_ascii_digit()).filter(|run| run.len() == DIGITS);
        openings.chain(numbers)
    })
}

fn broken_opening(text: &str) -> Option<&str> {
    let near = at_most(&text[1..], placeholder::LENGTH);
    let word = leading(near, |c| c.is_ascii_alphabetic() || c == '_');
    let number = leading(&near[word.len()..], |c| c.is_ascii_digit() || matches!(c, ':' | ']'));
    is_one_of(word, &STAND_INS).then(|| &text[..1 + word.len() + number.len()])
}
