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
    let mut words = join(inlines.iter().flat_map(split).map(Word::of));
    tidy_blanks(words.iter_mut());
    tidy_blanks(words.iter_mut().rev());
    join(words)
}

pub(crate) fn looks(inlines: &[Inline]) -> Vec<Look> {
    words(inlines).into_iter().filter(|word| word.visible).map(|word| word.look).collect()
}

/// Cuts text between words and spaces.
fn split(inline: &Inline) -> Vec<Inline> {
    let Atom::Text(text) = &inline.atom else { return vec![inline.clone()] };
    if inline.is_unbroken() || inline.source.as_deref().is_some_and(|source| source != text) {
        return vec![inline.clone()];
    }
    let mut pieces = Vec::new();
    let mut rest = text.as_str();
    while !rest.is_empty() {
        let blank = rest.starts_with(is_space);
        let (piece, after) =
            rest.split_at(rest.find(|c| is_space(c) != blank).unwrap_or(rest.len()));
        let source = inline.source.as_ref().map(|_| piece.into());
        pieces.push(Inline { source, ..Inline::new(Atom::Text(piece.to_owned()), &inline.marks) });
        rest = after;
    }
    pieces
}

impl Word {
    fn of(piece: Inline) -> Self {
        let mut styles: Vec<_> = piece.marks.iter().map(|mark| mark.style.clone()).collect();
        styles.retain(|style| *style != Style::Plain);
        styles.sort();
        styles.dedup();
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
