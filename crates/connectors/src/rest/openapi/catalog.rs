//! The operations of a description. It stays untyped, because few real ones follow the standard
//! in every part, and one odd schema should not cost the rest.

use std::collections::BTreeMap;

use percent_encoding::percent_decode_str;
use serde_json::Value;

use crate::raw::Verb;

const MAX_REFERENCES: usize = 16;

pub(in crate::rest) struct Catalog {
    pub(in crate::rest) operations: Vec<Operation>,
    document: Value,
}

pub(in crate::rest) struct Operation {
    pub(super) verb: Verb,
    /// As a call gives it.
    pub(super) path: String,
    /// How much each word says about the operation.
    pub(super) words: BTreeMap<String, u8>,
    /// Of its summary, and of its path.
    pub(super) length: (usize, usize),
    /// Its keys in the document.
    place: (String, String),
}

impl Catalog {
    pub(super) fn of(document: Value, base_path: &str) -> Result<Self, String> {
        let mut catalog = Self { operations: Vec::new(), document };
        let paths = catalog.document["paths"].as_object().ok_or("it has no `paths`")?;
        let prefix = catalog.prefix(base_path);
        let mut operations = Vec::new();
        for (path, item) in paths {
            for (method, details) in catalog.resolve(item).as_object().into_iter().flatten() {
                operations.extend(Verb::named(method).map(|verb| Operation {
                    verb,
                    path: format!("{prefix}{path}"),
                    words: weighted_words(verb, path, details),
                    length: (details["summary"].as_str().map_or(0, str::len), path.len()),
                    place: (path.clone(), method.clone()),
                }));
            }
        }
        catalog.operations = operations;
        Ok(catalog)
    }

    /// The part of the described server's path that the source's base lacks.
    fn prefix(&self, base_path: &str) -> &str {
        let server = self.document["servers"][0]["url"].as_str().map(path_of);
        let path = server.or(self.document["basePath"].as_str()).unwrap_or_default();
        let rest = path.trim_end_matches('/').strip_prefix(base_path.trim_end_matches('/'));
        rest.filter(|rest| rest.starts_with('/') && !rest.contains('{')).unwrap_or_default()
    }

    /// What holds for every method of its path, and its own details.
    pub(super) fn details(&self, operation: &Operation) -> (&Value, &Value) {
        let (path, method) = &operation.place;
        let item = self.resolve(&self.document["paths"][path]);
        (item, &item[method])
    }

    /// Follows references within the document. One to another file is left as it is.
    pub(super) fn resolve<'a>(&'a self, value: &'a Value) -> &'a Value {
        let follow = |value: &&'a Value| {
            let pointer = value["$ref"].as_str()?.strip_prefix('#')?;
            self.document.pointer(&percent_decode_str(pointer).decode_utf8().ok()?)
        };
        std::iter::successors(Some(value), follow).take(MAX_REFERENCES).last().unwrap_or(value)
    }
}

/// A server's address can be relative, or hold variables, so it is not parsed as a URL.
fn path_of(address: &str) -> &str {
    match address.split_once("//") {
        Some((_, rest)) => rest.find('/').map_or("", |start| &rest[start..]),
        None => address,
    }
}

fn weighted_words(verb: Verb, path: &str, details: &Value) -> BTreeMap<String, u8> {
    let deeds = match verb {
        Verb::Get | Verb::Head => "list read",
        Verb::Post => "create add",
        Verb::Put | Verb::Patch => "update edit set",
        Verb::Delete => "remove",
    };
    let method = verb.method();
    let text = |name| details[name].as_str().unwrap_or_default();
    // The heaviest come last, and so prevail.
    let texts = [
        (text("description"), 1),
        (deeds, 2),
        (details["tags"][0].as_str().unwrap_or_default(), 2),
        (text("operationId"), 3),
        (method.as_str(), 3),
        (path, 3),
        (text("summary"), 4),
    ];
    let mut weighted = BTreeMap::new();
    for (text, weight) in texts {
        weighted.extend(words(text).into_iter().map(|word| (word, weight)));
    }
    weighted
}

/// Parts `listOpenOrders` too, and makes plurals singular.
pub(super) fn words(text: &str) -> Vec<String> {
    let mut spaced = String::with_capacity(text.len());
    for (previous, letter) in std::iter::once(' ').chain(text.chars()).zip(text.chars()) {
        if previous.is_lowercase() && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase());
    }
    let stem = |word: &str| match word.strip_suffix("ies") {
        Some(stem) => format!("{stem}y"),
        None => word.trim_end_matches(['s', 'e']).to_owned(),
    };
    let words = spaced.split(|c: char| !c.is_alphanumeric());
    let telling = words.filter(|word| !matches!(*word, "a" | "an" | "the" | "of" | "to" | "for"));
    telling.map(stem).filter(|word| !word.is_empty()).collect()
}
