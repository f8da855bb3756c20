//! An XML tree that knows where each part came from.

use std::borrow::Cow;
use std::ops::Range;

use quick_xml::Reader;
use quick_xml::escape::{resolve_html5_entity, unescape_with};
use quick_xml::events::{BytesStart, Event};

use crate::error::{Error, deeper};

pub(super) enum Node<'a> {
    Element(Element<'a>),
    Text {
        text: Cow<'a, str>,
        raw: &'a str,
    },
    /// A comment or a declaration.
    Other(&'a str),
}

pub(super) struct Element<'a> {
    pub name: String,
    pub children: Vec<Node<'a>>,
    attributes: Vec<(String, String)>,
    document: &'a str,
    outer: Range<usize>,
    inner: Range<usize>,
}

pub(super) fn parse(document: &str) -> Result<Vec<Node<'_>>, Error> {
    let mut reader = Reader::from_str(document);
    reader.config_mut().allow_dangling_amp = true;
    let mut top = Vec::new();
    let mut open: Vec<Element> = Vec::new();
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event().map_err(|error| malformed(error, start))?;
        let span = start..reader.buffer_position() as usize;
        let raw = document.get(span.clone()).ok_or_else(|| malformed("unreadable text", start))?;
        let node = match event {
            Event::Start(tag) => {
                deeper(open.len())?;
                open.push(Element::new(&tag, document, span)?);
                continue;
            }
            Event::End(_) => {
                let mut element = open.pop().ok_or_else(|| malformed("stray end tag", start))?;
                (element.inner.end, element.outer.end) = (span.start, span.end);
                Node::Element(element)
            }
            Event::Empty(tag) => Node::Element(Element::new(&tag, document, span)?),
            Event::Text(_) => Node::Text { text: raw.into(), raw },
            Event::GeneralRef(_) => Node::Text { text: unescape(raw), raw },
            Event::CData(text) => Node::Text { text: text.into_inner(), raw },
            Event::Eof => break,
            _ => Node::Other(raw),
        };
        open.last_mut().map_or(&mut top, |parent| &mut parent.children).push(node);
    }
    match open.pop() {
        Some(element) => {
            Err(malformed(format!("<{}> is never closed", element.name), element.outer.start))
        }
        None => Ok(top),
    }
}

fn malformed(reason: impl std::fmt::Display, at: usize) -> Error {
    Error::Malformed { format: "storage format", reason: format!("{reason}, at byte {at}") }
}

/// An entity that HTML does not have is text.
fn unescape(raw: &str) -> Cow<'_, str> {
    unescape_with(raw, resolve_html5_entity).unwrap_or(raw.into())
}

impl<'a> Node<'a> {
    pub(super) fn raw(&self) -> &'a str {
        match self {
            Self::Element(element) => element.raw(),
            Self::Text { raw, .. } | Self::Other(raw) => raw,
        }
    }

    pub(super) fn element(&self) -> Option<&Element<'a>> {
        match self {
            Self::Element(element) => Some(element),
            _ => None,
        }
    }

    /// Whether it is only there to lay the source out.
    pub(super) fn is_filler(&self) -> bool {
        matches!(self, Self::Other(_)) || self.raw().trim_ascii().is_empty()
    }
}

impl<'a> Element<'a> {
    fn new(tag: &BytesStart, document: &'a str, span: Range<usize>) -> Result<Self, Error> {
        let mut attributes = Vec::new();
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(|error| malformed(error, span.start))?;
            attributes.push((attribute.key.0.to_owned(), unescape(&attribute.value).into_owned()));
        }
        let (name, inner) = (tag.name().0.to_owned(), span.end..span.end);
        Ok(Self { name, children: Vec::new(), attributes, document, outer: span, inner })
    }

    pub(super) fn raw(&self) -> &'a str {
        &self.document[self.outer.clone()]
    }

    pub(super) fn raw_content(&self) -> &'a str {
        &self.document[self.inner.clone()]
    }

    /// This element's source before and after the content of `holder`: itself, or one inside it.
    pub(super) fn around(&self, holder: &Self) -> (&'a str, &'a str) {
        (
            &self.document[self.outer.start..holder.inner.start],
            &self.document[holder.inner.end..self.outer.end],
        )
    }

    pub(super) fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub(super) fn elements(&self) -> impl Iterator<Item = &Self> {
        self.children.iter().filter_map(Node::element)
    }

    pub(super) fn child(&self, name: &str) -> Option<&Self> {
        self.elements().find(|child| child.name == name)
    }

    /// Whether it has no content but elements with these names.
    pub(super) fn holds_only(&self, names: &[&str]) -> bool {
        let is_named =
            |node: &Node| node.element().is_some_and(|child| names.contains(&child.name.as_str()));
        self.children.iter().all(|node| node.is_filler() || is_named(node))
    }

    pub(super) fn macro_name(&self) -> Option<&str> {
        matches!(self.name.as_str(), "ac:structured-macro" | "ac:macro")
            .then(|| self.attribute("ac:name"))?
    }

    /// A macro's parameter, or nothing.
    pub(super) fn parameter(&self, name: &str) -> String {
        let is_it = |child: &&Self| {
            child.name == "ac:parameter" && child.attribute("ac:name") == Some(name)
        };
        self.elements().find(is_it).map(Self::text).unwrap_or_default()
    }

    pub(super) fn text(&self) -> String {
        let text = |node: &Node| match node {
            Node::Element(element) => element.text(),
            Node::Text { text, .. } => text.to_string(),
            Node::Other(_) => String::new(),
        };
        self.children.iter().map(text).collect()
    }

    /// The name and label of a placeholder for it. The content of `shown` appears elsewhere.
    pub(super) fn describe(&self, shown: Option<&Self>) -> (&str, String) {
        let name = self.macro_name().unwrap_or(self.name.trim_start_matches("ac:"));
        let mut label = String::new();
        self.push_label(&mut label, shown);
        (name, label)
    }

    fn push_label(&self, label: &mut String, shown: Option<&Self>) {
        if shown.is_some_and(|shown| shown.outer == self.outer) {
            return;
        }
        match (self.name.as_str(), self.attribute("ac:name")) {
            ("ac:parameter", Some("" | "title") | None) => {}
            ("ac:parameter", Some("serverId" | "server" | "columns" | "columnIds"))
            | ("ac:adf-fallback", _) => return,
            ("ac:parameter", Some(name)) => label.extend([name, "="]),
            _ => {}
        }
        let names = [
            "ri:content-title",
            "ri:filename",
            "ri:value",
            "ri:space-key",
            "ac:anchor",
            "ac:emoji-fallback",
        ];
        if let Some(value) = names.iter().find_map(|name| self.attribute(name)) {
            label.extend([value, " "]);
        }
        for child in &self.children {
            match child {
                Node::Element(element) => element.push_label(label, shown),
                Node::Text { text, .. } => label.push_str(text),
                Node::Other(_) => {}
            }
        }
        label.push(' ');
    }
}
