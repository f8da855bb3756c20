//! The shape of every search: one fast pass for trigger strings, and a close look at each hit.

use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind, BuildError, Input, MatchKind};

/// A range of bytes in a text.
pub(crate) type Span = Range<usize>;

/// How far back on its line a check may look. The bound keeps long lines linear.
const LOOK_BACK: usize = 128;

pub(crate) struct Triggers<T> {
    automaton: Result<AhoCorasick, BuildError>,
    meanings: Vec<T>,
}

impl<T> Triggers<T> {
    pub(crate) fn new<S: AsRef<[u8]>>(triggers: impl IntoIterator<Item = (S, T)>) -> Self {
        let (strings, meanings): (Vec<S>, Vec<T>) = triggers.into_iter().unzip();
        // A DFA would cost far more memory and build time, and SIMD skips most text anyway.
        let automaton = AhoCorasick::builder()
            .kind(Some(AhoCorasickKind::ContiguousNFA))
            .match_kind(MatchKind::LeftmostLongest)
            .build(strings);
        Self { automaton, meanings }
    }

    /// Calls `check` on each hit. It adds the secrets that it sees, and says where to search on.
    pub(crate) fn scan(
        &self,
        text: &str,
        found: &mut Vec<Span>,
        check: impl Fn(&T, Span, &mut Vec<Span>) -> usize,
    ) {
        let Ok(automaton) = &self.automaton else {
            // Text that cannot be searched cannot be shown.
            found.push(0..text.len());
            return;
        };
        let mut from = 0;
        while let Some(hit) = automaton.find(Input::new(text).range(from..)) {
            let resume = check(&self.meanings[hit.pattern()], hit.range(), found);
            from = resume.max(hit.start() + 1);
        }
    }
}

/// The longest start of `text` whose characters all pass.
pub(crate) fn leading(text: &str, passes: impl Fn(char) -> bool) -> &str {
    &text[..text.len() - text.trim_start_matches(passes).len()]
}

/// The longest end of `text` whose characters all pass.
pub(crate) fn trailing(text: &str, passes: impl Fn(char) -> bool) -> &str {
    &text[text.trim_end_matches(passes).len()..]
}

/// Where `part`, which must be a slice of `text`, lies in it.
pub(crate) fn span_of(part: &str, text: &str) -> Span {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

pub(crate) fn at_most(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

pub(crate) fn first_line(text: &str) -> &str {
    &text[..memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len())]
}

/// What stands just before `position` on its line.
pub(crate) fn line_before(text: &str, position: usize) -> &str {
    let near = &text[text.ceil_char_boundary(position.saturating_sub(LOOK_BACK))..position];
    &near[memchr::memrchr(b'\n', near.as_bytes()).map_or(0, |newline| newline + 1)..]
}

pub(crate) fn skip_blanks(text: &str) -> &str {
    text.trim_start_matches([' ', '\t'])
}

/// Whether a word can start at `position`. Escapes such as `\n` and `%20` separate words too.
pub(crate) fn starts_word(text: &str, position: usize) -> bool {
    match text.as_bytes()[..position] {
        [] | [.., b'\\', b'n' | b'r' | b't'] | [.., b'%', _, _] => true,
        [.., b'\\', b'u', _, _, _, _] => true,
        [.., last] => !last.is_ascii_alphanumeric(),
    }
}

pub(crate) fn is_base64(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '+' | '/' | '=')
}

pub(crate) fn is_base64_url(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '-' | '_')
}

pub(crate) fn is_one_of(word: &str, list: &[&str]) -> bool {
    list.iter().any(|entry| entry.eq_ignore_ascii_case(word))
}
