use std::iter;
use std::mem::discriminant;

use super::write_inline::{self, Context, write_placeholder};
use super::{Known, cell, escape};
use crate::placeholders::{PlaceholderId, Shape};
use crate::tree::{Atom, Block, Code, Kind, List, Panel};

pub(crate) fn write(root: &Block, known: &Known) -> String {
    Writer { known }.children(root)
}

struct Writer<'a> {
    known: &'a Known,
}

impl Writer<'_> {
    fn children(&self, parent: &Block) -> String {
        let mut out = String::new();
        let mut previous: Option<&Block> = None;
        let mut other_marker = false;
        for block in parent.visible_children() {
            if let Some(previous) = previous {
                let is_tight = matches!(parent.kind, Kind::Item { .. })
                    && previous.kind == Kind::Paragraph
                    && can_interrupt_paragraph(block);
                out.push_str(if is_tight { "\n" } else { "\n\n" });
                other_marker = would_join(previous, block) && !other_marker;
            }
            out.push_str(&self.block(block, other_marker));
            previous = Some(block);
        }
        out
    }

    fn block(&self, block: &Block, other_marker: bool) -> String {
        let line = |context| write_inline::write(&block.inlines, context, self.known);
        match &block.kind {
            Kind::Paragraph => line(Context::Paragraph),
            Kind::Heading(level) => {
                format!("{} {}", "#".repeat(usize::from(*level)), line(Context::Heading))
            }
            Kind::Code(code) => fenced(code),
            Kind::Quote => quoted(&self.children(block), block),
            Kind::Panel(panel) => {
                let starts_with_text = block
                    .visible_children()
                    .next()
                    .is_some_and(|first| first.kind == Kind::Paragraph);
                let separator = if starts_with_text { "\n" } else { "\n\n" };
                let text = format!("[!{}]{separator}{}", alert(*panel), self.children(block));
                quoted(text.trim_end_matches('\n'), block)
            }
            Kind::List(list) => self.list(*list, block, other_marker),
            Kind::Rule => "---".to_owned(),
            Kind::Table => self.table(block),
            Kind::Placeholder(id) => self.placeholder(*id, block),
            _ => self.children(block),
        }
    }

    fn placeholder(&self, id: PlaceholderId, block: &Block) -> String {
        let placeholder = self.known.placeholders.get(id);
        let mut parts = vec![write_placeholder(placeholder, self.known)];
        if placeholder.shape == Shape::Container {
            parts.extend([self.children(block), ["{{/", &placeholder.name, "}}"].concat()]);
            parts.retain(|part| !part.is_empty());
        }
        parts.join("\n\n")
    }

    fn list(&self, list: List, block: &Block, other_marker: bool) -> String {
        let (bullet, dot) = if other_marker { ('+', ')') } else { ('-', '.') };
        let items = block.visible_children().zip(0..).map(|(item, index)| {
            let marker = match list {
                List::Numbers { start } => format!("{}{dot} ", start + index),
                List::Bullets | List::Tasks => format!("{bullet} "),
            };
            let content = self.children(item);
            let first = item.visible_children().next().map(|block| &block.kind);
            let text = match (&item.kind, first) {
                (Kind::Item { done: Some(done) }, _) => {
                    let separator = if first == Some(&Kind::Paragraph) { " " } else { "\n" };
                    let text = format!("[{}]{separator}{content}", if *done { 'x' } else { ' ' });
                    text.trim_end_matches('\n').to_owned()
                }
                // `- ---` and `- - -` are rules.
                (_, Some(Kind::Rule | Kind::List(_))) => format!("\n{content}"),
                _ if content.lines().next().is_some_and(is_dashes) => format!("\\{content}"),
                _ => content,
            };
            prefix(&marker, &" ".repeat(marker.len()), &text)
        });
        items.collect::<Vec<_>>().join("\n")
    }

    fn table(&self, table: &Block) -> String {
        let cells =
            |row: &Block| row.visible_children().map(|cell| self.cell(cell)).collect::<Vec<_>>();
        let width =
            table.visible_children().map(|row| row.visible_children().count()).max().unwrap_or(1);
        let mut rows = table.visible_children().peekable();
        let mut header = rows.next_if(|row| is_header(row)).map(cells).unwrap_or_default();
        header.resize(width, String::new());

        let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
        let head = [line(header), format!("{}|", "|-".repeat(width))];
        head.into_iter().chain(rows.map(cells).map(line)).collect::<Vec<_>>().join("\n")
    }

    fn cell(&self, cell: &Block) -> String {
        let Kind::Cell { span, .. } = cell.kind else { return cell::COVERED.to_owned() };
        let mut parts = Vec::from_iter(
            span.map(|id| write_placeholder(self.known.placeholders.get(id), self.known)),
        );
        let is_one_line = |block: &Block| {
            block.kind == Kind::Paragraph
                && block.inlines.iter().all(|inline| inline.atom != Atom::Break)
        };
        match cell.visible_children().collect::<Vec<_>>()[..] {
            [] => {}
            [only] if is_one_line(only) => {
                parts.push(write_inline::write(&only.inlines, Context::Cell, self.known))
            }
            _ => {
                parts.push(self.children(cell));
                return cell::fold(&parts.join("\n\n"));
            }
        }
        cell::escape_pipes(&parts.join(" "))
    }
}

fn is_dashes(line: &str) -> bool {
    line.starts_with("--") && line.chars().all(|c| matches!(c, '-' | ' ' | '\t'))
}

fn is_header(row: &Block) -> bool {
    let has_body_cell =
        row.children.iter().any(|cell| matches!(cell.kind, Kind::Cell { header: false, .. }));
    !has_body_cell && !row.visible_children().all(Block::is_empty_cell)
}

fn can_interrupt_paragraph(block: &Block) -> bool {
    match block.kind {
        Kind::List(List::Bullets | List::Numbers { start: 1 }) => {
            let first =
                block.visible_children().next().and_then(|item| item.visible_children().next());
            first.is_some_and(|first| first.kind == Kind::Paragraph)
        }
        Kind::List(List::Tasks) | Kind::Code(_) => true,
        _ => false,
    }
}

/// Whether two lists in a row would be read as one, were their markers alike.
fn would_join(first: &Block, second: &Block) -> bool {
    match (&first.kind, &second.kind) {
        (Kind::List(first), Kind::List(second)) => discriminant(first) == discriminant(second),
        _ => false,
    }
}

fn quoted(text: &str, quote: &Block) -> String {
    let endings =
        iter::successors(quote.visible_children().last(), |block| block.visible_children().last());
    let last =
        endings.take_while(|block| matches!(block.kind, Kind::List(_) | Kind::Item { .. })).last();
    // After an empty item, the parser would end the list around the quote too.
    let ends_in_empty_item = last.is_some_and(|last| last.visible_children().next().is_none());
    prefix("> ", "> ", text) + if ends_in_empty_item { " &#32;" } else { "" }
}

fn fenced(Code { language, title, text }: &Code) -> String {
    let fence = escape::backticks(text, 3);
    let title = if title.is_empty() {
        String::new()
    } else {
        format!(" title=\"{}\"", title.replace('&', "\\&"))
    };
    format!("{fence}{language}{title}\n{text}\n{fence}")
}

fn prefix(first: &str, others: &str, text: &str) -> String {
    let prefixes = iter::once(first).chain(iter::repeat(others));
    let lines = prefixes.zip(text.split('\n')).map(|(prefix, line)| match line {
        "" => prefix.trim_end().to_owned(),
        _ => [prefix, line].concat(),
    });
    lines.collect::<Vec<_>>().join("\n")
}

fn alert(panel: Panel) -> &'static str {
    match panel {
        Panel::Note => "NOTE",
        Panel::Tip => "TIP",
        Panel::Important => "IMPORTANT",
        Panel::Warning => "WARNING",
        Panel::Caution => "CAUTION",
    }
}
