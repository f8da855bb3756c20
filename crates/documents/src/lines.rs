//! Line ends: LF, CRLF and CR, in any mix.

use std::time::{Duration, Instant};

use similar::{Algorithm, capture_diff_slices_deadline};

/// Past this, the lines that are still unpaired count as rewritten.
const PAIRING_TIME: Duration = Duration::from_secs(2);

/// The lines of `text`, each with its own line end.
pub fn lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let length = match memchr::memchr2(b'\r', b'\n', text.as_bytes()) {
            Some(end) if text[end..].starts_with("\r\n") => end + 2,
            Some(end) => end + 1,
            None => text.len(),
        };
        let (line, rest) = text.split_at(length);
        text = rest;
        (!line.is_empty()).then_some(line)
    })
}

/// `text` with every line end as LF.
pub fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Gives `edited` the line ends of `original`. A line that stays keeps its own, and a new line
/// takes that of the line which it replaces or follows.
pub fn keep_line_ends(edited: &str, original: &str) -> String {
    let ends: Vec<_> = lines(original).map(end_of).filter(|end| !end.is_empty()).collect();
    let Some(&last_end) = ends.last() else {
        return edited.to_owned();
    };
    if ends.iter().all(|&end| end == last_end) {
        return with_line_feeds(edited).replace('\n', last_end);
    }

    let mut result = String::with_capacity(edited.len());
    for (line, counterpart) in lines(edited).zip(counterparts(edited, original)) {
        result.push_str(content_of(line));
        if !end_of(line).is_empty() {
            result.push_str(ends.get(counterpart).unwrap_or(&last_end));
        }
    }
    result
}

/// For each line of `edited`, the index of the line of `original` that it is, replaces or follows.
fn counterparts(edited: &str, original: &str) -> Vec<usize> {
    let old: Vec<_> = lines(original).map(content_of).collect();
    let new: Vec<_> = lines(edited).map(content_of).collect();
    let deadline = Instant::now() + PAIRING_TIME;

    let mut indices = Vec::with_capacity(new.len());
    for step in capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(deadline)) {
        let (old, new) = (step.old_range(), step.new_range());
        if old.len() == new.len() {
            indices.extend(old);
        } else {
            indices.extend(new.map(|_| old.end.saturating_sub(1)));
        }
    }
    indices
}

fn content_of(line: &str) -> &str {
    line.trim_end_matches(['\r', '\n'])
}

fn end_of(line: &str) -> &str {
    &line[content_of(line).len()..]
}
