use std::mem;

use serde_json::{Value, json};

use super::{PANELS, array, nesting, parse, type_of, write_inline};
use crate::error::Error;
use crate::tree::{Atom, Block, Code, Inline, Kind, List, State};

pub(crate) fn write(root: &Block) -> Result<String, Error> {
    let mut writer = Writer { seed: blake3::Hasher::new() };
    let mut document = writer.shell(root)?;
    // New ids differ from those of earlier edits, because the ids that are there go into them.
    for source in root.blocks().filter_map(|block| block.source.as_ref()) {
        writer.seed.update(source.open.as_bytes());
    }
    document["content"] = writer.children("doc", &root.children)?.into();
    Ok(document.to_string())
}

struct Writer {
    seed: blake3::Hasher,
}

fn with_content(mut node: Value, content: Vec<Value>) -> Value {
    if !content.is_empty() {
        node["content"] = content.into();
    }
    node
}

impl Writer {
    fn local_id(&mut self) -> String {
        self.seed.update(b"+").finalize().to_hex()[..16].to_owned()
    }

    fn shell(&mut self, block: &Block) -> Result<Value, Error> {
        if let Some(source) = block.source.as_ref().filter(|source| !source.is_implied()) {
            return parse(&source.open);
        }
        Ok(match &block.kind {
            Kind::Document => json!({ "version": 1, "type": "doc" }),
            Kind::Heading(level) => json!({ "type": "heading", "attrs": { "level": level } }),
            Kind::Code(Code { language, .. }) if language.is_empty() => {
                json!({ "type": "codeBlock" })
            }
            Kind::Code(code) => {
                json!({ "type": "codeBlock", "attrs": { "language": code.language } })
            }
            Kind::Quote => json!({ "type": "blockquote" }),
            Kind::Panel(panel) => {
                let name = PANELS.iter().find(|(_, known)| known == panel).map(|(name, _)| name);
                json!({ "type": "panel", "attrs": { "panelType": name } })
            }
            Kind::List(List::Bullets) => json!({ "type": "bulletList" }),
            Kind::List(List::Numbers { start: 1 }) => json!({ "type": "orderedList" }),
            Kind::List(List::Numbers { start }) => {
                json!({ "type": "orderedList", "attrs": { "order": start } })
            }
            Kind::List(List::Tasks) => self.task_list(),
            Kind::Item { done: None } => json!({ "type": "listItem" }),
            Kind::Item { done: Some(_) } => {
                json!({ "type": "taskItem", "attrs": { "localId": self.local_id() } })
            }
            Kind::Rule => json!({ "type": "rule" }),
            Kind::Table => json!({ "type": "table" }),
            Kind::Row => json!({ "type": "tableRow", "content": [] }),
            Kind::Cell { header: true, .. } => json!({ "type": "tableHeader" }),
            Kind::Cell { header: false, .. } => json!({ "type": "tableCell" }),
            Kind::Paragraph | Kind::Covered | Kind::Hidden | Kind::Placeholder(_) => {
                json!({ "type": "paragraph" })
            }
        })
    }

    fn task_list(&mut self) -> Value {
        json!({ "type": "taskList", "attrs": { "localId": self.local_id() } })
    }

    fn children(&mut self, parent: &str, blocks: &[Block]) -> Result<Vec<Value>, Error> {
        let mut content = Vec::new();
        for block in blocks {
            for node in self.nodes(block)? {
                match block.state {
                    State::New => nesting::place(parent, node, &mut content)?,
                    State::Kept | State::Edited => content.push(node),
                }
            }
        }
        Ok(content)
    }

    fn nodes(&mut self, block: &Block) -> Result<Vec<Value>, Error> {
        let mut node = self.shell(block)?;
        let content = match (&block.kind, &block.source) {
            (Kind::Covered, _) => return Ok(Vec::new()),
            (Kind::Paragraph, _) => return paragraphs(&node, &block.inlines),
            (Kind::List(List::Tasks), _) => return self.tasks(node, block),
            (Kind::Heading(_), _) => write_inline::write(&block.inlines)?,
            (Kind::Code(_), Some(source)) if block.state == State::Kept => {
                return Ok(vec![parse(&source.body)?]);
            }
            (Kind::Code(code), _) if code.text.is_empty() => Vec::new(),
            (Kind::Code(code), _) => vec![json!({ "type": "text", "text": code.text })],
            _ => self.children(type_of(&node), &block.children)?,
        };
        node = with_content(node, content);
        if block.state != State::Kept {
            complete(&mut node)?;
        }
        Ok(vec![node])
    }

    /// A task holds text and nothing else. Its other blocks follow it, and cut the list in two.
    fn tasks(&mut self, mut list: Value, block: &Block) -> Result<Vec<Value>, Error> {
        let (mut nodes, mut items) = (Vec::new(), Vec::new());
        for item in &block.children {
            let (task, others) = self.task(item)?;
            items.push(task);
            for node in self.children("doc", others)? {
                if type_of(&node) == "taskList" && !items.is_empty() {
                    items.push(node);
                    continue;
                }
                if !items.is_empty() {
                    let finished = mem::replace(&mut list, self.task_list());
                    nodes.push(with_content(finished, mem::take(&mut items)));
                }
                nodes.push(node);
            }
        }
        if !items.is_empty() || nodes.is_empty() {
            nodes.push(with_content(list, items));
        }
        Ok(nodes)
    }

    /// A task, and those of its blocks that it cannot hold.
    fn task<'a>(&mut self, item: &'a Block) -> Result<(Value, &'a [Block]), Error> {
        let mut task = self.shell(item)?;
        if item.state != State::Kept {
            let state =
                if item.kind == (Kind::Item { done: Some(true) }) { "DONE" } else { "TODO" };
            let mut attributes = task["attrs"].as_object().cloned().unwrap_or_default();
            attributes.insert("state".to_owned(), state.into());
            task["attrs"] = attributes.into();
        }
        let (content, others) = match item.children.split_first() {
            _ if type_of(&task) == "blockTaskItem" => {
                let own = item.children.iter().take_while(|block| {
                    matches!(block.kind, Kind::Paragraph | Kind::Placeholder(_))
                });
                let (own, others) = item.children.split_at(own.count());
                (self.children("blockTaskItem", own)?, others)
            }
            Some((text, others)) if text.kind == Kind::Paragraph => {
                (write_inline::write(&text.inlines)?, others)
            }
            _ => (Vec::new(), item.children.as_slice()),
        };
        task = with_content(task, content);
        if item.state != State::Kept {
            complete(&mut task)?;
        }
        Ok((task, others))
    }
}

/// Gives a node the content that ADF requires of it.
fn complete(node: &mut Value) -> Result<(), Error> {
    let needs_block = [
        "blockquote",
        "panel",
        "listItem",
        "blockTaskItem",
        "tableCell",
        "tableHeader",
        "expand",
        "nestedExpand",
        "layoutColumn",
        "bodiedExtension",
        "bodiedSyncBlock",
    ];
    let count = array(node, "content").len();
    if type_of(node) == "layoutSection" && count < 2 {
        return Err(Error::Unsupported(
            "a section needs two columns or more; keep them, or remove the section".to_owned(),
        ));
    }
    if count == 0 && needs_block.contains(&type_of(node)) {
        node["content"] = json!([{ "type": "paragraph" }]);
    }
    Ok(())
}

/// An image is a block in ADF, so it cuts its paragraph in two.
fn paragraphs(shell: &Value, inlines: &[Inline]) -> Result<Vec<Value>, Error> {
    let is_image = |inline: &Inline| matches!(inline.atom, Atom::Image { .. });
    if !inlines.iter().any(is_image) {
        return Ok(vec![with_content(shell.clone(), write_inline::write(inlines)?)]);
    }
    let mut nodes = Vec::new();
    for run in inlines.chunk_by(|a, b| !is_image(a) && !is_image(b)) {
        match run {
            [Inline { atom: Atom::Image { .. }, source: Some(source), .. }] => {
                nodes.push(parse(source)?)
            }
            [Inline { atom: Atom::Image { alt, target }, marks, .. }] => {
                nodes.push(write_inline::image(alt, target, marks)?)
            }
            _ if run.iter().all(Inline::is_blank) => {}
            _ => nodes.push(with_content(shell.clone(), write_inline::write(run)?)),
        }
    }
    Ok(nodes)
}
