//! Inline content as Markdown shows it: the one form in which texts are compared.

use crate::tree::{Atom, Inline, Style};

/// A word, a run of spaces, a whole code span or link text, or one other atom.
#[derive(Debug, Clone)]
pub(crate) struct Word {
    pub look: Look,
    /// Unset for white space at either end of a line.
    pub visible: bool,
    /// The content that it stands for.
    pub pieces: Vec<Inline>,
    blank: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Look {
    pub atom: Atom,
    /// Sorted, since the order of nesting does not show.
    pub styles: Vec<Style>,
}

pub(crate) fn is_space(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\n' | '\r' | '\u{a0}')
}

pub(crate) fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(crate) fn words(inlines: &[Inline]) -> Vec<Word> {
    units(inlines, cut_at_every_space)
}

/// Like the visible words, but with text of one style in one piece, which is much cheaper.
pub(crate) fn looks(inlines: &[Inline]) -> Vec<Look> {
    let mut looks: Vec<Look> = Vec::new();
    for Word { look, .. } in phrases(inlines) {
        match (looks.last_mut(), &look.atom) {
            (Some(Look { atom: Atom::Text(text), styles }), Atom::Text(more))
                if *styles == look.styles =>
            {
                text.push_str(more);
            }
            _ => looks.push(look),
        }
    }
    looks
}

/// Without the white space at the ends of its lines.
pub(crate) fn trimmed(inlines: &[Inline]) -> Vec<Inline> {
    phrases(inlines).flat_map(|phrase| phrase.pieces).collect()
}

fn phrases(inlines: &[Inline]) -> impl Iterator<Item = Word> {
    units(inlines, cut_off_outer_spaces).into_iter().filter(|phrase| phrase.visible)
}

fn units(inlines: &[Inline], cut: fn(&str) -> Vec<&str>) -> Vec<Word> {
    let mut words = join(inlines.iter().flat_map(|inline| split(inline, cut)).map(Word::of));
    tidy_blanks(words.iter_mut());
    tidy_blanks(words.iter_mut().rev());
    join(words)
}

fn split(inline: &Inline, cut: fn(&str) -> Vec<&str>) -> Vec<Inline> {
    let Atom::Text(text) = &inline.atom else { return vec![inline.clone()] };
    if inline.is_unbroken() || inline.source.as_deref().is_some_and(|source| source != text) {
        return vec![inline.clone()];
    }
    let piece = |part: &str| {
        let source = inline.source.as_ref().map(|_| part.into());
        Inline { source, ..Inline::new(Atom::Text(part.to_owned()), &inline.marks) }
    };
    cut(text).into_iter().filter(|part| !part.is_empty()).map(piece).collect()
}

fn cut_at_every_space(mut rest: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    while !rest.is_empty() {
        let blank = rest.starts_with(is_space);
        let (part, after) =
            rest.split_at(rest.find(|c| is_space(c) != blank).unwrap_or(rest.len()));
        parts.push(part);
        rest = after;
    }
    parts
}

fn cut_off_outer_spaces(text: &str) -> Vec<&str> {
    let (before, rest) = text.split_at(text.len() - text.trim_start_matches(is_space).len());
    let (middle, after) = rest.split_at(rest.trim_end_matches(is_space).len());
    vec![before, middle, after]
}

impl Word {
    fn of(piece: Inline) -> Self {
        let mut styles: Vec<_> = piece.marks.iter().map(|mark| mark.style.clone()).collect();
        styles.retain(|style| *style != Style::Plain);
        styles.sort();
        // A link inside a link shows as one.
        styles.dedup_by(|a, b| a == b || matches!((a, b), (Style::Link(_), Style::Link(_))));
        let atom = match &piece.atom {
            Atom::Text(text) if piece.has(&Style::Code) => {
                Atom::Text(text.replace(['\n', '\r'], " "))
            }
            // A model cannot tell a no-break space from a space, and so could not quote one.
            Atom::Text(text) => Atom::Text(text.replace(['\n', '\r', '\u{a0}'], " ")),
            other => {
                styles.retain(|style| *style != Style::Code);
                other.clone()
            }
        };
        let visible = atom != Atom::Hidden;
        Self { look: Look { atom, styles }, visible, blank: piece.is_blank(), pieces: vec![piece] }
    }

    /// Takes in `next` if it goes on with this word.
    fn absorb(&mut self, next: &mut Self) -> bool {
        let alike = (self.blank, self.visible) == (next.blank, next.visible)
            && self.look.styles == next.look.styles;
        match (&mut self.look.atom, &next.look.atom) {
            (_, Atom::Hidden) => {}
            (Atom::Text(text), Atom::Text(more)) if alike => text.push_str(more),
            _ => return false,
        }
        self.pieces.append(&mut next.pieces);
        true
    }
}

fn join(parts: impl IntoIterator<Item = Word>) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::new();
    for mut part in parts {
        if !words.last_mut().is_some_and(|last| last.absorb(&mut part)) {
            words.push(part);
        }
    }
    words
}

/// Markdown cannot start a paragraph or emphasis with a blank, nor a line with a space.
fn tidy_blanks<'a>(words: impl Iterator<Item = &'a mut Word>) {
    let mut at_start = true;
    let mut at_line_start = true;
    let mut previous: &[Style] = &[];
    for word in words.filter(|word| word.visible) {
        if word.blank {
            let is_break = word.look.atom == Atom::Break;
            if at_start || (at_line_start && !is_break) {
                word.visible = false;
                continue;
            }
            at_line_start = is_break;
            word.look.styles.retain(|style| {
                let hugs_text = matches!(style, Style::Strong | Style::Emphasis | Style::Strike);
                !hugs_text || previous.contains(style)
            });
        } else {
            (at_start, at_line_start) = (false, false);
        }
        previous = &word.look.styles;
    }
}
