#![cfg(test)]

mod adf;
mod edits;
mod generate;
mod limits;
mod people;
mod properties;
mod storage;
mod text;
mod wiki;

use countersign_markup::{Document, Error, Format, People, UserId, replace};

const FORMATS: [Format; 3] = [Format::Adf, Format::Wiki, Format::Storage];

fn ann() -> People {
    People::from_iter([("Ann Lee", UserId::Account("42:a".to_owned()))])
}

fn read(format: Format, source: &str) -> String {
    let mut document = Document::parse(format, source).unwrap();
    document.name_people(&ann());
    document.markdown()
}

fn write(format: Format, markdown: &str) -> String {
    countersign_markup::write(format, markdown, &ann()).unwrap()
}

/// Replaces `old` with `new` in the Markdown, as a model would.
fn edit(format: Format, source: &str, old: &str, new: &str) -> Result<String, Error> {
    let document = Document::parse(format, source)?;
    document.rewrite(&replace(&document.markdown(), old, new)?, &ann())
}

/// Markdown with the digests of its placeholders left out.
fn without_digests(markdown: &str) -> String {
    let mut parts = markdown.split('#');
    let first = parts.next().unwrap().to_owned();
    parts.fold(first, |text, part| match part.split_at_checked(4) {
        Some((digest, rest)) if digest.chars().all(|c| c.is_ascii_hexdigit()) => text + rest,
        _ => text + "#" + part,
    })
}

/// The first placeholder of this name.
fn placeholder<'a>(markdown: &'a str, name: &str) -> &'a str {
    let rest = &markdown[markdown.find(&["{{", name, "#"].concat()).unwrap()..];
    &rest[..rest.find("}}").unwrap() + 2]
}
