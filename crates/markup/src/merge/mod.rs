//! Makes the tree that reads like the edited one and keeps as much of the original as it can.

mod inline;
mod pairing;

use std::mem::discriminant;

use crate::tree::{Block, Kind, State};
use pairing::Origin;

/// `shown` is `old` as its own Markdown reads back. Changes are measured from that, so a quirk of
/// Markdown is not taken for an edit.
pub(crate) fn merge(old: &Block, shown: &Block, new: &Block) -> Block {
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
        children: merge_children(old, shown, new),
        inlines: inline::merge(&old.inlines, &new.inlines),
        gap: old.gap.clone(),
        in_place: false,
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

fn merge_children(old_parent: &Block, shown_parent: &Block, new_parent: &Block) -> Vec<Block> {
    let new: Vec<_> = new_parent.visible_children().collect();
    let numbered: Vec<_> = old_parent.children.iter().enumerate().collect();
    let (old, mut unseen) = Unseen::split(&numbered, |(_, block)| block.is_visible());
    if old.is_empty() && !new.is_empty() {
        // The blank paragraph that held an empty cell open gives way to content.
        unseen.items.retain(|(_, (_, block))| block.kind != Kind::Paragraph);
    }
    let mut shown: Vec<_> = shown_parent.visible_children().collect();
    if shown.len() != old.len() {
        shown = old_parent.visible_children().collect();
    }

    let mut merged = Siblings { blocks: Vec::new(), next_in_place: Some(0) };
    let mut next_old = 0;
    for (&block, origin) in new.iter().zip(pairing::origins(&shown, &new)) {
        let place = match origin {
            Origin::Same(at) | Origin::Edited(at) => Some(at),
            Origin::Moved(_) | Origin::New => None,
        };
        unseen.before(place.unwrap_or(next_old)).for_each(|unseen| merged.keep(unseen));
        next_old = place.map_or(next_old, |at| at + 1);
        match origin {
            Origin::Same(at) => merged.keep(old[at]),
            Origin::Edited(at) => merged.add(merge(old[at].1, shown[at], block)),
            Origin::Moved(at) => merged.add(Block { gap: String::new(), ..old[at].1.clone() }),
            Origin::New => merged.add(block.clone()),
        }
    }
    unseen.rest().for_each(|unseen| merged.keep(unseen));

    if let (Some(first), Some(old_first)) = (merged.blocks.first_mut(), old_parent.children.first())
    {
        first.gap.clone_from(&old_first.gap);
    }
    merged.blocks
}

struct Siblings {
    blocks: Vec<Block>,
    /// The number of the original block that followed the last one, if that is unchanged.
    next_in_place: Option<usize>,
}

impl Siblings {
    fn keep(&mut self, &(number, block): &(usize, &Block)) {
        self.blocks.push(Block { in_place: self.next_in_place == Some(number), ..block.clone() });
        self.next_in_place = Some(number + 1);
    }

    fn add(&mut self, block: Block) {
        self.blocks.push(Block { in_place: false, ..block });
        self.next_in_place = None;
    }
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
