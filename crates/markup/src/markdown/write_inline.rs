//! Writes a paragraph's content. Each spelling is read back, and the plainest that reads the same
//! is taken, so there are no escapes "to be safe".

use std::cmp::Reverse;

use super::escape::{self, Escapes, SPECIAL};
use super::read::read_blocks;
use super::{Known, TAGS, cell};
use crate::links::leading_address;
use crate::placeholders::{Placeholder, Shape};
use crate::tree::{Atom, Block, Inline, Kind, Mark, Step, Style, nest};
use crate::words::{Look, looks};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Context {
    Paragraph,
    Heading,
    Cell,
}

pub(super) fn write(inlines: &[Inline], context: Context, known: &Known) -> String {
    let looks = looks(inlines);
    let line = Line { runs: runs(&looks), looks, context, known };
    let spelling =
        |escapes: &str, tags| Spelling { escapes: Escapes::Backslashes(escapes.to_owned()), tags };

    let plain = line.spell(&spelling("", false));
    if is_ordinary(&plain) || line.reads_back(&plain) {
        return plain;
    }
    for tags in [false, true] {
        let mut needed: String = SPECIAL.chars().filter(|&c| plain.contains(c)).collect();
        let mut best = line.spell(&spelling(&needed, tags));
        if !line.reads_back(&best) {
            continue;
        }
        for c in needed.clone().chars() {
            let fewer = needed.replace(c, "");
            let candidate = line.spell(&spelling(&fewer, tags));
            if candidate == best || line.reads_back(&candidate) {
                (needed, best) = (fewer, candidate);
            }
        }
        return best;
    }
    line.spell(&Spelling { escapes: Escapes::References, tags: true })
}

/// A placeholder on a line of its own, or at the start of a cell.
pub(super) fn write_placeholder(placeholder: &Placeholder, known: &Known) -> String {
    let spell = |escapes: &Escapes| {
        let mut out = String::new();
        push_placeholder(&mut out, placeholder, escapes);
        out
    };
    let reads_back = |text: &String| {
        let closed = match placeholder.shape {
            Shape::Container => [text, "\n\n{{/", &placeholder.name, "}}"].concat(),
            _ => text.clone(),
        };
        read_blocks(&closed, known, 0).is_ok()
    };
    let escapes = [String::new(), SPECIAL.to_owned()].map(Escapes::Backslashes);
    escapes.iter().map(spell).find(reads_back).unwrap_or_else(|| spell(&Escapes::References))
}

fn push_placeholder(out: &mut String, placeholder: &Placeholder, escapes: &Escapes) {
    push_braced(out, &placeholder.key, &placeholder.label, escapes);
}

fn push_braced(out: &mut String, head: &str, text: &str, escapes: &Escapes) {
    out.extend(["{{", head]);
    if !text.is_empty() {
        out.push_str(": ");
        escapes.write(out, text);
    }
    out.push_str("}}");
}

/// Joins neighbouring text, and nests the styles so that the one that lasts longest is outermost.
fn runs(looks: &[Look]) -> Vec<Inline> {
    let groups: Vec<_> = looks.chunk_by(|a, b| a.styles == b.styles).collect();
    let mut runs: Vec<Inline> = Vec::new();
    let mut marks: Vec<Mark> = Vec::new();
    let mut ends: Vec<(&Style, usize)> = Vec::new();
    for (at, group) in groups.iter().enumerate() {
        let styles = &group[0].styles;
        ends.retain(|&(_, end)| end > at);
        for style in styles {
            if ends.iter().all(|(open, _)| *open != style) {
                let length =
                    groups[at..].iter().take_while(|group| group[0].styles.contains(style)).count();
                ends.push((style, at + length));
            }
        }
        ends.sort_by_key(|&(style, end)| (*style == Style::Code, Reverse(end)));

        let goes_on = |mark: &&Mark| mark.style != Style::Code && styles.contains(&mark.style);
        marks.truncate(marks.iter().take_while(goes_on).count());
        for (style, _) in &ends {
            if marks.iter().all(|mark| mark.style != **style) {
                marks.push(Mark::new((*style).clone()));
            }
        }
        for look in *group {
            match (runs.last_mut(), &look.atom) {
                (Some(Inline { atom: Atom::Text(text), marks: held, .. }), Atom::Text(more))
                    if *held == marks =>
                {
                    text.push_str(more);
                }
                _ => runs.push(Inline::new(look.atom.clone(), &marks)),
            }
        }
    }
    runs
}

struct Spelling {
    escapes: Escapes,
    /// HTML tags for all formatting, where Markdown's own would not be recognised.
    tags: bool,
}

struct Line<'a> {
    looks: Vec<Look>,
    runs: Vec<Inline>,
    context: Context,
    known: &'a Known,
}

impl Line<'_> {
    fn reads_back(&self, text: &str) -> bool {
        let (markdown, kind) = match self.context {
            // As an item's text, `[x] ` would be a check box. As a quote's, `[!TIP]` a panel.
            Context::Paragraph
                if ["[ ]", "[x]", "[X]", "[!"].iter().any(|start| text.starts_with(start)) =>
            {
                return false;
            }
            Context::Paragraph => (text.to_owned(), Kind::Paragraph),
            Context::Heading => (format!("# {text}"), Kind::Heading(1)),
            Context::Cell => {
                (format!("||\n|-|\n| {} |", cell::escape_pipes(text)), Kind::Paragraph)
            }
        };
        // The rule shows that the text has not opened something that swallows what follows.
        let blocks = read_blocks(&(markdown + "\n***"), self.known, 0).unwrap_or_default();
        let Some((Block { kind: Kind::Rule, .. }, mut blocks)) = blocks.split_last() else {
            return false;
        };
        while let [Block { kind: Kind::Table | Kind::Row | Kind::Cell { .. }, children, .. }] =
            blocks
            && self.context == Context::Cell
        {
            blocks = children;
        }
        matches!(blocks, [block] if block.kind == kind && looks(&block.inlines) == self.looks)
    }

    fn spell(&self, spelling: &Spelling) -> String {
        let mut out = String::new();
        let steps = nest(&self.runs);
        let mut rest = steps.as_slice();
        while let Some(step) = rest.split_off_first() {
            match (step, rest) {
                (Step::Open(mark), [Step::Content(inline), Step::Close(_), after @ ..])
                    if !spelling.tags
                        && let Some(text) = short_form(&mark.style, &inline.atom) =>
                {
                    out.push_str(&text);
                    rest = after;
                }
                (Step::Open(mark), _) => self.open(&mut out, &mark.style, spelling),
                (Step::Close(mark), _) => self.close(&mut out, &mark.style, spelling),
                (Step::Content(inline), _) => self.atom(&mut out, &inline.atom, spelling),
            }
        }
        out
    }

    fn open(&self, out: &mut String, style: &Style, spelling: &Spelling) {
        match (style, delimiter(style, spelling)) {
            (Style::Link(_), _) => out.push('['),
            (Style::Placeholder(id), _) => {
                push_placeholder(out, self.known.placeholders.get(*id), &spelling.escapes)
            }
            (_, Some(delimiter)) => out.push_str(delimiter),
            (_, None) => out.extend(["<", tag(style), ">"]),
        }
    }

    fn close(&self, out: &mut String, style: &Style, spelling: &Spelling) {
        match (style, delimiter(style, spelling)) {
            (Style::Link(target), _) => out.extend(["](", &escape::destination(target), ")"]),
            (Style::Placeholder(id), _) => {
                out.extend(["{{/", &self.known.placeholders.get(*id).name, "}}"])
            }
            (_, Some(delimiter)) => out.push_str(delimiter),
            (_, None) => out.extend(["</", tag(style), ">"]),
        }
    }

    fn atom(&self, out: &mut String, atom: &Atom, spelling: &Spelling) {
        let escapes = &spelling.escapes;
        match atom {
            Atom::Text(text) => escapes.write(out, text),
            Atom::Break
                if self.context != Context::Paragraph || spelling.tags || out.ends_with('\n') =>
            {
                out.push_str("<br/>");
            }
            Atom::Break => out.push('\n'),
            Atom::Image { alt, target } => {
                out.push_str("![");
                escapes.write(out, alt);
                out.extend(["](", &escape::destination(target), ")"]);
            }
            Atom::Mention(mention) if out.ends_with(|c: char| c.is_ascii_alphanumeric()) => {
                push_braced(out, "mention", &mention.name, escapes);
            }
            Atom::Mention(mention) => {
                out.push_str("@[");
                escapes.write(out, &mention.name);
                out.push(']');
            }
            Atom::Emoji(emoji) if spelling.tags => out.extend(["{{emoji: ", emoji.name, "}}"]),
            Atom::Emoji(emoji) => out.extend([":", emoji.name, ":"]),
            Atom::Status { color, text } => {
                push_braced(out, &format!("status {color}"), text, escapes)
            }
            Atom::Date(date) => out.extend(["{{date: ", &date.to_string(), "}}"]),
            Atom::Placeholder(id) => {
                push_placeholder(out, self.known.placeholders.get(*id), escapes)
            }
            Atom::Hidden => {}
        }
    }
}

/// A code span, or a link that shows its own address.
fn short_form(style: &Style, atom: &Atom) -> Option<String> {
    let Atom::Text(text) = atom else { return None };
    match style {
        Style::Code => {
            let fence = escape::backticks(text, 1);
            let loses_spaces =
                text.starts_with(' ') && text.ends_with(' ') && !text.trim_matches(' ').is_empty();
            let pad =
                if loses_spaces || text.starts_with('`') || text.ends_with('`') { " " } else { "" };
            Some([&fence, pad, text, pad, &fence].concat())
        }
        Style::Link(target) if **target == *text && leading_address(text) == Some(text) => {
            Some(format!("<{text}>"))
        }
        _ => None,
    }
}

fn delimiter(style: &Style, spelling: &Spelling) -> Option<&'static str> {
    match style {
        _ if spelling.tags => None,
        Style::Strong => Some("**"),
        Style::Emphasis => Some("*"),
        Style::Strike => Some("~~"),
        _ => None,
    }
}

fn tag(style: &Style) -> &'static str {
    TAGS.iter().find(|(_, known)| known == style).map_or("", |(tag, _)| tag)
}

/// Plain prose, which needs no reading back.
fn is_ordinary(text: &str) -> bool {
    let is_ordinary = |c: char| c.is_alphanumeric() || " ,.;'\"?/%()-".contains(c);
    text.starts_with(char::is_alphabetic) && text.chars().all(is_ordinary)
}
