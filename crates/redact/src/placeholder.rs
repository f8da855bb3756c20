//! What stands in for a secret: `[secret:` and nine digits.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use crate::scan::{Span, leading};

pub(crate) const OPENING: &str = "[secret:";
pub(crate) const DIGITS: usize = 9;
pub(crate) const LENGTH: usize = OPENING.len() + DIGITS + "]".len();

/// The number depends on the key and the secret alone, so it is the same wherever the secret is.
pub(crate) fn of(secret: &str, key: &[u8; 32]) -> String {
    let mut bytes = [0; 8];
    blake3::Hasher::new_keyed(key).update(secret.as_bytes()).finalize_xof().fill(&mut bytes);
    let number = u64::from_le_bytes(bytes) % 10_u64.pow(DIGITS as u32);
    format!("{OPENING}{number:0DIGITS$}]")
}

pub(crate) fn starts(text: &str) -> bool {
    text.strip_prefix(OPENING).is_some_and(|rest| {
        leading(rest, |c| c.is_ascii_digit()).len() == DIGITS && rest[DIGITS..].starts_with(']')
    })
}

/// Where the placeholders are. No cut or match may split one.
pub fn find_all(text: &str) -> impl Iterator<Item = Span> {
    static OPENINGS: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new(OPENING));
    let openings = OPENINGS.find_iter(text.as_bytes());
    openings.filter(|&start| starts(&text[start..])).map(|start| start..start + LENGTH)
}

pub(crate) fn is_in(text: &str) -> bool {
    find_all(text).next().is_some()
}
