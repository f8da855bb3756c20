//! The body of a PEM or PGP private key. Its BEGIN and END lines stay, to say what is hidden.

use crate::placeholder;
use crate::scan::{Span, is_base64, line_before, span_of, trailing};

/// Base64 this long is a full line of a key, whatever stands before it.
const FULL_LINE: usize = 40;
const HEADERS: [&str; 4] = ["Proc-Type:", "DEK-Info:", "Version:", "Comment:"];

pub(super) fn check(text: &str, trigger: Span, found: &mut Vec<Span>) -> usize {
    let before = line_before(text, trigger.start);
    let Some((_, marker)) = before.rsplit_once("-----") else { return trigger.end };
    let body = if marker.starts_with("BEGIN ") {
        body_after(&text[trigger.end..])
    } else if marker.starts_with("END ") {
        body_before(&text[..span_of(marker, text).start - "-----".len()])
    } else {
        Vec::new()
    };
    found.extend(body.into_iter().map(|line| span_of(line, text)));
    trigger.end
}

/// Reads down from a BEGIN line. The key may be cut off.
fn body_after(text: &str) -> Vec<&str> {
    let (inside, after) = text.split_once("-----").unwrap_or((text, ""));
    let is_closed = after.starts_with("END ");
    let mut body: Vec<&str> = Vec::new();
    for line in lines(inside) {
        let word = trailing(line, is_in_key);
        let follows_full_line = body.last().is_some_and(|last| last.len() >= FULL_LINE);
        let is_line_number = line.len() < 8 && line.chars().all(|c| c.is_ascii_digit() || c == ':');
        if is_line_number || placeholder::is_in(line) || HEADERS.iter().any(|h| line.contains(h)) {
            continue;
        }
        if word == line && (is_closed || follows_full_line || body.is_empty() && word.len() >= 16) {
            body.push(word);
        } else if line.split(' ').all(|part| part.chars().all(is_in_key)) && starts_full(line) {
            // The key's line ends were turned into spaces.
            body.push(line);
        } else if word.len() >= FULL_LINE || (is_closed && follows_full_line && !word.is_empty()) {
            body.push(word);
        } else if !is_closed {
            break;
        }
    }
    body
}

/// Reads up from an END line, for a key whose start is cut off.
fn body_before(text: &str) -> Vec<&str> {
    let inside = text.rsplit_once("-----").map_or(text, |(_, inside)| inside);
    let mut words = lines(inside).rev().map(|line| trailing(line, is_in_key));
    let last = words.next();
    let mut body: Vec<&str> = words.take_while(|word| word.len() >= FULL_LINE).collect();
    let follows_full_line = !body.is_empty();
    body.extend(last.filter(|word| follows_full_line || word.len() >= FULL_LINE));
    body
}

/// The lines that hold anything, real or JSON-escaped, without the quotes of source code.
fn lines(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    let lines = text.split('\n').flat_map(|line| line.split("\\n").collect::<Vec<_>>());
    lines.map(undecorated).filter(|line| !line.is_empty())
}

fn undecorated(line: &str) -> &str {
    let line = line.trim_end_matches('\\').trim_end_matches("\\r").trim_end_matches(" +");
    line.trim_matches(|c: char| c.is_ascii_whitespace() || "\"'`,;\\)}".contains(c))
}

fn starts_full(line: &str) -> bool {
    line.split(' ').next().is_some_and(|first| first.len() >= FULL_LINE)
}

/// Some JSON encoders write `/` as `\/`.
fn is_in_key(c: char) -> bool {
    is_base64(c) || c == '\\'
}
