//! Makes the tree that reads like the edited one and keeps as much of the original as it can.

mod inline;
mod pairing;

use std::mem::discriminant;

use crate::tree::{Block, Kind, State};
use pairing::Origin;

pub(crate) fn merge(old: &Block, new: &Block) -> Block {
    let kind = match (&old.kind, &new.kind) {
        // Markdown does not show which cells are headers, beyond the first row.
        (&Kind::Cell { header, .. }, &Kind::Cell { span, .. }) => Kind::Cell { header, span },
        _ => new.kind.clone(),
    };
    let keeps_source = match (&old.kind, &kind) {
        (Kind::Code(old), Kind::Code(new)) => {
            (&old.language, &old.title) == (&new.language, &new.title)
        }
        (Kind::Item { .. }, Kind::Item { .. }) => true,
        (old, new) => old == new,
    };
    let (source, state) =
        if keeps_source { (&old.source, State::Edited) } else { (&new.source, State::New) };
    Block {
        kind,
        children: merge_children(old, new),
        inlines: inline::merge(&old.inlines, &new.inlines),
        gap: old.gap.clone(),
        source: source.clone(),
        state,
    }
}

/// Whether `new` could be an edit of `old`.
fn is_compatible(old: &Kind, new: &Kind) -> bool {
    match (old, new) {
        (Kind::Paragraph | Kind::Heading(_), Kind::Paragraph | Kind::Heading(_)) => true,
        (Kind::Quote | Kind::Panel(_), Kind::Quote | Kind::Panel(_)) => true,
        (Kind::List(old), Kind::List(new)) => discriminant(old) == discriminant(new),
        (Kind::Placeholder(old), Kind::Placeholder(new)) => old == new,
        _ => discriminant(old) == discriminant(new),
    }
}

fn merge_children(old_parent: &Block, new_parent: &Block) -> Vec<Block> {
    let new: Vec<_> = new_parent.visible_children().collect();
    let (old, mut unseen) = Unseen::split(&old_parent.children, Block::is_visible);
    if old.is_empty() && !new.is_empty() {
        // The blank paragraph that held an empty cell open gives way to content.
        unseen.items.retain(|(_, block)| block.kind != Kind::Paragraph);
    }

    let mut merged = Vec::new();
    let mut next_old = 0;
    for (&block, origin) in new.iter().zip(pairing::origins(&old, &new)) {
        if let Origin::Same(at) | Origin::Edited(at) = origin {
            next_old = at;
        }
        merged.extend(unseen.before(next_old).cloned());
        merged.push(match origin {
            Origin::Same(at) => old[at].clone(),
            Origin::Edited(at) => merge(old[at], block),
            Origin::Moved(at) => Block { gap: String::new(), ..old[at].clone() },
            Origin::New => block.clone(),
        });
        if let Origin::Same(_) | Origin::Edited(_) = origin {
            next_old += 1;
        }
    }
    merged.extend(unseen.rest().cloned());

    if let (Some(first), Some(old_first)) = (merged.first_mut(), old_parent.children.first()) {
        first.gap.clone_from(&old_first.gap);
    }
    merged
}

/// What Markdown did not show. Nobody asked to change it, so all of it is kept, in order.
struct Unseen<'a, T> {
    /// Last first, each with the number of visible items before it.
    items: Vec<(usize, &'a T)>,
    visible: usize,
}

impl<'a, T> Unseen<'a, T> {
    fn split(all: &'a [T], is_visible: impl Fn(&T) -> bool) -> (Vec<&'a T>, Self) {
        let (mut visible, mut items) = (Vec::new(), Vec::new());
        for item in all {
            if is_visible(item) {
                visible.push(item);
            } else {
                items.push((visible.len(), item));
            }
        }
        items.reverse();
        let unseen = Self { items, visible: visible.len() };
        (visible, unseen)
    }

    /// Takes what stands before a visible item. What follows the last one waits for [`Self::rest`],
    /// so that an added row lands inside `</tbody>`.
    fn before(&mut self, index: usize) -> impl Iterator<Item = &'a T> {
        let limit = index.min(self.visible.saturating_sub(1));
        std::iter::from_fn(move || self.items.pop_if(|(at, _)| *at <= limit)).map(|(_, item)| item)
    }

    fn rest(self) -> impl Iterator<Item = &'a T> {
        self.items.into_iter().rev().map(|(_, item)| item)
    }
}
