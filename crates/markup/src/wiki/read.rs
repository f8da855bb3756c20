use std::sync::Arc;

use super::syntax::{BLANK, Macro, PANELS, Start, block_start, check_box};
use super::{read_inline, spans};
use crate::error::{Error, deeper};
use crate::placeholders::Placeholders;
use crate::tree::{Block, Code, Kind, List, Source};

pub(crate) fn read(source: &str, placeholders: &mut Placeholders) -> Result<Block, Error> {
    let (children, tail) = Reader { rest: source, placeholders }.blocks(0)?;
    Ok(Block::kept(Kind::Document, Source::around("", tail)).with_children(children))
}

struct Reader<'a, 'p> {
    rest: &'a str,
    placeholders: &'p mut Placeholders,
}

impl<'a> Reader<'a, '_> {
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn take_gap(&mut self) -> &'a str {
        self.take(spans::gap(self.rest))
    }

    /// What comes next, unless a blank line or the end comes first.
    fn adjoining(&self) -> Option<&'a str> {
        let (gap, next) = self.rest.split_at(spans::gap(self.rest));
        (gap.matches('\n').count() < 2 && !next.is_empty()).then_some(next)
    }

    /// All the blocks that are left, and the white space after them.
    fn blocks(&mut self, depth: usize) -> Result<(Vec<Block>, &'a str), Error> {
        let mut blocks = Vec::new();
        loop {
            let gap = self.take_gap();
            if self.rest.is_empty() {
                return Ok((blocks, gap));
            }
            let mut block = self.block(depth)?;
            block.gap = gap.to_owned();
            blocks.push(block);
        }
    }

    fn inner_blocks(
        &mut self,
        text: &'a str,
        depth: usize,
    ) -> Result<(Vec<Block>, &'a str), Error> {
        Reader { rest: text, placeholders: self.placeholders }.blocks(deeper(depth)?)
    }

    fn block(&mut self, depth: usize) -> Result<Block, Error> {
        if let Some(fence) = Macro::fence(self.rest) {
            return self.fenced(&fence, depth);
        }
        Ok(match block_start(self.rest) {
            Some(Start::Heading(level)) => {
                let source = Source::whole(self.take("h1. ".len()));
                self.line(Kind::Heading(level), source, true)
            }
            Some(Start::Quote) => {
                let source = Source::whole(self.take("bq. ".len()));
                let text = self.line(Kind::Paragraph, Source::implied(), true);
                Block::kept(Kind::Quote, source).with_children(vec![text])
            }
            Some(Start::Rule) => {
                let length = self.rest.bytes().take_while(|&b| b == b'-').count();
                Block::kept(Kind::Rule, Source::whole(self.take(length)))
            }
            Some(Start::Item { marker }) => self.list(&marker[..1], depth)?,
            Some(Start::Row) => self.table(depth)?,
            None => self.line(Kind::Paragraph, Source::implied(), false),
        })
    }

    fn line(&mut self, kind: Kind, source: Arc<Source>, one_line: bool) -> Block {
        let text = self.take(spans::paragraph(self.rest, one_line));
        Block::kept(kind, source).with_inlines(read_inline::read(text, self.placeholders))
    }

    fn fenced(&mut self, fence: &Macro, depth: usize) -> Result<Block, Error> {
        let (body_end, end) = fence.extent(self.rest);
        let whole = self.take(end);
        let (open, body, close) =
            (&whole[..fence.length], &whole[fence.length..body_end], &whole[body_end..]);
        if fence.is_code() {
            return Ok(code(fence, open, body, close));
        }
        let (children, tail) = self.inner_blocks(body, depth)?;
        let source = Source::around(open, [tail, close].concat());
        let block = match PANELS.iter().find(|(parameters, _)| *parameters == fence.parameters) {
            _ if fence.name == "quote" => Block::kept(Kind::Quote, source),
            Some(&(_, panel)) => Block::kept(Kind::Panel(panel), source),
            None => self.placeholders.container(
                "panel",
                fence.parameter("title").unwrap_or_default(),
                source,
            ),
        };
        Ok(block.with_children(children))
    }

    /// The marker of the item that comes next, and whether that is a task and done.
    fn next_item(&self) -> Option<(&'a str, Option<bool>)> {
        let next = self.adjoining()?;
        let Start::Item { marker } = block_start(next)? else { return None };
        let text = &next[marker.len() + 1..];
        let done = [false, true]
            .into_iter()
            .find(|&done| !marker.ends_with('#') && text.starts_with(check_box(done)));
        Some((marker, done))
    }

    /// The list whose items have the marker `path`, such as `#*`.
    fn list(&mut self, path: &str, depth: usize) -> Result<Block, Error> {
        let depth = deeper(deeper(depth)?)?;
        let is_tasks =
            self.next_item().is_some_and(|(marker, done)| marker == path && done.is_some());
        let mut items: Vec<Block> = Vec::new();
        while let Some((marker, done)) = self.next_item() {
            let is_own = marker.len() == path.len() && marker.ends_with('#') == path.ends_with('#');
            let skips_a_level = marker.len() > path.len() && items.is_empty();
            if !(skips_a_level || is_own && done.is_some() == is_tasks) {
                break;
            }
            let gap = self.take_gap();
            let mut item = if skips_a_level {
                Block::kept(Kind::Item { done: None }, Source::implied())
            } else {
                let length = marker.len() + 1 + done.map_or(0, |done| check_box(done).len());
                Block::kept(Kind::Item { done }, Source::whole(self.take(length)))
            };
            item.gap = gap.to_owned();
            item.children = self.item_content(path.len(), !skips_a_level, depth)?;
            items.push(item);
        }
        let list = match path.ends_with('#') {
            true => List::numbers(None),
            false if is_tasks => List::Tasks,
            false => List::Bullets,
        };
        Ok(Block::kept(Kind::List(list), Source::implied()).with_children(items))
    }

    fn item_content(
        &mut self,
        level: usize,
        after_marker: bool,
        depth: usize,
    ) -> Result<Vec<Block>, Error> {
        let mut blocks = Vec::new();
        let on_its_line = self.rest.trim_start_matches(BLANK);
        let starts_block = Macro::fence(on_its_line).is_some()
            || matches!(block_start(on_its_line), Some(Start::Heading(_)));
        if after_marker && !on_its_line.starts_with('\n') {
            let gap = self.take(self.rest.len() - on_its_line.len());
            let first = if starts_block {
                self.block(depth)?
            } else {
                self.line(Kind::Paragraph, Source::implied(), false)
            };
            blocks.push(Block { gap: gap.to_owned(), ..first });
        }
        while let Some(next) = self.adjoining() {
            let nested = match block_start(next) {
                Some(Start::Item { marker }) if marker.len() > level => Some(&marker[..=level]),
                Some(_) => break,
                None => None,
            };
            let gap = self.take_gap();
            let block = match nested {
                Some(path) => self.list(path, depth)?,
                None => self.block(depth)?,
            };
            blocks.push(Block { gap: gap.to_owned(), ..block });
        }
        Ok(blocks)
    }

    fn table(&mut self, depth: usize) -> Result<Block, Error> {
        let mut rows = Vec::new();
        while self.adjoining().is_some_and(|next| next.starts_with('|')) {
            let gap = self.take_gap();
            rows.push(Block { gap: gap.to_owned(), ..self.row(deeper(deeper(depth)?)?)? });
        }
        Ok(Block::kept(Kind::Table, Source::implied()).with_children(rows))
    }

    fn row(&mut self, depth: usize) -> Result<Block, Error> {
        let mut cells = Vec::new();
        let mut close = "";
        while self.rest.starts_with('|') {
            let bars = self.take(if self.rest.starts_with("||") { 2 } else { 1 });
            if self.rest.trim_start_matches(BLANK).chars().next().is_none_or(|next| next == '\n') {
                close = bars;
                break;
            }
            let text = self.take(spans::cell(self.rest));
            let (children, tail) = self.inner_blocks(text, depth)?;
            let kind = Kind::Cell { header: bars == "||", span: None };
            cells.push(Block::kept(kind, Source::around(bars, tail)).with_children(children));
        }
        Ok(Block::kept(Kind::Row, Source::around("", close)).with_children(cells))
    }
}

/// The line ends after the opening tag and before the closing one are not part of the code.
fn code(fence: &Macro, open: &str, body: &str, close: &str) -> Block {
    let inside = body.strip_prefix("\r\n").or_else(|| body.strip_prefix('\n')).unwrap_or(body);
    let text = inside.strip_suffix("\r\n").or_else(|| inside.strip_suffix('\n')).unwrap_or(inside);
    let unnamed = fence.parameters.split('|').find(|parameter| !parameter.contains('='));
    let language = fence.parameter("language").or(unnamed).unwrap_or_default();
    let code = Code::new(language, fence.parameter("title").unwrap_or_default(), text);
    let source = Source { open: open.to_owned(), body: body.to_owned(), close: close.to_owned() };
    Block::kept(Kind::Code(code), Arc::new(source))
}
