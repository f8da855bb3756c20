//! Values whose syntax says where they end: strings, XML elements and YAML blocks.

use crate::placeholder;
use crate::scan::{first_line, leading, skip_blanks};

/// The content of the string that `text` starts with. One that is cut off runs to its line's end.
pub(super) fn content(text: &str) -> Option<&str> {
    for quotes in ["\"\"\"", "'''"] {
        if let Some(rest) = text.strip_prefix(quotes) {
            return Some(multi_line(rest, quotes));
        }
    }
    // A string inside a JSON string.
    if let Some(rest) = text.strip_prefix("\\\"") {
        return Some(until_escaped_quote(rest));
    }
    let quote = *text.as_bytes().first().filter(|byte| matches!(byte, b'"' | b'\'' | b'`'))?;
    let rest = &text[1..];
    let mut end = 0;
    loop {
        match rest.as_bytes()[end..] {
            [b'\\', next, ..] if next == quote || next == b'\\' => end += 2,
            [b'\'', b'\'', ..] if quote == b'\'' => end += 2,
            [byte, ..] if byte != quote && byte != b'\n' => end += 1,
            _ => return Some(&rest[..end]),
        }
    }
}

fn until_escaped_quote(text: &str) -> &str {
    let mut end = 0;
    loop {
        match text.as_bytes()[end..] {
            [b'\\', b'\\', b'\\', b'"', ..] => end += 4,
            [b'\\', b'"', ..] | [b'"' | b'\n', ..] | [] => return &text[..end],
            _ => end += 1,
        }
    }
}

fn multi_line<'a>(text: &'a str, closing: &str) -> &'a str {
    match text.split_once(closing) {
        // Once it is hidden, what else stands on its lines, such as their numbers, is not secret.
        Some((content, _)) if placeholder::is_in(content) => first_line(content),
        Some((content, _)) => content,
        None => first_line(text),
    }
}

/// The text of the element whose opening tag ends just before `text`.
pub(super) fn element_text<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    if let Some(data) = text.strip_prefix("<![CDATA[") {
        let section = first_line(data.split("<![").next()?);
        return section.split("]]>").next();
    }
    let content = leading(text, |c| c != '<');
    let closing = text[content.len()..].strip_prefix("</")?;
    let is_closed = leading(closing, |c| !matches!(c, '>' | '<')).ends_with(name);
    let is_hidden = content.contains('\n') && placeholder::is_in(content);
    (is_closed && !is_hidden).then_some(content)
}

/// The lines of the YAML block that `text` starts (`|` or `>`), under the key that ends `before`.
pub(super) fn block<'a>(text: &'a str, before: &str) -> Option<&'a str> {
    let header = text.strip_prefix(['|', '>'])?;
    let header = header.strip_prefix(['-', '+']).unwrap_or(header);
    let body = skip_blanks(header).trim_start_matches('\r').strip_prefix('\n')?;
    let depth = leading(before, |c| matches!(c, ' ' | '-')).len();
    let is_inside =
        |line: &&str| line.trim_ascii().is_empty() || leading(line, |c| c == ' ').len() > depth;
    let length = body.split_inclusive('\n').take_while(is_inside).map(str::len).sum();
    Some(&body[..length])
}
