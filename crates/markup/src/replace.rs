use crate::error::{Error, check_size};

/// How much of the snippet an error quotes.
const QUOTED_CHARS: usize = 40;

/// Replaces the one place where `old` occurs in `markdown`. Hand the result to
/// [`Document::rewrite`](crate::Document::rewrite).
pub fn replace(markdown: &str, old: &str, new: &str) -> Result<String, Error> {
    check_size(old.len().max(new.len()))?;
    let old = old.replace("\r\n", "\n");
    if old.is_empty() {
        return Err(Error::EmptySnippet);
    }
    match (markdown.find(&old), markdown.rfind(&old)) {
        (Some(first), Some(last)) if first == last => Ok(markdown.replacen(&old, new, 1)),
        // Occurrences that overlap are counted as one by `matches`.
        (Some(_), _) => Err(Error::SeveralMatches { count: markdown.matches(&old).count().max(2) }),
        (None, _) => Err(Error::NoMatch { diverges_after: end_of_matching_start(markdown, &old) }),
    }
}

/// The last whole words of the longest start of `old` that does occur.
fn end_of_matching_start(markdown: &str, old: &str) -> Option<String> {
    let word_ends: Vec<usize> = old.match_indices(char::is_whitespace).map(|(at, _)| at).collect();
    let matching = word_ends.partition_point(|&end| markdown.contains(&old[..end]));
    let (&end, earlier) = word_ends[..matching].split_last()?;
    let start = match earlier.iter().find(|&&at| end - at <= QUOTED_CHARS) {
        Some(&at) if end > QUOTED_CHARS => at,
        _ => 0,
    };
    Some(old[start..end].trim().to_owned()).filter(|words| !words.is_empty())
}
