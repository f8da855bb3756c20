//! A document before and after, as a unified diff.

use std::time::{Duration, Instant};

use anstyle::Style;
use similar::{ChangeTag, InlineChange, TextDiff, TextDiffConfig};

use crate::terminal::style::{BAD, GOOD, PLAIN, QUIET, STRONG};
use crate::terminal::{Sheet, Span, span};

const CONTEXT_LINES: usize = 3;
/// Past this, a diff is still right, but marks more than it needs to.
const DIFF_TIME: Duration = Duration::from_secs(1);

pub(super) fn differ() -> TextDiffConfig {
    let mut differ = TextDiff::configure();
    differ.timeout(DIFF_TIME);
    differ
}

pub(super) fn sign(tag: ChangeTag) -> (Style, &'static str) {
    match tag {
        ChangeTag::Equal => (PLAIN, "  "),
        ChangeTag::Delete => (BAD, "- "),
        ChangeTag::Insert => (GOOD, "+ "),
    }
}

pub(super) fn fate<T>(before: &Option<T>, after: &Option<T>) -> Span {
    match (before, after) {
        (None, _) => span(GOOD, "  new"),
        (_, None) => span(BAD, "  deleted"),
        _ => span(PLAIN, ""),
    }
}

/// Marks the words that differ, and the spaces that end a line, which would not show.
pub(super) fn emphasise(style: Style, pieces: &[(bool, &str)]) -> Vec<Span> {
    let line: String = pieces.iter().map(|(_, text)| *text).collect();
    let mut visible = line.trim_end_matches(' ').len();
    let piece = |(differs, text): &(bool, &str)| {
        let shown = visible.min(text.len());
        visible -= shown;
        let text = format!("{}{}", &text[..shown], "␣".repeat(text.len() - shown));
        span(if *differs { style.bold().underline() } else { style }, text)
    };
    pieces.iter().map(piece).collect()
}

pub(super) fn diff(sheet: &mut Sheet, title: &str, before: Option<&str>, after: Option<&str>) {
    sheet.line([span(STRONG, title), fate(&before, &after)]);

    let [before, after] = plain_line_ends([before, after].map(Option::unwrap_or_default));
    let diff = differ().diff_lines(&before, &after);
    let digits = diff.old_len().max(diff.new_len()).to_string().len();
    let deadline = Instant::now() + DIFF_TIME;
    for (index, hunk) in diff.grouped_ops(CONTEXT_LINES).iter().enumerate() {
        if index > 0 {
            sheet.line([span(QUIET, format!("  {:>digits$}", "⋮"))]);
        }
        for step in hunk {
            for change in diff.iter_inline_changes_deadline(step, Some(deadline)) {
                line(sheet, &change, digits);
            }
        }
    }
}

/// CRLF is not worth showing where every line of both sides has it.
fn plain_line_ends(sides: [&str; 2]) -> [String; 2] {
    let all_crlf = |text: &&str| text.matches('\n').count() == text.matches("\r\n").count();
    match sides.iter().all(all_crlf) {
        true => sides.map(|text| text.replace("\r\n", "\n")),
        false => sides.map(str::to_owned),
    }
}

fn line(sheet: &mut Sheet, change: &InlineChange<'_, str>, digits: usize) {
    let (style, sign) = sign(change.tag());
    let number = change.new_index().or(change.old_index()).unwrap_or_default() + 1;
    let mut pieces = change.values().to_vec();
    if let Some((_, last)) = pieces.last_mut() {
        *last = last.strip_suffix('\n').unwrap_or(last);
    }
    let mut body = emphasise(style, &pieces);
    if change.missing_newline() && change.tag() != ChangeTag::Equal {
        body.push(span(QUIET, " <no line end>"));
    }
    sheet.item([span(QUIET, format!("  {number:>digits$} ")), span(style, sign)], body);
}
