//! The small recognisers that reading and writing share.

use crate::tree::{Panel, Style};

pub(super) static DELIMITERS: [(char, Style); 6] = [
    ('*', Style::Strong),
    ('_', Style::Emphasis),
    ('-', Style::Strike),
    ('+', Style::Underline),
    ('~', Style::Subscript),
    ('^', Style::Superscript),
];

/// What a backslash makes literal.
pub(super) const ESCAPABLE: &str = "*_-+~^?!{}[]|#():;";

/// Jira has one panel macro, and tells the kinds apart by colour.
pub(super) const PANELS: [(&str, Panel); 5] = [
    ("bgColor=#deebff", Panel::Note),
    ("bgColor=#e3fcef", Panel::Tip),
    ("bgColor=#eae6ff", Panel::Important),
    ("bgColor=#fffae6", Panel::Warning),
    ("bgColor=#ffebe6", Panel::Caution),
];

/// Jira has no tasks, so a task is an item that starts with one of these.
pub(super) fn check_box(done: bool) -> &'static str {
    if done { "☑ " } else { "☐ " }
}

pub(super) const BLANK: [char; 3] = [' ', '\t', '\r'];

/// `{name}` or `{name:parameters}`.
pub(super) struct Macro<'a> {
    pub name: &'a str,
    pub parameters: &'a str,
    pub length: usize,
}

impl<'a> Macro<'a> {
    pub(super) fn leading(text: &'a str) -> Option<Self> {
        let rest = text.strip_prefix('{')?;
        let inside = &rest[..rest.find(['{', '}', '\n'])?];
        let (name, parameters) = inside.split_once(':').unwrap_or((inside, ""));
        rest[inside.len()..].starts_with('}').then_some(Self {
            name,
            parameters,
            length: inside.len() + 2,
        })
    }

    /// One that encloses code or blocks.
    pub(super) fn fence(text: &'a str) -> Option<Self> {
        Self::leading(text)
            .filter(|found| matches!(found.name, "code" | "noformat" | "quote" | "panel"))
    }

    pub(super) fn is_code(&self) -> bool {
        matches!(self.name, "code" | "noformat")
    }

    pub(super) fn parameter(&self, name: &str) -> Option<&'a str> {
        self.parameters
            .split('|')
            .find_map(|pair| pair.trim().strip_prefix(name)?.strip_prefix('='))
    }

    /// Where its body ends and where it ends, in the text that it starts. Unclosed, it takes all.
    pub(super) fn extent(&self, text: &str) -> (usize, usize) {
        let closer = format!("{{{}}}", self.name);
        let mut at = self.length;
        while let Some(brace) = text[at..].find('{').map(|found| at + found) {
            let rest = &text[brace..];
            let is_literal = !self.is_code() && text[..brace].ends_with(['\\', '{']);
            at = match Macro::fence(rest) {
                _ if is_literal => brace + 1,
                _ if rest.starts_with(&closer) => return (brace, brace + closer.len()),
                Some(code) if code.is_code() && !self.is_code() => brace + code.extent(rest).1,
                _ => brace + 1,
            };
        }
        (text.len(), text.len())
    }
}

/// How a line starts a block.
pub(super) enum Start<'a> {
    Heading(u8),
    Quote,
    Rule,
    Item { marker: &'a str },
    Row,
}

pub(super) fn block_start(text: &str) -> Option<Start<'_>> {
    let marker = &text[..text.len() - text.trim_start_matches(['*', '#', '-']).len()];
    let after = &text[marker.len()..];
    let ends_line = after.trim_start_matches(BLANK).chars().next().is_none_or(|next| next == '\n');
    match text.as_bytes() {
        [b'h', level @ b'1'..=b'6', b'.', b' ' | b'\t', ..] => Some(Start::Heading(level - b'0')),
        [b'b', b'q', b'.', b' ', ..] => Some(Start::Quote),
        [b'|', ..] => Some(Start::Row),
        _ if matches!(marker, "----" | "-----") && ends_line => Some(Start::Rule),
        _ if !marker.is_empty() && after.starts_with([' ', '\t']) && !marker.starts_with("--") => {
            Some(Start::Item { marker })
        }
        _ => None,
    }
}

/// What is between `open` and `close` at the start of `text`, on one line.
pub(super) fn enclosed(text: &str, open: char, close: char) -> Option<&str> {
    let rest = text.strip_prefix(open)?;
    let is_escaped = |at: usize| rest[..at].ends_with('\\') && !rest[..at].ends_with("\\\\");
    let mut ends =
        rest.match_indices([open, close, '\n']).filter(|&(at, end)| end == "\n" || !is_escaped(at));
    let (at, _) = ends.next()?;
    rest[at..].starts_with(close).then(|| &rest[..at])
}

/// What is between `{{` and `}}` at the start of `text`.
pub(super) fn monospace(text: &str) -> Option<&str> {
    let rest = text.strip_prefix("{{")?;
    let mut chars = rest.char_indices();
    while let Some((at, c)) = chars.next() {
        match c {
            '\\' if rest[at + 1..].starts_with(['{', '}', '\\']) => drop(chars.next()),
            '}' if rest[at..].starts_with("}}") && !rest[at..].starts_with("}}}") => {
                return Some(&rest[..at]).filter(|code| !code.is_empty());
            }
            '\n' => return None,
            '{' if rest[at..].starts_with("{{") => return None,
            _ => {}
        }
    }
    None
}

/// An image's target and attributes, and its whole length, at the start of `text`.
pub(super) fn image(text: &str) -> Option<(&str, &str, usize)> {
    let inside = enclosed(text, '!', '!')?;
    let (target, attributes) = inside.split_once('|').unwrap_or((inside, ""));
    let is_file = target.rsplit_once('.').is_some_and(|(_, extension)| {
        (2..=5).contains(&extension.len()) && extension.chars().all(|c| c.is_ascii_alphanumeric())
    });
    let is_image = (is_file || target.contains("://")) && !target.starts_with(char::is_whitespace);
    is_image.then_some((target, attributes, inside.len() + 2))
}

/// The character that the entity at the start of `text` stands for, and the entity's length.
pub(super) fn entity(text: &str) -> Option<(String, usize)> {
    let name = text.strip_prefix('&')?;
    let rest = name
        .trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '#')
        .strip_prefix(';')?;
    let length = text.len() - rest.len();
    let decoded =
        quick_xml::escape::unescape_with(&text[..length], quick_xml::escape::resolve_html5_entity);
    Some((decoded.ok()?.into_owned(), length))
}
