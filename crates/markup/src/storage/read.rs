use std::slice;
use std::sync::Arc;

use super::PANELS;
use super::read_inline;
use super::xml::{self, Element, Node};
use crate::error::Error;
use crate::placeholders::Placeholders;
use crate::tables::{Cell, Grid};
use crate::tree::{Block, Code, Kind, List, Source};

const BLOCKS: [&str; 20] = [
    "p",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "ul",
    "ol",
    "table",
    "blockquote",
    "pre",
    "hr",
    "div",
    "dl",
    "ac:task-list",
    "ac:layout",
    "ac:layout-section",
    "ac:layout-cell",
    "ac:adf-extension",
];

pub(crate) fn read(source: &str, placeholders: &mut Placeholders) -> Result<Block, Error> {
    let text = source.trim_start_matches('\u{feff}');
    let children = Reader { placeholders }.blocks(&xml::parse(text)?);
    let byte_order_mark = &source[..source.len() - text.len()];
    Ok(Block::kept(Kind::Document, Source::whole(byte_order_mark)).with_children(children))
}

struct Reader<'a> {
    placeholders: &'a mut Placeholders,
}

fn is_block(element: &Element) -> bool {
    let has_body = || element.elements().any(|child| child.name.ends_with("-text-body"));
    let is_inline_macro = || element.parameter("atlassian-macro-output-type") == "INLINE";
    BLOCKS.contains(&element.name.as_str())
        || (element.macro_name().is_some() && has_body() && !is_inline_macro())
}

fn hidden(source: &str) -> Block {
    Block::kept(Kind::Hidden, Source::whole(source))
}

/// The source of `element` around the content of `holder`.
fn shell(element: &Element, holder: &Element) -> Arc<Source> {
    let (open, close) = element.around(holder);
    Source::around(open, close)
}

impl Reader<'_> {
    fn blocks(&mut self, nodes: &[Node]) -> Vec<Block> {
        let is_inline = |node: &Node| !node.element().is_some_and(is_block);
        let mut blocks = Vec::new();
        for run in nodes.chunk_by(|a, b| is_inline(a) && is_inline(b)) {
            let is_macro = |node: &Node| {
                node.element().is_some_and(|element| {
                    element.macro_name().is_some_and(|name| name != "status")
                })
            };
            if is_inline(&run[0]) && !run.iter().all(|node| node.is_filler() || is_macro(node)) {
                blocks.push(self.line(Kind::Paragraph, Source::implied(), run));
                continue;
            }
            for node in run {
                match node.element() {
                    Some(element) => self.push_block(element, &mut blocks),
                    None => blocks.push(hidden(node.raw())),
                }
            }
        }
        blocks
    }

    fn line(&mut self, kind: Kind, source: Arc<Source>, nodes: &[Node]) -> Block {
        Block::kept(kind, source).with_inlines(read_inline::read(nodes, self.placeholders))
    }

    fn push_block(&mut self, element: &Element, blocks: &mut Vec<Block>) {
        // A wrapper that shows nothing itself leaves its blocks among its siblings.
        if element.name == "div" || (element.name == "p" && element.elements().any(is_block)) {
            let (open, close) = element.around(element);
            blocks.push(hidden(open));
            blocks.extend(self.blocks(&element.children));
            blocks.push(hidden(close));
            return;
        }
        let block = self.block(element).unwrap_or_else(|| {
            let (name, label) = element.describe(None);
            self.placeholders.block(name, &label, element.raw())
        });
        blocks.push(block);
    }

    fn block(&mut self, element: &Element) -> Option<Block> {
        let source = shell(element, element);
        Some(match element.name.as_str() {
            "p" => self.line(Kind::Paragraph, source, &element.children),
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
                self.line(Kind::Heading(element.name[1..].parse().ok()?), source, &element.children)
            }
            "hr" => Block::kept(Kind::Rule, Source::whole(element.raw())),
            "blockquote" => {
                Block::kept(Kind::Quote, source).with_children(self.blocks(&element.children))
            }
            "pre" => preformatted(element),
            "ul" => self.list(List::Bullets, element)?,
            "ol" => self.list(
                List::numbers(element.attribute("start").and_then(|n| n.parse().ok())),
                element,
            )?,
            "ac:task-list" => self.list(List::Tasks, element)?,
            "table" => self.table(element)?,
            "ac:layout" => self.container("layout", "", element, element),
            "ac:layout-section" => self.container("section", "", element, element),
            "ac:layout-cell" => self.container("column", "", element, element),
            "ac:adf-extension" => {
                let node = element.child("ac:adf-node")?;
                self.container(node.attribute("type")?, "", element, node.child("ac:adf-content")?)
            }
            _ => self.macro_block(element)?,
        })
    }

    fn container(&mut self, name: &str, label: &str, element: &Element, body: &Element) -> Block {
        let container = self.placeholders.container(name, label, shell(element, body));
        container.with_children(self.blocks(&body.children))
    }

    fn macro_block(&mut self, element: &Element) -> Option<Block> {
        let name = element.macro_name()?;
        let title = element.parameter("title");
        if matches!(name, "code" | "noformat") {
            let body = element.child("ac:plain-text-body")?;
            return Some(code(
                Code::new(&element.parameter("language"), &title, &body.text()),
                element,
                body,
            ));
        }
        let body = element.child("ac:rich-text-body")?;
        Some(match PANELS.iter().find(|(known, _)| *known == name) {
            Some(&(_, panel)) if title.is_empty() => {
                Block::kept(Kind::Panel(panel), shell(element, body))
                    .with_children(self.blocks(&body.children))
            }
            _ => self.container(name, &element.describe(Some(body)).1, element, body),
        })
    }

    fn list(&mut self, list: List, element: &Element) -> Option<Block> {
        let item_name = if list == List::Tasks { "ac:task" } else { "li" };
        if !element.holds_only(&[item_name, "ul", "ol", "ac:task-list"]) {
            return None;
        }
        let mut items: Vec<Block> = Vec::new();
        for node in &element.children {
            match node.element() {
                Some(item) if item.name == item_name => items.push(self.item(item)?),
                // A list straight inside a list shows under an item of its own.
                Some(_) => {
                    let kind = Kind::Item { done: (list == List::Tasks).then_some(false) };
                    let nested = self.blocks(slice::from_ref(node));
                    items.push(Block::kept(kind, Source::implied()).with_children(nested));
                }
                None => items.push(hidden(node.raw())),
            }
        }
        Some(Block::kept(Kind::List(list), shell(element, element)).with_children(items))
    }

    fn item(&mut self, item: &Element) -> Option<Block> {
        let body = if item.name == "li" { item } else { item.child("ac:task-body")? };
        let is_complete = || {
            item.child("ac:task-status").is_some_and(|status| status.text().trim() == "complete")
        };
        let done = (item.name == "ac:task").then(is_complete);
        Some(
            Block::kept(Kind::Item { done }, shell(item, body))
                .with_children(self.blocks(&body.children)),
        )
    }

    fn table(&mut self, table: &Element) -> Option<Block> {
        let mut rows = Vec::new();
        self.push_rows(table, &mut Grid::default(), &mut rows)?;
        Some(Block::kept(Kind::Table, shell(table, table)).with_children(rows))
    }

    fn push_rows(
        &mut self,
        section: &Element,
        grid: &mut Grid,
        rows: &mut Vec<Block>,
    ) -> Option<()> {
        if !section.holds_only(&["tr", "thead", "tbody", "tfoot", "colgroup", "col"]) {
            return None;
        }
        for node in &section.children {
            match node.element() {
                Some(row) if row.name == "tr" => rows.push(self.row(row, grid)?),
                Some(inner) if !inner.name.starts_with("col") => {
                    let (open, close) = inner.around(inner);
                    rows.push(hidden(open));
                    self.push_rows(inner, grid, rows)?;
                    rows.push(hidden(close));
                }
                _ => rows.push(hidden(node.raw())),
            }
        }
        Some(())
    }

    fn row(&mut self, row: &Element, grid: &mut Grid) -> Option<Block> {
        if !row.holds_only(&["td", "th"]) {
            return None;
        }
        let mut gap = String::new();
        for node in &row.children {
            let Some(element) = node.element() else {
                gap.push_str(node.raw());
                continue;
            };
            let span = |name| element.attribute(name).and_then(|count| count.parse().ok());
            let cell = Cell {
                header: element.name == "th",
                columns: span("colspan"),
                rows: span("rowspan"),
                source: shell(element, element),
                children: self.blocks(&element.children),
            };
            grid.push(cell, &gap, self.placeholders);
            gap.clear();
        }
        let (open, close) = row.around(row);
        Some(
            Block::kept(Kind::Row, Source::around(open, gap + close))
                .with_children(grid.finish_row()),
        )
    }
}

fn preformatted(element: &Element) -> Block {
    let text = |node: &Node| match node {
        Node::Element(child) if child.name == "br" => "\n".to_owned(),
        Node::Element(child) => child.text(),
        Node::Text { text, .. } => text.to_string(),
        Node::Other(_) => String::new(),
    };
    code(
        Code::new("", "", &element.children.iter().map(text).collect::<String>()),
        element,
        element,
    )
}

fn code(code: Code, element: &Element, body: &Element) -> Block {
    let (open, close) = element.around(body);
    let source = Source {
        open: open.to_owned(),
        body: body.raw_content().to_owned(),
        close: close.to_owned(),
    };
    Block::kept(Kind::Code(code), Arc::new(source))
}
