//! What links and images point at.

use std::{fmt, mem};

use crate::error::Error;
use crate::tree::{Atom, Block, Inline, Mark, Style};

/// A link's target, as Markdown spells it.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Target<'a> {
    /// `page:Title`, or `space:KEY/Title` in another space.
    Page {
        space: Option<&'a str>,
        title: &'a str,
    },
    /// `attachment:name.pdf`.
    Attachment(&'a str),
    Address(&'a str),
}

impl<'a> Target<'a> {
    pub(crate) fn of_link(target: &'a str) -> Self {
        match target.split_once(':') {
            Some(("page", title)) => Self::Page { space: None, title },
            Some(("attachment", name)) => Self::Attachment(name),
            Some(("space", path)) if let Some((space, title)) = path.split_once('/') => {
                Self::Page { space: Some(space), title }
            }
            _ => Self::Address(target),
        }
    }

    /// An image that is given by a bare file name is an attachment.
    pub(crate) fn of_image(target: &'a str) -> Self {
        match Self::of_link(target) {
            Self::Address(name) if !name.contains('/') => Self::Attachment(name),
            Self::Page { .. } => Self::Address(target),
            other => other,
        }
    }

    pub(crate) fn needs_address(self) -> Error {
        Error::Unsupported(format!("{self} cannot be reached by name here; give its web address"))
    }
}

impl fmt::Display for Target<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Page { space: None, title } => write!(f, "page:{title}"),
            Self::Page { space: Some(space), title } => write!(f, "space:{space}/{title}"),
            Self::Attachment(name) => write!(f, "attachment:{name}"),
            Self::Address(address) => f.write_str(address),
        }
    }
}

/// The web address that starts `text`, without the punctuation of the sentence around it.
pub(crate) fn leading_address(text: &str) -> Option<&str> {
    let rest = text.strip_prefix("https://").or_else(|| text.strip_prefix("http://"))?;
    let mut parentheses = 0_i32;
    let length = rest.find(|c: char| {
        parentheses += i32::from(c == '(') - i32::from(c == ')');
        parentheses < 0 || c.is_whitespace() || "<>\"`|[]{}\\".contains(c)
    });
    let path =
        rest[..length.unwrap_or(rest.len())].trim_end_matches(|c| ".,:;!?'*_-+^~".contains(c));
    (!path.is_empty()).then(|| &text[..text.len() - rest.len() + path.len()])
}

/// Makes links of the web addresses in new text, for formats that do not do so themselves.
pub(crate) fn link_addresses(root: &mut Block) {
    for line in root.lines_mut() {
        for inline in mem::take(line) {
            match &inline.atom {
                Atom::Text(text) if inline.source.is_none() && !inline.is_unbroken() => {
                    push_linked(line, text, &inline.marks);
                }
                _ => line.push(inline),
            }
        }
    }
}

fn push_linked(line: &mut Vec<Inline>, text: &str, marks: &[Mark]) {
    let piece = |text: &str| Inline::new(Atom::Text(text.to_owned()), marks);
    let mut done = 0;
    for (at, _) in text.match_indices("http") {
        if at >= done
            && let Some(address) = leading_address(&text[at..])
        {
            line.extend((done < at).then(|| piece(&text[done..at])));
            let mut link = piece(address);
            link.marks.push(Mark::new(Style::Link(address.into())));
            line.push(link);
            done = at + address.len();
        }
    }
    line.extend((done < text.len()).then(|| piece(&text[done..])));
}
