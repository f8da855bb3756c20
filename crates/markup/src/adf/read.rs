//! Nodes stay JSON values here, since those of unknown types must come back unchanged.

use std::sync::Arc;

use chrono::DateTime;
use serde_json::{Map, Value};

use super::{PANELS, array, malformed, parse, type_of};
use crate::emoji;
use crate::error::{Error, MAX_DEPTH};
use crate::people::UserId;
use crate::placeholders::Placeholders;
use crate::tables::{Cell, Grid};
use crate::tree::{Atom, Block, Code, Inline, Kind, List, Mark, Source, Style};

/// Unknown nodes that hold blocks, which can be edited like any others.
const CONTAINERS: [(&str, &str); 7] = [
    ("expand", "expand"),
    ("nestedExpand", "expand"),
    ("layoutSection", "section"),
    ("layoutColumn", "column"),
    ("panel", "panel"),
    ("bodiedExtension", "extension"),
    ("bodiedSyncBlock", "synced"),
];

/// The JSON parser's own limit on nesting bounds the recursion.
pub(crate) fn read(source: &str, placeholders: &mut Placeholders) -> Result<Block, Error> {
    if matches!(source.trim(), "" | "null") {
        return Ok(Block::new(Kind::Document));
    }
    let root = parse(source)?;
    if type_of(&root) != "doc" {
        return Err(malformed(r#"its type is not "doc""#.to_owned()));
    }
    Ok(Reader { placeholders }.parent(Kind::Document, &root))
}

struct Reader<'a> {
    placeholders: &'a mut Placeholders,
}

fn attribute<'a>(node: &'a Value, name: &str) -> Option<&'a str> {
    node["attrs"][name].as_str().filter(|value| !value.trim().is_empty())
}

/// A node without the parts that the tree holds.
fn shell_without(node: &Value, keys: &[&str]) -> String {
    let is_held = |key: &String| {
        keys.contains(&key.as_str()) && (node[key].is_string() || !array(node, key).is_empty())
    };
    let fields = node.as_object().into_iter().flatten().filter(|(key, _)| !is_held(key));
    Value::Object(fields.map(|(key, value)| (key.clone(), value.clone())).collect::<Map<_, _>>())
        .to_string()
}

fn shell(node: &Value) -> Arc<Source> {
    Source::whole(shell_without(node, &["content"]))
}

fn holds_only(node: &Value, types: &[&str]) -> bool {
    array(node, "content").iter().all(|child| types.contains(&type_of(child)))
}

impl Reader<'_> {
    fn blocks(&mut self, parent: &Value) -> Vec<Block> {
        let mut block = |node| {
            self.block(node).unwrap_or_else(|| {
                self.placeholders.block(name(node), &label(node), &node.to_string())
            })
        };
        array(parent, "content").iter().map(&mut block).collect()
    }

    fn parent(&mut self, kind: Kind, node: &Value) -> Block {
        Block::kept(kind, shell(node)).with_children(self.blocks(node))
    }

    fn block(&mut self, node: &Value) -> Option<Block> {
        let panel = PANELS.iter().find(|(name, _)| attribute(node, "panelType") == Some(name));
        Some(match type_of(node) {
            "paragraph" => {
                Block::kept(Kind::Paragraph, shell(node)).with_inlines(self.inlines(node))
            }
            "heading" => {
                let level = u8::try_from(node["attrs"]["level"].as_u64()?.clamp(1, 6)).ok()?;
                Block::kept(Kind::Heading(level), shell(node)).with_inlines(self.inlines(node))
            }
            "codeBlock" => code(node),
            "rule" => Block::kept(Kind::Rule, Source::whole(node.to_string())),
            "blockquote" => self.parent(Kind::Quote, node),
            "panel" if let Some(&(_, panel)) = panel => self.parent(Kind::Panel(panel), node),
            "bulletList" => self.list(List::Bullets, node)?,
            "orderedList" => self.list(List::numbers(node["attrs"]["order"].as_u64()), node)?,
            "taskList" => self.tasks(node)?,
            "table" => self.table(node)?,
            "mediaSingle" => external_image(node)?,
            other => {
                let (_, name) = CONTAINERS.iter().find(|(known, _)| *known == other)?;
                let name = attribute(node, "extensionKey").unwrap_or(name);
                let title = attribute(node, "title").unwrap_or_default();
                self.placeholders
                    .container(name, title, shell(node))
                    .with_children(self.blocks(node))
            }
        })
    }

    fn list(&mut self, list: List, node: &Value) -> Option<Block> {
        let items =
            array(node, "content").iter().map(|item| self.parent(Kind::Item { done: None }, item));
        holds_only(node, &["listItem"])
            .then(|| Block::kept(Kind::List(list), shell(node)).with_children(items.collect()))
    }

    /// ADF puts a nested task list after its task, and Markdown inside it.
    fn tasks(&mut self, node: &Value) -> Option<Block> {
        let mut items: Vec<Block> = Vec::new();
        for child in array(node, "content") {
            let kind = Kind::Item { done: Some(attribute(child, "state") == Some("DONE")) };
            match type_of(child) {
                "taskItem" => {
                    let text = Block::kept(Kind::Paragraph, Source::implied())
                        .with_inlines(self.inlines(child));
                    items.push(Block::kept(kind, shell(child)).with_children(vec![text]));
                }
                "blockTaskItem" => items.push(self.parent(kind, child)),
                "taskList" => items.last_mut()?.children.push(self.tasks(child)?),
                _ => return None,
            }
        }
        Some(Block::kept(Kind::List(List::Tasks), shell(node)).with_children(items))
    }

    fn table(&mut self, table: &Value) -> Option<Block> {
        let is_row =
            |row| type_of(row) == "tableRow" && holds_only(row, &["tableCell", "tableHeader"]);
        if !array(table, "content").iter().all(is_row) {
            return None;
        }
        let mut grid = Grid::default();
        let mut rows = Vec::new();
        for row in array(table, "content") {
            for node in array(row, "content") {
                let cell = Cell {
                    header: type_of(node) == "tableHeader",
                    columns: node["attrs"]["colspan"].as_u64(),
                    rows: node["attrs"]["rowspan"].as_u64(),
                    source: shell(node),
                    children: self.blocks(node),
                };
                grid.push(cell, "", self.placeholders);
            }
            rows.push(Block::kept(Kind::Row, shell(row)).with_children(grid.finish_row()));
        }
        Some(Block::kept(Kind::Table, shell(table)).with_children(rows))
    }

    fn inlines(&mut self, parent: &Value) -> Vec<Inline> {
        let mut inlines = Vec::new();
        for node in array(parent, "content") {
            if let ("text", Some(text)) = (type_of(node), node["text"].as_str())
                && !text.is_empty()
                && array(node, "marks").len() < MAX_DEPTH
            {
                self.push_text(&mut inlines, node, text);
                continue;
            }
            let source = node.to_string();
            inlines.push(match (atom(node), type_of(node), attribute(node, "url")) {
                (Some(atom), ..) => Inline::kept(atom, &[], &source),
                (None, "inlineCard", Some(url)) => Inline::whole_link(url, url, &[], &source),
                _ => self.placeholders.inline(name(node), &label(node), &source, &[]),
            });
        }
        inlines
    }

    /// The last mark stands for the text node itself, so that its words end up in one node again.
    fn push_text(&mut self, inlines: &mut Vec<Inline>, node: &Value, text: &str) {
        let mut marks: Vec<_> = array(node, "marks").iter().map(|mark| self.mark(mark)).collect();
        marks
            .push(Mark::kept(Style::Plain, Source::whole(shell_without(node, &["text", "marks"]))));
        for (index, line) in text.split('\n').enumerate() {
            inlines.extend((index > 0).then(|| Inline::kept(Atom::Break, &marks, "\n")));
            inlines.extend((!line.is_empty()).then(|| Inline::verbatim(line, &marks)));
        }
    }

    fn mark(&mut self, mark: &Value) -> Mark {
        let source = Source::whole(mark.to_string());
        let style = match type_of(mark) {
            "strong" => Style::Strong,
            "em" => Style::Emphasis,
            "strike" => Style::Strike,
            "underline" => Style::Underline,
            "code" => Style::Code,
            "subsup" if attribute(mark, "type") == Some("sub") => Style::Subscript,
            "subsup" => Style::Superscript,
            "link" if let Some(href) = attribute(mark, "href") => Style::Link(href.into()),
            "textColor" => return self.placeholders.mark("color", "", source),
            "annotation" => return self.placeholders.mark("comment", "", source),
            other => return self.placeholders.mark(other, "", source),
        };
        Mark::kept(style, source)
    }
}

fn code(node: &Value) -> Block {
    let text: String =
        array(node, "content").iter().filter_map(|part| part["text"].as_str()).collect();
    let code = Code::new(attribute(node, "language").unwrap_or_default(), "", &text);
    let source = Source {
        open: shell_without(node, &["content"]),
        body: node.to_string(),
        close: String::new(),
    };
    Block::kept(Kind::Code(code), Arc::new(source))
}

/// Uploaded media have an id and no name, so only an image with an address reads as one.
fn external_image(node: &Value) -> Option<Block> {
    let [media] = array(node, "content") else { return None };
    let image = Atom::image(attribute(media, "alt").unwrap_or_default(), attribute(media, "url")?);
    Some(Block::kept(Kind::Paragraph, Source::implied()).with_inlines(vec![Inline::kept(
        image,
        &[],
        &node.to_string(),
    )]))
}

fn atom(node: &Value) -> Option<Atom> {
    match type_of(node) {
        "hardBreak" => Some(Atom::Break),
        "text" if node["text"] == "" => Some(Atom::Hidden),
        "mention" => {
            let name = attribute(node, "text").unwrap_or_default().trim_start_matches('@');
            Some(Atom::mention(UserId::Account(attribute(node, "id")?.to_owned()), name))
        }
        "emoji" => {
            let short_name = attribute(node, "shortName")?;
            let text = || Atom::Text(attribute(node, "text").unwrap_or(short_name).to_owned());
            Some(emoji::by_short_name(short_name).map_or_else(text, Atom::Emoji))
        }
        "status" => Atom::status(
            &attribute(node, "color")?.replace("neutral", "grey"),
            attribute(node, "text")?,
        ),
        "date" => {
            let time =
                DateTime::from_timestamp_millis(attribute(node, "timestamp")?.parse().ok()?)?;
            Some(Atom::Date(time.date_naive()))
        }
        _ => None,
    }
}

fn name(node: &Value) -> &str {
    match type_of(node) {
        "mediaSingle" | "mediaGroup" | "mediaInline" => "attachment",
        other => attribute(node, "extensionKey").unwrap_or(other),
    }
}

fn label(node: &Value) -> String {
    let own = node["text"]
        .as_str()
        .or_else(|| ["text", "title", "alt", "url"].iter().find_map(|name| attribute(node, name)));
    let parts = own.map(str::to_owned).into_iter().chain(array(node, "content").iter().map(label));
    parts.collect::<Vec<_>>().join(" ")
}
