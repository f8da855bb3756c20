//! Markdown tables, which is how wikis tend to keep their logins.

use super::names::Kind;
use super::values;
use crate::scan::{Span, at_most, first_line, span_of};

const LONGEST_CELL: usize = 256;
const SHORTEST_SECRET: usize = 6;

/// `before` is the line up to a secret's name, and `after` the text from its end on. Where the name
/// ends a cell, the secrets are in the next cell and, under a heading, in its column.
pub(super) fn find(text: &str, before: &str, after: &str, kind: Kind, found: &mut Vec<Span>) {
    let Some(rest) = after.trim_start_matches(['*', '`', ':', ' ']).strip_prefix('|') else {
        return;
    };
    let next = first_line(at_most(rest, LONGEST_CELL)).split_once('|').map(|(cell, _)| cell);
    let mut cells = Vec::from_iter(next);

    let start = span_of(before, text).start;
    let mut below = rest.lines().skip(1);
    if (start == 0 || text[..start].ends_with('\n')) && below.next().is_some_and(is_rule) {
        let column = before.matches('|').count();
        let rows = below.take_while(|row| row.starts_with('|') && !is_rule(row));
        cells.extend(rows.filter_map(|row| row.split('|').nth(column)));
    }
    let secrets = cells.into_iter().filter_map(|cell| secret_in(cell, kind));
    found.extend(secrets.map(|secret| span_of(secret, text)));
}

fn is_rule(line: &str) -> bool {
    line.starts_with('|') && line.contains('-') && line.chars().all(|c| "|-: ".contains(c))
}

/// Tables also describe settings, so only one word that mixes letters and digits counts.
fn secret_in(cell: &str, kind: Kind) -> Option<&str> {
    let word = cell.trim_matches([' ', '`']);
    let mixed = word.contains(char::is_alphabetic) && word.contains(|c: char| c.is_ascii_digit());
    let plausible =
        mixed && word.len() >= SHORTEST_SECRET && !word.contains(' ') && !word.contains("://");
    values::secret_in(word, kind).filter(|_| plausible)
}
