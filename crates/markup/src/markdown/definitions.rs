//! Markdown takes the line `[ERROR]: timeout` for a link's definition, and drops it.

use std::borrow::Cow;
use std::collections::HashSet;

use pulldown_cmark::{Event, Tag};

use super::read::parse;

/// Escapes every definition that is not a used link's address, so that it is read as text.
pub(super) fn keep_as_text(markdown: &str) -> Cow<'_, str> {
    if !markdown.contains("]:") {
        return markdown.into();
    }
    let mut used = HashSet::new();
    let mut shown = Vec::new();
    for (event, range) in parse(markdown) {
        match event {
            Event::Start(Tag::Link { id, dest_url, .. } | Tag::Image { id, dest_url, .. })
                if dest_url.contains("://") =>
            {
                used.insert(id.to_lowercase());
                shown.push(range);
            }
            Event::Start(Tag::Link { .. } | Tag::Image { .. }) => shown.push(range),
            Event::Start(_) | Event::End(_) => {}
            _ => shown.push(range),
        }
    }

    let mut escaped = String::new();
    let mut shown = shown.into_iter().peekable();
    let mut done = 0;
    for (bracket, _) in markdown.match_indices("]:") {
        while shown.next_if(|range| range.end <= bracket).is_some() {}
        let is_shown = shown.peek().is_some_and(|range| range.start <= bracket);
        let before = &markdown[done..bracket];
        let label = before.rsplit('[').next().unwrap_or_default();
        escaped.push_str(before);
        escaped.push_str(if is_shown || used.contains(&label.to_lowercase()) {
            "]:"
        } else {
            "]\\:"
        });
        done = bracket + "]:".len();
    }
    escaped.push_str(&markdown[done..]);
    escaped.into()
}
