//! Finds where each block of an edited list came from.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::is_compatible;
use crate::tree::{Atom, Block, Kind};
use crate::words::looks;

/// How many blocks ahead an edited block's original is looked for.
const WINDOW: usize = 16;
/// The share of words that two blocks need in common to pass as one that was edited.
const ALIKE: f64 = 0.4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Same(usize),
    Edited(usize),
    /// Unchanged, but out of order.
    Moved(usize),
    New,
}

pub(super) fn origins(old: &[&Block], new: &[&Block]) -> Vec<Origin> {
    let old_prints: Vec<_> = old.iter().map(|block| fingerprint(block)).collect();
    let new_prints: Vec<_> = new.iter().map(|block| fingerprint(block)).collect();
    let mut origins = vec![Origin::New; new.len()];
    let mut changes = Vec::new();
    for operation in capture_diff_slices(Algorithm::Myers, &old_prints, &new_prints) {
        let (tag, from, to) = operation.as_tag_tuple();
        if tag == DiffTag::Equal {
            from.zip(to).for_each(|(from, to)| origins[to] = Origin::Same(from));
        } else {
            changes.push((from, to));
        }
    }

    let mut removed: HashMap<u64, Vec<usize>> = HashMap::new();
    for from in changes.iter().flat_map(|(from, _)| from.clone()).rev() {
        removed.entry(old_prints[from]).or_default().push(from);
    }
    let mut moved = HashSet::new();
    for to in changes.iter().flat_map(|(_, to)| to.clone()) {
        // A cell belongs to its column, whatever it says.
        let can_move = !matches!(new[to].kind, Kind::Cell { .. });
        if can_move && let Some(from) = removed.get_mut(&new_prints[to]).and_then(Vec::pop) {
            origins[to] = Origin::Moved(from);
            moved.insert(from);
        }
    }

    for (from, to) in changes {
        if from.is_empty() || to.is_empty() {
            continue;
        }
        let from = candidates(old, from, |at| !moved.contains(&at));
        let to = candidates(new, to, |at| origins[at] == Origin::New);
        for (from, to) in pair(&from, &to) {
            origins[to] = Origin::Edited(from);
        }
    }
    origins
}

/// Equal for blocks that read the same in Markdown.
fn fingerprint(block: &Block) -> u64 {
    let mut hasher = DefaultHasher::new();
    match &block.kind {
        Kind::Cell { span, .. } => span.hash(&mut hasher),
        kind => kind.hash(&mut hasher),
    }
    looks(&block.inlines).hash(&mut hasher);
    let mut children: Vec<_> = block.visible_children().collect();
    // Markdown fills a short row up with empty cells.
    while children.pop_if(|child| child.is_empty_cell()).is_some() {}
    for child in children {
        fingerprint(child).hash(&mut hasher);
    }
    hasher.finish()
}

struct Candidate<'a> {
    at: usize,
    kind: &'a Kind,
    words: HashSet<&'a str>,
}

fn candidates<'a>(
    blocks: &[&'a Block],
    range: Range<usize>,
    is_free: impl Fn(usize) -> bool,
) -> Vec<Candidate<'a>> {
    let candidate =
        |at: usize| Candidate { at, kind: &blocks[at].kind, words: vocabulary(blocks[at]) };
    range.filter(|&at| is_free(at)).map(candidate).collect()
}

fn vocabulary(root: &Block) -> HashSet<&str> {
    let mut words = HashSet::new();
    for block in root.blocks() {
        if let Kind::Code(code) = &block.kind {
            words.extend(code.text.split_whitespace());
        }
        for inline in &block.inlines {
            if let Atom::Text(text) = &inline.atom {
                words.extend(text.split_whitespace());
            }
        }
    }
    words
}

fn likeness(old: &Candidate, new: &Candidate) -> f64 {
    if !is_compatible(old.kind, new.kind) {
        return 0.0;
    }
    let shared = old.words.intersection(&new.words).count();
    2.0 * shared as f64 / (old.words.len() + new.words.len()).max(1) as f64
}

/// Pairs blocks that are alike, and then those between them by position.
fn pair(old: &[Candidate], new: &[Candidate]) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    let (mut old_done, mut new_done) = (0, 0);
    for (to, candidate) in new.iter().enumerate() {
        let window = old_done..old.len().min(old_done + WINDOW);
        let scores = window.rev().map(|from| (from, likeness(&old[from], candidate)));
        let Some((from, score)) = scores.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
        let mut rivals = new[to + 1..].iter().take(WINDOW);
        if score < ALIKE || rivals.any(|rival| likeness(&old[from], rival) > score) {
            continue;
        }
        pair_by_position(&old[old_done..from], &new[new_done..to], &mut pairs);
        pairs.push((old[from].at, candidate.at));
        (old_done, new_done) = (from + 1, to + 1);
    }
    pair_by_position(&old[old_done..], &new[new_done..], &mut pairs);
    pairs
}

fn pair_by_position(mut old: &[Candidate], new: &[Candidate], pairs: &mut Vec<(usize, usize)>) {
    for candidate in new {
        let fits = |old: &Candidate| is_compatible(old.kind, candidate.kind);
        if let Some(from) = old.iter().take(WINDOW).position(fits) {
            pairs.push((old[from].at, candidate.at));
            old = &old[from + 1..];
        }
    }
}
