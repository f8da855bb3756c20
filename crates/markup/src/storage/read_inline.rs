use super::STYLES;
use super::xml::{Element, Node};
use crate::emoji;
use crate::links::Target;
use crate::people::UserId;
use crate::placeholders::Placeholders;
use crate::tree::{Atom, Inline, Mark, Source, Style};

pub(super) fn read(nodes: &[Node], placeholders: &mut Placeholders) -> Vec<Inline> {
    let mut reader = Reader { placeholders, inlines: Vec::new(), marks: Vec::new() };
    reader.nodes(nodes);
    reader.inlines
}

struct Reader<'a> {
    placeholders: &'a mut Placeholders,
    inlines: Vec<Inline>,
    marks: Vec<Mark>,
}

impl Reader<'_> {
    fn nodes(&mut self, nodes: &[Node]) {
        for node in nodes {
            match node {
                Node::Text { text, .. } if text.is_empty() => self.push(Atom::Hidden, node.raw()),
                Node::Text { text, raw } if text == raw => self.text(raw),
                Node::Text { text, raw } => self.push(Atom::Text(text.to_string()), raw),
                Node::Other(raw) => self.push(Atom::Hidden, raw),
                Node::Element(element) => self.element(element),
            }
        }
    }

    fn push(&mut self, atom: Atom, source: &str) {
        self.inlines.push(Inline::kept(atom, &self.marks, source));
    }

    /// A line end and the indent around it show as one space.
    fn text(&mut self, mut rest: &str) {
        while let Some(line_end) = rest.find('\n') {
            let start = rest[..line_end].trim_ascii_end().len();
            let end = rest.len() - rest[line_end..].trim_ascii_start().len();
            self.inlines.extend((start > 0).then(|| Inline::verbatim(&rest[..start], &self.marks)));
            self.push(Atom::Text(" ".to_owned()), &rest[start..end]);
            rest = &rest[end..];
        }
        self.inlines.extend((!rest.is_empty()).then(|| Inline::verbatim(rest, &self.marks)));
    }

    fn element(&mut self, element: &Element) {
        if let Some(atom) = atom(element) {
            self.push(atom, element.raw());
        } else if let Some(target) = link_target(element) {
            self.link(&target, element);
        } else if let Some(mark) = self.mark(element) {
            self.within(mark, element, element);
        } else {
            let (name, label) = element.describe(None);
            self.inlines.push(self.placeholders.inline(name, &label, element.raw(), &self.marks));
        }
    }

    fn within(&mut self, mark: Mark, element: &Element, body: &Element) {
        if body.children.is_empty() {
            return self.push(Atom::Hidden, element.raw());
        }
        self.marks.push(mark);
        self.nodes(&body.children);
        self.marks.pop();
    }

    fn link(&mut self, target: &str, element: &Element) {
        let body = if element.name == "a" { Some(element) } else { element.child("ac:link-body") };
        if let Some(body) = body.filter(|body| !body.children.is_empty()) {
            let (open, close) = element.around(body);
            return self.within(
                Mark::kept(Style::Link(target.into()), Source::around(open, close)),
                element,
                body,
            );
        }
        let (Target::Page { title: name, .. } | Target::Attachment(name) | Target::Address(name)) =
            Target::of_link(target);
        let text = Some(element.text()).filter(|text| !text.trim().is_empty());
        let text = text.as_deref().map_or(name, str::trim);
        self.inlines.push(Inline::whole_link(text, target, &self.marks, element.raw()));
    }

    fn mark(&mut self, element: &Element) -> Option<Mark> {
        let (open, close) = element.around(element);
        let source = Source::around(open, close);
        let css = element.attribute("style").unwrap_or_default();
        let style = match element.name.as_str() {
            "ac:inline-comment-marker" => {
                return Some(self.placeholders.mark("comment", "", source));
            }
            "ac:placeholder" => return Some(self.placeholders.mark("hint", "", source)),
            "span" if css.contains("color") => {
                return Some(self.placeholders.mark("color", "", source));
            }
            "span" if css.contains("line-through") => Style::Strike,
            "span" | "a" | "small" | "big" | "font" | "cite" | "ins" | "kbd" | "abbr" | "mark" => {
                Style::Plain
            }
            name => STYLES.iter().find(|(known, _)| *known == name)?.1.clone(),
        };
        Some(Mark::kept(style, source))
    }
}

fn atom(element: &Element) -> Option<Atom> {
    match element.name.as_str() {
        "br" => Some(Atom::Break),
        "time" => element.attribute("datetime")?.parse().ok().map(Atom::Date),
        "img" => Some(Atom::image(
            element.attribute("alt").unwrap_or_default(),
            element.attribute("src")?,
        )),
        "ac:image" => image(element),
        "ac:link" => {
            let user = element.child("ri:user")?;
            let id = |name, kind: fn(String) -> UserId| {
                user.attribute(name)
                    .filter(|id| !id.trim().is_empty())
                    .map(|id| kind(id.to_owned()))
            };
            let id = id("ri:account-id", UserId::Account)
                .or_else(|| id("ri:userkey", UserId::Key))
                .or_else(|| id("ri:username", UserId::Username))?;
            Some(Atom::mention(id, ""))
        }
        "ac:emoticon" => {
            let known = emoji::find(|emoji| element.attribute("ac:name") == Some(emoji.storage));
            let fallback =
                || element.attribute("ac:emoji-fallback").filter(|text| !text.is_ascii());
            known.map(Atom::Emoji).or_else(|| fallback().map(|text| Atom::Text(text.to_owned())))
        }
        _ if element.macro_name() == Some("status") => {
            let color = element.parameter("colour");
            Atom::status(
                if color.is_empty() { "grey" } else { &color },
                &element.parameter("title"),
            )
        }
        _ => None,
    }
}

fn image(element: &Element) -> Option<Atom> {
    if !element.holds_only(&["ri:attachment", "ri:url"]) {
        return None;
    }
    let resource = element.elements().next()?;
    let target = resource.attribute("ri:filename").or_else(|| resource.attribute("ri:value"))?;
    Some(Atom::image(element.attribute("ac:alt").unwrap_or_default(), target))
}

fn link_target(element: &Element) -> Option<String> {
    if element.name == "a" {
        return element.attribute("href").filter(|href| !href.is_empty()).map(str::to_owned);
    }
    if element.name != "ac:link" || element.attribute("ac:anchor").is_some() {
        return None;
    }
    let target = match (element.child("ri:page"), element.child("ri:attachment")) {
        (Some(page), _) => Target::Page {
            space: page.attribute("ri:space-key"),
            title: page.attribute("ri:content-title")?,
        },
        (_, Some(file)) if file.holds_only(&[]) => {
            Target::Attachment(file.attribute("ri:filename")?)
        }
        _ => return None,
    };
    Some(target.to_string())
}
