//! A result that was cut says so, and says how to get the rest.

use countersign_gate::Failure;

use crate::bitbucket::Bitbucket;
use crate::bitbucket::forge::Page;
use crate::paging;

/// A line for each item.
pub(super) fn list<T>(page: Page<T>, nothing: &str, line: impl Fn(T) -> String) -> String {
    let mut lines: Vec<_> = page.items.into_iter().map(line).collect();
    lines.extend(page.next.map(|next| format!("[There is more. Continue with cursor {next:?}.]")));
    if lines.is_empty() { nothing.into() } else { lines.join("\n") }
}

impl Bitbucket {
    pub(super) fn page_of_text(&self, text: &str, page: paging::Page) -> Result<String, Failure> {
        page.of(&self.site.redactor.redact(text))
    }
}
