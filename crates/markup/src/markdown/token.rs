//! What we add to Markdown: `@[Name]`, `:emoji:` and everything in `{{ }}`.

use super::Known;
use crate::emoji;
use crate::error::Error;
use crate::placeholders::{PlaceholderId, is_name_char};
use crate::tree::{Atom, Mention};
use crate::words::one_line;

/// How far the end of a mention, status or date is looked for.
const LONGEST_VALUE: usize = 512;

pub(super) enum Token {
    Atom(Atom),
    Placeholder(PlaceholderId),
    /// `{{/name}}`.
    End(String),
}

/// Text between two pieces of formatting.
#[derive(Default)]
pub(super) struct Run {
    pub text: String,
    /// Where the characters are that were escaped, and so are not syntax.
    escaped: Vec<usize>,
}

impl Run {
    pub(super) fn push(&mut self, text: &str, escaped: bool) {
        if escaped {
            self.escaped.push(self.text.len());
        }
        self.text.push_str(text);
    }

    /// The token that starts at `at`, and where it ends.
    pub(super) fn token(&self, at: usize, known: &Known) -> Result<Option<(Token, usize)>, Error> {
        Ok(if let Some(from) = self.after("@[", at) {
            self.mention(at, from, known)
        } else if let Some(from) = self.after("{{/", at) {
            let name = self.name(from);
            let end =
                self.after("}}", from + name.len()).filter(|_| known.placeholders.is_paired(name));
            end.map(|end| (Token::End(name.to_owned()), end))
        } else if let Some(from) = self.after("{{", at) {
            self.placeholder(from, known)?.or_else(|| self.value(from, known))
        } else {
            self.after(":", at).and_then(|_| self.emoji(at))
        })
    }

    /// The position after `syntax`, if that stands unescaped at `at`.
    fn after(&self, syntax: &str, at: usize) -> Option<usize> {
        let end = at + syntax.len();
        let is_plain = |at| self.escaped.binary_search(&at).is_err();
        (self.text.as_bytes()[at..].starts_with(syntax.as_bytes()) && (at..end).all(is_plain))
            .then_some(end)
    }

    /// The text from `from` up to `closer`, and the position after that.
    fn until(&self, closer: &str, from: usize, limit: usize) -> Option<(&str, usize)> {
        let mut places = (from..self.text.len()).take(limit);
        places.find_map(|at| self.after(closer, at).map(|end| (&self.text[from..at], end)))
    }

    fn name(&self, from: usize) -> &str {
        self.text[from..].split(|c| !is_name_char(c)).next().unwrap_or_default()
    }

    fn mention(&self, at: usize, from: usize, known: &Known) -> Option<(Token, usize)> {
        let (name, end) = self.until("]", from, LONGEST_VALUE)?;
        // `root@[10.0.0.1]` is an address.
        if self.text[..at].ends_with(|c: char| c.is_ascii_alphanumeric()) {
            return None;
        }
        Some((Token::Atom(mention(name, known)?), end))
    }

    fn emoji(&self, at: usize) -> Option<(Token, usize)> {
        let emoji = emoji::by_short_name(&self.text[at..])?;
        let end = at + emoji.name.len() + "::".len();
        let in_word = |c: char| c.is_ascii_alphanumeric() || c == ':';
        let stands_alone =
            !self.text[..at].ends_with(in_word) && !self.text[end..].starts_with(in_word);
        stands_alone.then_some((Token::Atom(Atom::Emoji(emoji)), end))
    }

    /// `{{date: 2026-03-01}}` or `{{status green: Done}}`, and mentions and emoji inside a word.
    fn value(&self, from: usize, known: &Known) -> Option<(Token, usize)> {
        let name = Some(self.name(from))
            .filter(|name| matches!(*name, "date" | "status" | "mention" | "emoji"))?;
        let (inside, end) = self.until("}}", from + name.len(), LONGEST_VALUE)?;
        let atom = match (name, inside.split_once(':')?) {
            ("date", ("", date)) => Atom::Date(date.trim().parse().ok()?),
            ("status", ("", text)) => Atom::status("grey", text)?,
            ("status", (color, text)) => Atom::status(color.trim(), text)?,
            ("mention", ("", name)) => mention(name, known)?,
            ("emoji", ("", name)) => Atom::Emoji(emoji::find(|emoji| emoji.name == name.trim())?),
            _ => return None,
        };
        Some((Token::Atom(atom), end))
    }

    /// `{{name#digest}}` or `{{name#digest: label}}`.
    fn placeholder(&self, from: usize, known: &Known) -> Result<Option<(Token, usize)>, Error> {
        let name = self.name(from);
        let Some(digest_at) = self.after("#", from + name.len()) else { return Ok(None) };
        let digest = self.name(digest_at);
        if name.is_empty() || digest.is_empty() || !digest.chars().all(|c| c.is_ascii_hexdigit()) {
            return Ok(None);
        }
        let key_end = digest_at + digest.len();
        let key = &self.text[from..key_end];
        let shown = || ["{{", key, "}}"].concat();
        let id = known.placeholders.find(key).ok_or_else(|| Error::UnknownPlaceholder(shown()))?;
        match self.until("}}", key_end, usize::MAX) {
            Some(("", end)) => Ok(Some((Token::Placeholder(id), end))),
            Some((label, end))
                if label.strip_prefix(':').map(one_line).as_ref()
                    == Some(&known.placeholders.get(id).label) =>
            {
                Ok(Some((Token::Placeholder(id), end)))
            }
            _ => Err(Error::EditedPlaceholder(shown())),
        }
    }
}

fn mention(name: &str, known: &Known) -> Option<Atom> {
    let name = Some(one_line(name)).filter(|name| !name.is_empty())?;
    let id = known.people.id(&name).cloned();
    Some(Atom::Mention(Mention { name, id }))
}
