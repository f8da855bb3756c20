//! Styled lines. Nothing on a sheet is cut or hidden: a long line wraps under its own start.

use anstyle::Style;
use unicode_width::UnicodeWidthChar;

use super::style::PLAIN;
use super::visible::stand_in;

/// Text is never squeezed into fewer columns than this.
const NARROWEST: usize = 20;
const BAR: &str = "┃ ";

#[derive(Clone)]
pub(crate) struct Span {
    style: Style,
    text: String,
}

pub(crate) fn span(style: Style, text: impl Into<String>) -> Span {
    Span { style, text: text.into() }
}

#[derive(Default)]
pub(crate) struct Sheet {
    /// The colour of a bar down the left side.
    bar: Option<Style>,
    lines: Vec<Line>,
}

struct Line {
    lead: Vec<Span>,
    body: Vec<Span>,
}

#[derive(Clone, Copy)]
struct Cell {
    style: Style,
    character: char,
}

impl Sheet {
    pub(crate) fn with_bar(style: Style) -> Self {
        Self { bar: Some(style), lines: Vec::new() }
    }

    pub(crate) fn blank(&mut self) {
        self.line([]);
    }

    pub(crate) fn line(&mut self, body: impl Into<Vec<Span>>) {
        self.item([], body);
    }

    /// A line whose body stays to the right of its lead.
    pub(crate) fn item(&mut self, lead: impl Into<Vec<Span>>, body: impl Into<Vec<Span>>) {
        self.lines.push(Line { lead: lead.into(), body: body.into() });
    }

    pub(super) fn render(&self, columns: usize) -> String {
        let bar = cells(self.bar.map(|style| span(style, BAR)).as_slice());
        let mut text = String::new();
        for Line { lead, body } in &self.lines {
            let mut lead = cells(lead);
            let indent = columns_of(&lead);
            let room = columns.saturating_sub(columns_of(&bar) + indent).max(NARROWEST);
            for part in wrap(&cells(body), room) {
                paint(&mut text, &[&bar, &lead, part].concat());
                lead = vec![Cell { style: PLAIN, character: ' ' }; indent];
            }
        }
        text
    }
}

impl<const N: usize> From<[Span; N]> for Sheet {
    fn from(body: [Span; N]) -> Self {
        let mut sheet = Self::default();
        sheet.line(body);
        sheet
    }
}

/// How many columns a text takes on a sheet.
pub(crate) fn width(text: &str) -> usize {
    columns_of(&cells(&[span(PLAIN, text)]))
}

pub(crate) fn pad(text: &str, columns: usize) -> String {
    format!("{text}{}", " ".repeat(columns.saturating_sub(width(text))))
}

fn cells(spans: &[Span]) -> Vec<Cell> {
    let mut cells = Vec::new();
    for Span { style, text } in spans {
        for character in text.chars() {
            let Some(stand_in) = stand_in(character) else {
                cells.push(Cell { style: *style, character });
                continue;
            };
            let style =
                if character.is_ascii_whitespace() { style.dimmed() } else { style.invert() };
            cells.extend(stand_in.chars().map(|character| Cell { style, character }));
            if character == '\n' {
                cells.push(Cell { style, character });
            }
        }
    }
    cells
}

impl Cell {
    fn columns(&self) -> usize {
        self.character.width().unwrap_or_default()
    }
}

fn columns_of(cells: &[Cell]) -> usize {
    cells.iter().map(Cell::columns).sum()
}

/// Breaks at line ends, and after a space where it can.
fn wrap(cells: &[Cell], room: usize) -> Vec<&[Cell]> {
    let mut parts = Vec::new();
    for mut line in cells.split_inclusive(|cell| cell.character == '\n') {
        while let Some(overflow) = first_beyond(line, room) {
            let space = line[..overflow].iter().rposition(|cell| cell.character == ' ');
            let (part, rest) = line.split_at(space.map_or(overflow, |space| space + 1));
            parts.push(part);
            line = rest;
        }
        parts.push(line);
    }
    if parts.is_empty() {
        parts.push(cells);
    }
    parts
}

fn first_beyond(cells: &[Cell], room: usize) -> Option<usize> {
    let mut used = 0;
    cells.iter().position(|cell| {
        used += cell.columns();
        used > room
    })
}

fn paint(text: &mut String, cells: &[Cell]) {
    let last = cells.iter().rposition(|cell| !matches!(cell.character, ' ' | '\n'));
    let cells = &cells[..last.map_or(0, |last| last + 1)];
    for run in cells.chunk_by(|one, next| one.style == next.style) {
        let style = run[0].style;
        let characters: String = run.iter().map(|cell| cell.character).collect();
        text.push_str(&format!("{style}{characters}{style:#}"));
    }
    text.push('\n');
}
