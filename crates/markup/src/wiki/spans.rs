//! Finds where paragraphs and cells end.

use super::syntax::{self, BLANK, Macro};

/// The length of the white space that starts `text`.
pub(super) fn gap(text: &str) -> usize {
    text.len() - text.trim_start_matches([' ', '\t', '\r', '\n']).len()
}

/// The length of the paragraph that starts `text`, without the white space after it.
pub(super) fn paragraph(text: &str, one_line: bool) -> usize {
    let mut skip_to = 0;
    let ends = |&(at, found): &(usize, &str)| {
        let rest = &text[at..];
        if found == "\n" {
            let line = rest[1..].trim_start_matches(BLANK);
            return one_line || line.starts_with('\n') || syntax::block_start(line).is_some();
        }
        if at < skip_to || text[..at].ends_with('\\') {
            return false;
        }
        skip_to = syntax::monospace(rest).map_or(0, |code| at + code.len() + "{{}}".len());
        Macro::fence(rest).is_some()
    };
    let end = text.match_indices(['\n', '{']).find(ends).map_or(text.len(), |(at, _)| at);
    text[..end].trim_end_matches([' ', '\t', '\r', '\n']).len()
}

/// The length of the cell whose content starts `text`. A cell can go on over several lines.
pub(super) fn cell(text: &str) -> usize {
    let mut at = 0;
    while let Some(found) = text[at..].find(['|', '\n', '\\', '[', '!', '{']) {
        at += found;
        let rest = &text[at..];
        at += match rest.as_bytes()[0] {
            b'|' => return at,
            b'\n' => {
                let line = rest[1..].trim_start_matches(BLANK);
                if line.is_empty() || line.starts_with(['\n', '|']) {
                    return text[..at].trim_end_matches('\r').len();
                }
                1
            }
            b'\\' if rest[1..].starts_with(['|', '[', '!', '{', '\\']) => 2,
            b'[' => syntax::enclosed(rest, '[', ']').map_or(1, |inside| inside.len() + 2),
            b'!' => syntax::image(rest).map_or(1, |(.., length)| length),
            b'{' if let Some(code) = syntax::monospace(rest) => code.len() + "{{}}".len(),
            b'{' => Macro::fence(rest).map_or(1, |fence| fence.extent(rest).1),
            _ => 1,
        };
    }
    text.len()
}
