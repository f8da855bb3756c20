//! Merged cells, laid out so that a Markdown table's columns line up.

use std::mem;
use std::sync::Arc;

use crate::placeholders::{Placeholders, Shape};
use crate::tree::{Block, Kind, Source};

/// How many covered places each real cell pays for, so that a small text cannot claim a huge table.
const PLACES_PER_CELL: usize = 32;

/// Follows the cells of one table, row by row.
#[derive(Default)]
pub(crate) struct Grid {
    /// For each column, the first row that no cell above reaches into.
    free_from: Vec<usize>,
    row: usize,
    column: usize,
    allowance: usize,
    cells: Vec<Block>,
}

pub(crate) struct Cell {
    pub header: bool,
    pub columns: Option<u64>,
    pub rows: Option<u64>,
    pub source: Arc<Source>,
    pub children: Vec<Block>,
}

impl Grid {
    pub(crate) fn push(&mut self, cell: Cell, gap: &str, placeholders: &mut Placeholders) {
        let extent = |span: Option<u64>| {
            usize::from(span.and_then(|n| u16::try_from(n).ok()).unwrap_or(1).max(1))
        };
        let (columns, rows) = (extent(cell.columns), extent(cell.rows));
        self.allowance += PLACES_PER_CELL;
        self.cover();

        let span = (columns > 1 || rows > 1).then(|| {
            let label = match (columns, rows) {
                (_, 1) => format!("{columns} columns"),
                (1, _) => format!("{rows} rows"),
                _ => format!("{columns} columns, {rows} rows"),
            };
            placeholders.add(Shape::Cell, "span", &label, &cell.source)
        });
        let block = Block::kept(Kind::Cell { header: cell.header, span }, cell.source);
        self.cells.push(Block { gap: gap.to_owned(), ..block.with_children(cell.children) });

        let end = self.column + columns.min(self.allowance);
        self.free_from.resize(self.free_from.len().max(end), 0);
        self.free_from[self.column..end].fill(self.row + rows);
        self.column += 1;
        self.cover();
    }

    pub(crate) fn finish_row(&mut self) -> Vec<Block> {
        self.row += 1;
        self.column = 0;
        mem::take(&mut self.cells)
    }

    fn cover(&mut self) {
        while self.allowance > 0
            && self.free_from.get(self.column).is_some_and(|&row| row > self.row)
        {
            self.cells.push(Block::kept(Kind::Covered, Source::implied()));
            self.allowance -= 1;
            self.column += 1;
        }
    }
}
