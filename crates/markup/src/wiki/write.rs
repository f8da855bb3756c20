use super::syntax::{Macro, PANELS, check_box};
use super::write_inline;
use crate::error::Error;
use crate::tree::{Atom, Block, Code, Kind, List, Source, State};

const LANGUAGES: &str = "actionscript ada applescript bash c c# c++ cpp css erlang go groovy haskell html java \
    javascript js json lua none objc perl php python r ruby scala sh sql swift visualbasic xml yaml";

pub(crate) fn write(root: &Block) -> Result<String, Error> {
    let has_crlf = root.blocks().any(|block| block.gap.contains('\r'));
    let mut writer = Writer {
        out: String::new(),
        line_end: if has_crlf { "\r\n" } else { "\n" },
        unclosed: Vec::new(),
    };
    writer.children(root, &Place::default())?;
    writer.out.extend(root.source.iter().map(|source| source.close.as_str()));
    Ok(writer.out)
}

struct Writer {
    out: String,
    line_end: &'static str,
    /// The closing tags that the original left out at its end.
    unclosed: Vec<String>,
}

#[derive(Clone, Default)]
struct Place {
    /// The marker of the item that we are in.
    marker: String,
    /// Inside an item or a cell, which a blank line would end.
    tight: bool,
    /// The macros around it. None can hold another of its name.
    macros: Vec<&'static str>,
}

impl Writer {
    fn children(&mut self, parent: &Block, place: &Place) -> Result<(), Error> {
        let mut previous: Option<&Block> = None;
        for block in &parent.children {
            self.out.extend(self.unclosed.drain(..).filter(|_| !block.in_place));
            let is_original = block.state != State::New
                && previous.is_none_or(|previous| previous.state != State::New);
            let (least, usual) = line_ends(parent, previous, block, place);
            let has = block.gap.matches('\n').count();
            let needs = if is_original { least } else { usual };
            if block.in_place || has >= needs {
                self.out.push_str(&block.gap);
            } else {
                self.out.push_str(&self.line_end.repeat(usual));
            }
            self.block(block, place)?;

            previous = Some(block);
        }
        Ok(())
    }

    fn block(&mut self, block: &Block, place: &Place) -> Result<(), Error> {
        let source = block.source.as_deref();
        let open = |default: &str| source.map_or(default, |source| &source.open).to_owned();
        match &block.kind {
            Kind::Paragraph => self.line("", block)?,
            Kind::Heading(level) => self.line(&open(&format!("h{level}. ")), block)?,
            Kind::Rule => self.out.push_str(&open("----")),
            Kind::Code(code) => self.code(code, block)?,
            Kind::Quote if open("").starts_with("bq") && is_one_line(block) => {
                self.out.push_str(&open(""));
                self.children(block, place)?;
            }
            Kind::Quote => self.fenced("quote", "{quote}", block, place)?,
            Kind::Panel(panel) => {
                let color =
                    PANELS.iter().find(|(_, known)| known == panel).map_or("", |(color, _)| color);
                self.fenced("panel", &format!("{{panel:{color}}}"), block, place)?;
            }
            Kind::Placeholder(_) => self.fenced("panel", "{panel}", block, place)?,
            Kind::List(list) => {
                let marker = list_marker(*list, block, &place.marker);
                self.children(block, &Place { marker, tight: true, ..place.clone() })?;
            }
            Kind::Item { done } => {
                let check_box = done.map_or("", check_box);
                match source {
                    Some(source) if block.state == State::Kept => self.out.push_str(&source.open),
                    _ => self.out.extend([&place.marker, " ", check_box]),
                }
                self.children(block, place)?;
            }
            Kind::Table if place.tight && block.state == State::New => {
                return Err(Error::Unsupported(
                    "Jira cannot put a table inside a list or a table; move it out".to_owned(),
                ));
            }
            Kind::Row => {
                self.children(block, place)?;
                let last = block.children.last().map_or("|", bars);
                self.out.push_str(source.map_or(last, |source| &source.close));
            }
            Kind::Cell { .. } | Kind::Covered => self.cell(block, place)?,
            Kind::Table | Kind::Document | Kind::Hidden => self.children(block, place)?,
        }
        Ok(())
    }

    fn line(&mut self, open: &str, block: &Block) -> Result<(), Error> {
        self.out.extend([open, &write_inline::write(block, self.line_end)?]);
        Ok(())
    }

    fn cell(&mut self, cell: &Block, place: &Place) -> Result<(), Error> {
        self.out.push_str(bars(cell));
        let start = self.out.len();
        self.children(cell, &Place { marker: String::new(), tight: true, ..place.clone() })?;
        self.out.extend(cell.source.iter().map(|source| source.close.as_str()));
        if self.out.len() == start && cell.state != State::Kept {
            self.out.push(' ');
        }
        Ok(())
    }

    fn fenced(
        &mut self,
        name: &'static str,
        new_tag: &str,
        block: &Block,
        place: &Place,
    ) -> Result<(), Error> {
        if block.state == State::New && place.macros.contains(&name) {
            return self.children(&Block { kind: Kind::Document, ..block.clone() }, place);
        }
        let source = block.source.as_deref().filter(|source| source.open.starts_with('{'));
        self.out.push_str(source.map_or(new_tag, |source| &source.open));
        self.children(
            block,
            &Place { macros: [&place.macros[..], &[name]].concat(), ..Place::default() },
        )?;
        self.close(name, source);
        Ok(())
    }

    fn close(&mut self, name: &str, source: Option<&Source>) {
        let closer = format!("{{{name}}}");
        match source {
            Some(source) if !source.close.ends_with('}') => {
                self.out.push_str(&source.close);
                self.unclosed.push(closer);
            }
            Some(source) => {
                self.unclosed.clear();
                self.out.push_str(&source.close);
            }
            None => self.out.extend([self.line_end, &closer]),
        }
    }

    /// Nothing escapes inside a code macro, so code that holds its closing tag goes in the other.
    fn code(&mut self, code: &Code, block: &Block) -> Result<(), Error> {
        let original = block
            .source
            .as_deref()
            .and_then(|source| Some((source, Macro::leading(&source.open)?.name)));
        if let (Some((source, name)), State::Kept) = (original, block.state) {
            self.out.extend([source.open.as_str(), &source.body]);
            self.close(name, Some(source));
            return Ok(());
        }
        let fits = |name: &&str| !code.text.contains(&format!("{{{name}}}"));
        // `{code}` takes no language for Java, and prints an error above one that it does not know.
        let is_known = LANGUAGES.split(' ').any(|known| known == code.language);
        let names = if is_known { ["code", "noformat"] } else { ["noformat", "code"] };
        let (name, open) = match (original, names.into_iter().find(fits)) {
            (Some((source, name)), _) if fits(&name) => (name, source.open.clone()),
            (_, Some(name)) => (name, code_tag(name, code)),
            (_, None) => {
                return Err(Error::Unsupported(
                    "Jira cannot show code that holds both {code} and {noformat}; split the block between them".to_owned(),
                ));
            }
        };
        let (before, after) = match original {
            Some((source, _)) if !code.text.contains('\n') => {
                (source.body.starts_with(['\r', '\n']), source.body.ends_with('\n'))
            }
            Some((source, _)) => (true, source.body.ends_with('\n') || code.text.ends_with('\n')),
            None => (true, true),
        };
        let line_end = |wanted| if wanted { self.line_end } else { "" };
        let text = code.text.replace('\n', self.line_end);
        self.out
            .push_str(&[&open, line_end(before), &text, line_end(after), "{", name, "}"].concat());
        Ok(())
    }
}

fn code_tag(name: &str, code: &Code) -> String {
    let mut parameters = Vec::new();
    match (name, code.language.as_str()) {
        (_, "") => {}
        ("code", language) => parameters.push(language.to_owned()),
        (_, language) => parameters.push(format!("language={language}")),
    }
    if !code.title.is_empty() {
        parameters.push(format!("title={}", code.title.replace(['|', '{', '}'], " ")));
    }
    let separator = if parameters.is_empty() { "" } else { ":" };
    format!("{{{name}{separator}{}}}", parameters.join("|"))
}

fn bars(cell: &Block) -> &'static str {
    if matches!(cell.kind, Kind::Cell { header: true, .. }) { "||" } else { "|" }
}

/// Without one, its last cell would go on into the next line.
fn ends_with_bar(table: &Block) -> bool {
    table
        .children
        .last()
        .is_some_and(|row| row.source.as_ref().is_none_or(|source| !source.close.is_empty()))
}

fn is_one_line(quote: &Block) -> bool {
    let is_plain = |text: &Block| {
        text.kind == Kind::Paragraph && text.inlines.iter().all(|inline| inline.atom != Atom::Break)
    };
    quote.state == State::Kept || matches!(&quote.children[..], [text] if is_plain(text))
}

/// The marker that the list's items already have, or else the usual one.
fn list_marker(list: List, block: &Block, outer: &str) -> String {
    let mut sources = block.children.iter().filter_map(|item| item.source.as_ref());
    match sources.find_map(|source| source.open.split_whitespace().next()) {
        Some(marker) => marker.to_owned(),
        None => format!(
            "{}{}",
            outer.replace('-', "*"),
            if matches!(list, List::Numbers { .. }) { '#' } else { '*' }
        ),
    }
}

/// The fewest line ends that keep `block` apart from what is before it, and how many we write.
fn line_ends(
    parent: &Block,
    previous: Option<&Block>,
    block: &Block,
    place: &Place,
) -> (usize, usize) {
    let is_fenced = |block: &Block| match block.kind {
        Kind::Code(_) | Kind::Panel(_) | Kind::Placeholder(_) => true,
        Kind::Quote => block.source.as_ref().is_none_or(|source| source.open.starts_with('{')),
        _ => false,
    };

    let Some(previous) = previous else {
        return match (&parent.kind, &block.kind) {
            (Kind::Item { .. }, Kind::List(_) | Kind::Rule) => (1, 1),
            _ if is_fenced(parent) => (0, 1),
            _ => (0, 0),
        };
    };
    let usual = if place.tight || parent.kind == Kind::Table { 1 } else { 2 };
    let least = match (&previous.kind, &block.kind) {
        _ if parent.kind == Kind::Row => return (0, 0),

        (Kind::List(_), Kind::Heading(_) | Kind::Rule | Kind::Table) => 1,
        (Kind::List(a), Kind::List(b)) if a != b => 1,
        (Kind::Table, next) if *next != Kind::Table && ends_with_bar(previous) => 1,
        (Kind::Paragraph, Kind::Paragraph) | (Kind::List(_) | Kind::Table, _) => usual,
        _ if is_fenced(previous) || is_fenced(block) => 0,
        _ => 1,
    };
    (least, usual)
}
