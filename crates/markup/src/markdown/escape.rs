//! Escaping, one kind of character at a time.

use crate::emoji;

/// Every character that can be syntax, in the order in which we try to leave them unescaped.
pub(super) const SPECIAL: &str = "\\)(].:!@&>}|=+-#~_*`<{[";

#[derive(Clone)]
pub(super) enum Escapes {
    /// A backslash before these, wherever they could be syntax.
    Backslashes(String),
    /// Character references for all punctuation: ugly, and right in every context.
    References,
}

impl Escapes {
    pub(super) fn write(&self, out: &mut String, text: &str) {
        let line_start = out.is_empty() || out.ends_with('\n');
        let leading_digits = text.bytes().take_while(u8::is_ascii_digit).count();
        for (at, c) in text.char_indices() {
            let place = Place {
                before: text[..at].chars().next_back(),
                rest: &text[at..],
                after: text[at + c.len_utf8()..].chars().next(),
                starts_line: line_start && at == 0,
                follows_number: line_start && at > 0 && at == leading_digits,
            };
            match self {
                Self::References if c.is_ascii_punctuation() || c.is_control() => {
                    out.push_str(&reference(c))
                }
                Self::Backslashes(escaped) if escaped.contains(c) && place.could_be_syntax(c) => {
                    out.extend(['\\', c])
                }
                _ => out.push(c),
            }
        }
    }
}

pub(super) fn reference(c: char) -> String {
    format!("&#{};", u32::from(c))
}

struct Place<'a> {
    before: Option<char>,
    after: Option<char>,
    rest: &'a str,
    starts_line: bool,
    follows_number: bool,
}

impl Place<'_> {
    fn could_be_syntax(&self, c: char) -> bool {
        let between =
            |test: fn(char) -> bool| self.before.is_some_and(test) && self.after.is_some_and(test);
        match c {
            '\\' => self.after.is_none_or(|next| next.is_ascii_punctuation()),
            '*' | '~' => !between(char::is_whitespace),
            '_' => !between(char::is_whitespace) && !between(char::is_alphanumeric),
            '<' | '&' => self.after != Some(' '),
            '{' | '}' => self.after.is_none_or(|next| next == c),
            '@' | '!' => self.after.is_none(),
            '(' => self.before.is_none(),
            '.' | ')' => self.follows_number,
            ':' => {
                self.starts_line
                    || self.before.is_none()
                    || emoji::by_short_name(self.rest).is_some()
            }
            '#' => {
                self.starts_line
                    || (self.before == Some(' ') && matches!(self.after, None | Some('#')))
            }
            '>' | '-' | '+' | '=' => self.starts_line,
            _ => true,
        }
    }
}

/// A link's target, between the parentheses.
pub(super) fn destination(target: &str) -> String {
    let mut out = String::new();
    for (at, c) in target.char_indices() {
        match c {
            '&' if could_be_reference(&target[at + 1..]) => out.push_str("\\&"),
            '\\' | '<' | '>' | '`' => out.extend(['\\', c]),
            _ if c.is_control() => out.push_str(&reference(c)),
            _ => out.push(c),
        }
    }
    if target.contains([' ', '(', ')']) { format!("<{out}>") } else { out }
}

fn could_be_reference(after_ampersand: &str) -> bool {
    after_ampersand
        .trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '#')
        .starts_with(';')
}

/// Enough backticks to fence `code`.
pub(super) fn backticks(code: &str, at_least: usize) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(at_least.max(longest + 1))
}
