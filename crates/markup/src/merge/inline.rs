//! Merges a paragraph word by word.

use std::collections::HashMap;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::Unseen;
use crate::tree::{Atom, Inline, Mark, Style};
use crate::words::{Word, words};

pub(super) fn merge(old: &[Inline], new: &[Inline]) -> Vec<Inline> {
    let (old, mut new) = (words(old), words(new));
    new.retain(|word| word.visible);
    let (old, mut unseen) = Unseen::split(&old, |word| word.visible);
    let old_looks: Vec<_> = old.iter().map(|word| &word.look).collect();
    let new_looks: Vec<_> = new.iter().map(|word| &word.look).collect();

    let mut merged = Vec::new();
    let mut next_old = 0;
    for operation in capture_diff_slices(Algorithm::Myers, &old_looks, &new_looks) {
        let (tag, from, to) = operation.as_tag_tuple();
        let from = next_old..next_old + from.len();
        next_old = from.end;
        if tag == DiffTag::Equal {
            for at in from {
                merged.extend(pieces(unseen.before(at).chain([old[at]])).cloned());
            }
            continue;
        }
        merged.extend(pieces(unseen.before(from.start)).cloned());
        let replaced = &old[from.clone()];
        let before = old[..from.start].last().and_then(|word| word.pieces.last());
        let after = old.get(from.end).and_then(|word| word.pieces.first());
        let nearby = Nearby::of(pieces(replaced.iter().copied()).chain(before).chain(after));
        merged.extend(pieces(&new[to]).map(|piece| nearby.adopt(piece)));
        let hidden = pieces(replaced.iter().copied()).filter(|piece| piece.atom == Atom::Hidden);
        merged.extend(hidden.cloned());
    }
    merged.extend(pieces(unseen.rest()).cloned());
    merged
}

fn pieces<'a>(words: impl IntoIterator<Item = &'a Word>) -> impl Iterator<Item = &'a Inline> {
    words.into_iter().flat_map(|word| &word.pieces)
}

/// The original marks at the place of an edit. New words join them instead of opening their own.
struct Nearby<'a> {
    /// The marks of the closest piece.
    closest: &'a [Mark],
    by_style: HashMap<&'a Style, &'a Mark>,
}

impl<'a> Nearby<'a> {
    fn of(closest_first: impl Iterator<Item = &'a Inline>) -> Self {
        let mut pieces = closest_first.peekable();
        let closest = pieces.peek().map_or(&[][..], |&piece| &piece.marks);
        let mut by_style = HashMap::new();
        for mark in pieces.flat_map(|piece| &piece.marks).filter(|mark| can_hold_more(mark)) {
            by_style.entry(&mark.style).or_insert(mark);
        }
        Self { closest, by_style }
    }

    fn adopt(&self, piece: &Inline) -> Inline {
        let fits = |mark: &&Mark| {
            can_hold_more(mark) && (mark.style == Style::Plain || piece.has(&mark.style))
        };
        let mut marks: Vec<Mark> = self.closest.iter().filter(fits).cloned().collect();
        let mut fresh = Vec::new();
        for mark in &piece.marks {
            match self.by_style.get(&mark.style) {
                _ if marks.iter().any(|held| held.style == mark.style) => {}
                Some(&original) => marks.push(original.clone()),
                None => fresh.push(mark.clone()),
            }
        }
        marks.append(&mut fresh);
        Inline { marks, ..piece.clone() }
    }
}

fn can_hold_more(mark: &Mark) -> bool {
    mark.source.as_ref().is_some_and(|source| !source.is_implied())
}
