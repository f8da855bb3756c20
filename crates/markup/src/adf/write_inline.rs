use chrono::NaiveTime;
use serde_json::{Value, json};

use super::{parse, type_of};
use crate::error::Error;
use crate::links::Target;
use crate::tree::{Atom, Inline, Mark, Style};

pub(super) fn write(inlines: &[Inline]) -> Result<Vec<Value>, Error> {
    let same_node =
        |a: &Inline, b: &Inline| literal(a).is_some() && literal(b).is_some() && a.marks == b.marks;
    let node = |run: &[Inline]| match (&run[0].atom, literal(&run[0]), &run[0].source) {
        (_, Some(_), _) => text(run),
        (Atom::Image { .. }, ..) | (_, _, None) => atom(&run[0].atom),
        (_, _, Some(source)) => parse(source),
    };
    inlines.chunk_by(same_node).map(node).collect()
}

/// What it adds to a text node, if it is part of one.
fn literal(inline: &Inline) -> Option<&str> {
    match (&inline.atom, inline.source.as_deref()) {
        (Atom::Text(text), source) if source.is_none_or(|source| source == text) => Some(text),
        (Atom::Break, Some("\n")) => Some("\n"),
        _ => None,
    }
}

fn text(run: &[Inline]) -> Result<Value, Error> {
    let mut node = json!({ "type": "text" });
    let mut marks: Vec<Value> = Vec::new();
    for mark in &run[0].marks {
        match (&mark.style, &mark.source) {
            (Style::Plain, Some(source)) => node = parse(&source.open)?,
            (_, Some(source)) => marks.push(parse(&source.open)?),
            (style, None) => marks.push(new_mark(style)?),
        }
    }
    if run.iter().all(|inline| inline.source.is_none()) {
        keep_allowed(&mut marks);
    }
    node["text"] = run.iter().filter_map(literal).collect::<String>().into();
    if !marks.is_empty() {
        node["marks"] = marks.into();
    }
    Ok(node)
}

/// A text has one mark of each type, and code takes no formatting.
fn keep_allowed(marks: &mut Vec<Value>) {
    let is_code = marks.iter().any(|mark| type_of(mark) == "code");
    let mut seen = Vec::new();
    marks.retain(|mark| {
        let kind = type_of(mark).to_owned();
        let is_allowed = !is_code || matches!(kind.as_str(), "code" | "link" | "annotation");
        let is_repeat = kind != "annotation" && seen.contains(&kind);
        seen.push(kind);
        is_allowed && !is_repeat
    });
}

fn new_mark(style: &Style) -> Result<Value, Error> {
    Ok(match style {
        Style::Link(target) => {
            json!({ "type": "link", "attrs": { "href": address(Target::of_link(target))? } })
        }
        Style::Subscript => json!({ "type": "subsup", "attrs": { "type": "sub" } }),
        Style::Superscript => json!({ "type": "subsup", "attrs": { "type": "sup" } }),
        Style::Strong => json!({ "type": "strong" }),
        Style::Strike => json!({ "type": "strike" }),
        Style::Underline => json!({ "type": "underline" }),
        Style::Code => json!({ "type": "code" }),
        // The last two always come with their source.
        Style::Emphasis | Style::Plain | Style::Placeholder(_) => json!({ "type": "em" }),
    })
}

fn address(target: Target<'_>) -> Result<&str, Error> {
    match target {
        Target::Address(address) => Ok(address),
        named => Err(named.needs_address()),
    }
}

fn atom(atom: &Atom) -> Result<Value, Error> {
    Ok(match atom {
        Atom::Mention(mention) => {
            let (id, text) = (mention.id()?.as_str(), format!("@{}", mention.name));
            json!({ "type": "mention", "attrs": { "id": id, "text": text } })
        }
        Atom::Emoji(emoji) => {
            let short_name = format!(":{}:", emoji.name);
            json!({ "type": "emoji", "attrs": { "shortName": short_name, "text": emoji.character } })
        }
        Atom::Status { color, text } => {
            json!({ "type": "status", "attrs": { "text": text, "color": color.replace("grey", "neutral") } })
        }
        Atom::Date(date) => {
            let timestamp = date.and_time(NaiveTime::MIN).and_utc().timestamp_millis().to_string();
            json!({ "type": "date", "attrs": { "timestamp": timestamp } })
        }
        // In a heading or a task, where there can be no image.
        Atom::Image { alt, target } => {
            let link =
                json!({ "type": "link", "attrs": { "href": address(Target::of_image(target))? } });
            json!({ "type": "text", "text": if alt.is_empty() { target } else { alt }, "marks": [link] })
        }
        // The last three are written as text or from their source.
        Atom::Break | Atom::Text(_) | Atom::Placeholder(_) | Atom::Hidden => {
            json!({ "type": "hardBreak" })
        }
    })
}

pub(super) fn image(alt: &str, target: &str, marks: &[Mark]) -> Result<Value, Error> {
    let url = address(Target::of_image(target))?;
    let mut media = json!({ "type": "media", "attrs": { "type": "external", "url": url } });
    if !alt.is_empty() {
        media["attrs"]["alt"] = alt.into();
    }
    if let Some(link) = marks.iter().find(|mark| matches!(mark.style, Style::Link(_))) {
        media["marks"] = json!([new_mark(&link.style)?]);
    }
    Ok(json!({ "type": "mediaSingle", "attrs": { "layout": "center" }, "content": [media] }))
}
