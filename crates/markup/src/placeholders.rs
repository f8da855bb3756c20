//! What a document holds that Markdown cannot express.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::tree::{Atom, Block, Inline, Kind, Mark, Source, Style};
use crate::words::one_line;

const SHORTEST_DIGEST: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct PlaceholderId(usize);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    Inline,
    /// Around inline content.
    Mark,
    Block,
    /// Around blocks.
    Container,
    /// At the start of a merged cell.
    Cell,
}

#[derive(Debug, Clone)]
pub(crate) struct Placeholder {
    pub name: String,
    /// `name#digest`. The digest is of the source, so a placeholder that was copied from another
    /// document or an older version never stands for the wrong thing.
    pub key: String,
    /// Its visible text. It is never cut short, which could leave half a secret unrecognised.
    pub label: String,
    pub shape: Shape,
    pub source: Arc<Source>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Placeholders {
    all: Vec<Placeholder>,
    by_key: HashMap<String, PlaceholderId>,
    paired_names: HashSet<String>,
}

impl Placeholders {
    pub(crate) fn get(&self, id: PlaceholderId) -> &Placeholder {
        &self.all[id.0]
    }

    pub(crate) fn find(&self, key: &str) -> Option<PlaceholderId> {
        self.by_key.get(key).copied()
    }

    /// Whether `{{/name}}` closes anything in this document.
    pub(crate) fn is_paired(&self, name: &str) -> bool {
        self.paired_names.contains(name)
    }

    pub(crate) fn inline(
        &mut self,
        name: &str,
        label: &str,
        source: &str,
        marks: &[Mark],
    ) -> Inline {
        let id = self.add(Shape::Inline, name, label, &Source::whole(source));
        Inline::kept(Atom::Placeholder(id), marks, source)
    }

    pub(crate) fn mark(&mut self, name: &str, label: &str, source: Arc<Source>) -> Mark {
        Mark::kept(Style::Placeholder(self.add(Shape::Mark, name, label, &source)), source)
    }

    pub(crate) fn block(&mut self, name: &str, label: &str, source: &str) -> Block {
        let source = Source::whole(source);
        Block::kept(Kind::Placeholder(self.add(Shape::Block, name, label, &source)), source)
    }

    pub(crate) fn container(&mut self, name: &str, label: &str, source: Arc<Source>) -> Block {
        Block::kept(Kind::Placeholder(self.add(Shape::Container, name, label, &source)), source)
    }

    pub(crate) fn add(
        &mut self,
        shape: Shape,
        name: &str,
        label: &str,
        source: &Arc<Source>,
    ) -> PlaceholderId {
        let mut name: String = name.chars().filter(|&c| is_name_char(c)).take(40).collect();
        if name.is_empty() {
            name.push_str("content");
        }
        let mut hasher = blake3::Hasher::new();
        hasher
            .update(&[shape as u8])
            .update(source.open.as_bytes())
            .update(source.close.as_bytes());
        let digest = hasher.finalize().to_hex();

        let mut key = format!("{name}#{}", &digest[..SHORTEST_DIGEST]);
        for digit in digest[SHORTEST_DIGEST..].chars() {
            match self.find(&key) {
                Some(id) if self.get(id).shape == shape && self.get(id).source == *source => {
                    return id;
                }
                Some(_) => key.push(digit),
                None => break,
            }
        }

        let id = PlaceholderId(self.all.len());
        self.by_key.insert(key.clone(), id);
        if matches!(shape, Shape::Mark | Shape::Container) {
            self.paired_names.insert(name.clone());
        }
        self.all.push(Placeholder {
            name,
            key,
            label: one_line(label),
            shape,
            source: source.clone(),
        });
        id
    }
}

pub(crate) fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '-'
}
