//! Rows and fields, with each value before and after.

use anstyle::Style;
use countersign_gate::Row;
use similar::ChangeTag;

use super::text::{differ, emphasise, fate, sign};
use crate::terminal::style::{QUIET, STRONG};
use crate::terminal::{Sheet, Span, pad, span, width};

/// Values that are less alike than this are not compared word by word.
const LEAST_LIKENESS: f32 = 0.5;

pub(super) fn fields(sheet: &mut Sheet, title: &str, names: &[String], values: &Row) {
    sheet.line([span(STRONG, title), fate(&values.before, &values.after)]);
    compare(sheet, names, values);
}

pub(super) fn rows(sheet: &mut Sheet, table: &str, columns: &[String], rows: &[Row]) {
    for (index, row) in rows.iter().enumerate() {
        if index > 0 {
            sheet.blank();
        }
        fields(sheet, table, columns, row);
    }
}

pub(super) fn whole(style: Style, value: Option<&str>) -> Vec<Span> {
    match value {
        None => vec![span(style.italic(), "<null>")],
        Some("") => vec![span(style.italic(), "<empty>")],
        Some(text) => emphasise(style, &[(false, text)]),
    }
}

fn compare(sheet: &mut Sheet, names: &[String], row: &Row) {
    let columns = names.iter().map(|name| width(name)).max().unwrap_or_default();
    for (index, name) in names.iter().enumerate() {
        let [before, after] = [&row.before, &row.after]
            .map(|side| side.as_ref().and_then(|values| values.get(index)).map(Option::as_deref));
        for (tag, body) in sides(before, after) {
            let (style, sign) = sign(tag);
            let style = if tag == ChangeTag::Equal { QUIET } else { style };
            sheet.item([span(style, format!("  {sign}{}  ", pad(name, columns)))], body);
        }
    }
}

/// A side is None if its row does not exist, and holds None if its value is null.
fn sides(before: Option<Option<&str>>, after: Option<Option<&str>>) -> Vec<(ChangeTag, Vec<Span>)> {
    if before == after {
        return vec![(ChangeTag::Equal, whole(QUIET, before.flatten()))];
    }
    let words =
        before.flatten().zip(after.flatten()).map(|(old, new)| differ().diff_words(old, new));
    let words = words.filter(|words| words.ratio() >= LEAST_LIKENESS);
    let side = |(tag, value): (ChangeTag, Option<Option<&str>>)| {
        let (style, _) = sign(tag);
        let Some(words) = &words else {
            return Some((tag, whole(style, value?)));
        };
        let own =
            words.iter_all_changes().filter(|word| [tag, ChangeTag::Equal].contains(&word.tag()));
        let pieces: Vec<_> = own.map(|word| (word.tag() == tag, word.value())).collect();
        Some((tag, emphasise(style, &pieces)))
    };
    [(ChangeTag::Delete, before), (ChangeTag::Insert, after)].into_iter().filter_map(side).collect()
}
