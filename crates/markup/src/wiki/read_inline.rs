use std::mem;

use super::syntax::{self, BLANK, DELIMITERS, ESCAPABLE, Macro};
use crate::emoji;
use crate::links::{Target, leading_address};
use crate::people::UserId;
use crate::placeholders::Placeholders;
use crate::tree::{Atom, Inline, Mark, Source, Style};

/// Macros that can stand in a line. Any other text in braces is text.
const MACROS: [&str; 12] = [
    "anchor", "color", "toc", "status", "jira", "expand", "section", "column", "info", "tip",
    "note", "warning",
];

pub(super) fn read(text: &str, placeholders: &mut Placeholders) -> Vec<Inline> {
    let mut reader = Reader {
        text,
        at: 0,
        plain_from: 0,
        placeholders,
        inlines: Vec::new(),
        openers: Vec::new(),
    };
    while let Some(c) = text[reader.at..].chars().next() {
        if reader.syntax(c).is_none() {
            reader.at += c.len_utf8();
        }
    }
    reader.flush();
    reader.inlines
}

struct Reader<'a> {
    text: &'a str,
    at: usize,
    /// Where the ordinary text starts that is not yet among `inlines`.
    plain_from: usize,
    placeholders: &'a mut Placeholders,
    inlines: Vec<Inline>,
    /// Delimiters that wait for their closer, one of each style at most. Until then they are text.
    openers: Vec<Opener<'a>>,
}

struct Opener<'a> {
    /// Unset for a colour.
    style: Option<&'static Style>,
    source: &'a str,
    index: usize,
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn follows_word(&self) -> bool {
        self.text[..self.at].ends_with(char::is_alphanumeric)
    }

    fn flush(&mut self) {
        let plain = &self.text[mem::replace(&mut self.plain_from, self.at)..self.at];
        self.inlines.extend((!plain.is_empty()).then(|| Inline::verbatim(plain, &[])));
    }

    /// Moves past syntax, and returns it.
    fn take(&mut self, length: usize) -> &'a str {
        self.flush();
        let source = &self.rest()[..length];
        self.at += length;
        self.plain_from = self.at;
        source
    }

    fn atom(&mut self, atom: Atom, length: usize) -> Option<()> {
        let source = self.take(length);
        self.inlines.push(Inline::kept(atom, &[], source));
        Some(())
    }

    /// Reads the syntax that starts with `c`, if any does.
    fn syntax(&mut self, c: char) -> Option<()> {
        let rest = self.rest();
        match c {
            '\n' => {
                self.openers.retain(|opener| opener.style.is_none());
                self.atom(Atom::Break, 1)
            }
            '\\' => self.backslash(),
            '&' => {
                syntax::entity(rest).and_then(|(text, length)| self.atom(Atom::Text(text), length))
            }
            '{' => self.monospace().or_else(|| self.braces()),
            '[' => self.link(),
            '!' => {
                let (target, attributes, length) = syntax::image(rest)?;
                let alt = attributes.split(',').find_map(|pair| pair.trim().strip_prefix("alt="));
                self.atom(Atom::image(alt.unwrap_or_default().trim_matches('"'), target), length)
            }
            'h' => leading_address(rest).map(|address| self.at += address.len()),
            '(' | ':' | ';' if !self.follows_word() => {
                let stands_alone = |after: &str| !after.starts_with(char::is_alphanumeric);
                let emoji =
                    emoji::find(|emoji| rest.strip_prefix(emoji.wiki).is_some_and(stands_alone))?;
                self.atom(Atom::Emoji(emoji), emoji.wiki.len())
            }
            _ => self.delimiter(c),
        }
    }

    fn backslash(&mut self) -> Option<()> {
        let rest = self.rest();
        let Some(after) = rest.strip_prefix("\\\\") else {
            let escaped = rest[1..].chars().next().filter(|&c| ESCAPABLE.contains(c))?;
            return self.atom(Atom::Text(escaped.to_string()), 2);
        };
        // `\\host\share` is a path.
        if after.chars().find(|&c| c == '\\' || c.is_whitespace()) == Some('\\') {
            self.at += 2;
            return Some(());
        }
        let next_line = after.trim_start_matches(BLANK).strip_prefix('\n');
        self.atom(Atom::Break, rest.len() - next_line.unwrap_or(after).len())
    }

    fn monospace(&mut self) -> Option<()> {
        let inside = syntax::monospace(self.rest())?;
        // Jira's editor guards the ends with `{}`.
        let code = inside.strip_prefix("{}").unwrap_or(inside);
        let start = "{{".len() + inside.len() - code.len();
        let code = if start > "{{".len() { code.strip_suffix("{}").unwrap_or(code) } else { code };
        if code.is_empty() {
            return None;
        }
        let source = self.take(inside.len() + "{{}}".len());
        let marks = [Mark::kept(
            Style::Code,
            Source::around(&source[..start], &source[start + code.len()..]),
        )];
        self.inlines.push(Inline::kept(Atom::Text(unescape(code)), &marks, code));
        Some(())
    }

    fn braces(&mut self) -> Option<()> {
        let found = Macro::leading(self.rest())?;
        if let Some((_, style)) =
            DELIMITERS.iter().find(|(c, _)| found.length == 3 && found.name.starts_with(*c))
        {
            return self.close(Some(style), 3).or_else(|| self.open(Some(style), 3));
        }
        match (found.name, found.parameters) {
            ("color", "") if self.close(None, found.length).is_some() => Some(()),
            (name, parameters)
                if MACROS.contains(&name) && !self.text[..self.at].ends_with('$') =>
            {
                let source = self.take(found.length);
                if name == "color" && !parameters.is_empty() {
                    self.openers.retain(|opener| opener.style.is_some());
                    self.openers.push(Opener { style: None, source, index: self.inlines.len() });
                }
                self.inlines.push(self.placeholders.inline(name, parameters, source, &[]));
                Some(())
            }
            _ => None,
        }
    }

    fn delimiter(&mut self, c: char) -> Option<()> {
        let (_, style) = DELIMITERS.iter().find(|(delimiter, _)| *delimiter == c)?;
        let (before, after) =
            (self.text[..self.at].chars().next_back(), self.rest()[1..].chars().next());
        let hugs = |inner: Option<char>, outer: Option<char>| {
            inner.is_some_and(|inner| !inner.is_whitespace() && inner != c)
                && outer.is_none_or(|outer| !outer.is_alphanumeric() && outer != c)
        };
        let closed = if hugs(before, after) { self.close(Some(style), 1) } else { None };
        closed.or_else(|| hugs(after, before).then(|| self.open(Some(style), 1))?)
    }

    fn open(&mut self, style: Option<&'static Style>, length: usize) -> Option<()> {
        if self.openers.iter().any(|opener| opener.style == style) {
            return None;
        }
        let source = self.take(length);
        self.openers.push(Opener { style, source, index: self.inlines.len() });
        self.inlines.push(Inline::verbatim(source, &[]));
        Some(())
    }

    fn close(&mut self, style: Option<&Style>, length: usize) -> Option<()> {
        let position = self.openers.iter().position(|opener| opener.style == style)?;
        self.flush();
        if self.openers[position].index + 1 == self.inlines.len() {
            return None;
        }
        let opener = self.openers.drain(position..).next()?;
        let source = Source::around(opener.source, self.take(length));
        let mark = match style {
            Some(style) => Mark::kept(style.clone(), source),
            None => self.placeholders.mark("color", "", source),
        };
        self.inlines.remove(opener.index);
        for inline in &mut self.inlines[opener.index..] {
            inline.marks.insert(0, mark.clone());
        }
        Some(())
    }

    /// Brackets that hold no link, such as `[WARN]`, are text.
    fn link(&mut self) -> Option<()> {
        let inside = syntax::enclosed(self.rest(), '[', ']')?;
        let length = inside.len() + 2;
        if let Some(user) = inside.strip_prefix('~') {
            let id = match user.strip_prefix("accountid:") {
                Some(account) => UserId::Account(account.to_owned()),
                None => UserId::Username(user.to_owned()),
            };
            return (!id.as_str().trim().is_empty())
                .then(|| self.atom(Atom::mention(id, ""), length))?;
        }

        let image_end = syntax::image(inside).map_or(0, |(.., length)| length);
        let mut bars = inside.match_indices('|').map(|(at, _)| at);
        let bar = bars.find(|&at| at >= image_end && !inside[..at].ends_with('\\'));
        let (label, spelled) = bar.map_or(("", inside), |at| (&inside[..at], &inside[at + 1..]));
        let spelled = spelled.split('|').next().unwrap_or_default().trim();
        let is_address = spelled.contains("://") || spelled.starts_with("mailto:");
        let (name, target) = match spelled.strip_prefix('^') {
            Some(name) if name.contains('.') => (name, Target::Attachment(name)),
            _ if is_address && (bar.is_some() || !spelled.contains(' ')) => {
                (spelled, Target::Address(spelled))
            }
            _ if !label.is_empty() && spelled.contains(['/', '#']) => {
                (spelled, Target::Address(spelled))
            }
            _ => return None,
        };
        let (target, source) = (target.to_string(), self.take(length));
        if label.is_empty() {
            self.inlines.push(Inline::whole_link(name, &target, &[], source));
            return Some(());
        }
        let mark =
            Mark::kept(Style::Link(target.into()), Source::around("[", &source[1 + label.len()..]));
        for mut inline in read(label, self.placeholders) {
            inline.marks.insert(0, mark.clone());
            self.inlines.push(inline);
        }
        Some(())
    }
}

/// The text of `{{monospace}}`, in which we take nothing for formatting.
fn unescape(mut rest: &str) -> String {
    let mut text = String::new();
    while let Some(c) = rest.chars().next() {
        let length = if let Some((decoded, length)) = syntax::entity(rest) {
            text.push_str(&decoded);
            length
        } else if c == '\\' && rest[1..].starts_with(|next| ESCAPABLE.contains(next)) {
            text.push_str(&rest[1..2]);
            2
        } else {
            text.push(c);
            c.len_utf8()
        };
        rest = &rest[length..];
    }
    text
}
