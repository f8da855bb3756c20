//! Confluence's storage format: XHTML with macros.

mod read;
mod read_inline;
mod write;
mod xml;

pub(crate) use read::read;
pub(crate) use write::write;

use crate::tree::{Panel, Style};

/// The first name of each is the one that we write.
static STYLES: [(&str, Style); 12] = [
    ("strong", Style::Strong),
    ("b", Style::Strong),
    ("em", Style::Emphasis),
    ("i", Style::Emphasis),
    ("s", Style::Strike),
    ("del", Style::Strike),
    ("strike", Style::Strike),
    ("u", Style::Underline),
    ("sub", Style::Subscript),
    ("sup", Style::Superscript),
    ("code", Style::Code),
    ("tt", Style::Code),
];

/// Confluence has four panels for Markdown's five.
const PANELS: [(&str, Panel); 5] = [
    ("info", Panel::Note),
    ("tip", Panel::Tip),
    ("note", Panel::Important),
    ("warning", Panel::Warning),
    ("warning", Panel::Caution),
];
