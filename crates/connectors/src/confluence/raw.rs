//! Which raw calls Confluence admits.

use countersign_gate::Failure;

use super::Confluence;
use super::content::Id;
use crate::atlassian::Site;
use crate::atlassian::raw::{Call, Raw, Verb, stems};

impl Raw for Confluence {
    const READ: &'static str = "confluence_api_get";
    const CHANGE: &'static str = "confluence_api_change";
    const ABOUT: &'static str = "GET a REST path that no other tool covers, e.g. \
                                 /rest/api/content/123/restriction/byOperation.";

    fn site(&self) -> &Site {
        &self.site
    }

    async fn admit(&self, call: &Call) -> Result<(), Failure> {
        let (route, is_read) = (call.route(), call.verb == Verb::Get);
        // Data Center also serves its API below `latest`.
        let stems = stems(&route);
        let usual: Vec<_> = stems.iter().map(String::as_str).filter(|it| *it != "latest").collect();
        if !is_read && let Some(tools) = own_tools(&usual) {
            return Err(Failure::Forbidden(format!(
                "Use {tools} for this. A raw call would skip the preview and the checks."
            )));
        }
        if asks_for_text(call, &usual) {
            return Err(Failure::Forbidden(
                "Use confluence_get_page, confluence_list_comments or confluence_search to read \
                 text. Secrets cannot be hidden reliably in a raw answer's markup."
                    .into(),
            ));
        }
        if !self.scope.is_set() {
            return Ok(());
        }
        let unplaced = || self.scope.excludes(&format!("As far as can be told, {call}"));
        // An expansion can lead from anything to another space.
        if call.query.iter().any(|(name, _)| name == "expand") {
            return Err(unplaced());
        }
        let page = match route.as_slice() {
            ["api", "v2", "pages", id, rest @ ..] | ["rest", "api", "content", id, rest @ ..]
                if stays_on_page(rest, is_read) =>
            {
                id
            }
            ["rest", "api", "user", "watch", "content", id] => id,
            ["rest", "api", "user", "watch", "space", key] if self.scope.holds(key) => {
                return Ok(());
            }
            ["rest", "api", "space", key] if is_read && self.scope.holds(key) => return Ok(()),
            ["rest", "api", "user"] | ["rest", "api", "user", "current"] if is_read => {
                return Ok(());
            }
            _ => return Err(unplaced()),
        };
        let id = Id::try_from(page.to_string()).map_err(|_| unplaced())?;
        self.readable(&id).await.map(drop)
    }
}

/// Each of these can overwrite a text unseen, or carry a page to other readers.
fn own_tools(route: &[&str]) -> Option<&'static str> {
    match route {
        ["api", "v2", "pages"] | ["rest", "api", "content"] => {
            Some("confluence_create_page or confluence_add_comment")
        }
        ["api", "v2", "pages", _] | ["api", "v2", "pages", _, "title"] => {
            Some("confluence_update_page or confluence_delete_page")
        }
        ["rest", "api", "content", id] if *id != "archive" => Some("the page and comment tools"),
        ["rest", "api", "content", _, "move", ..] => Some("confluence_move_page"),
        ["api", "v2", "footer-comments" | "inline-comments", ..] => {
            Some("confluence_add_comment, confluence_edit_comment or confluence_delete_comment")
        }
        _ => None,
    }
}

/// A body, a macro's body, or a search's excerpts, which can start in the middle of a secret.
fn asks_for_text(call: &Call, route: &[&str]) -> bool {
    let names_body = call.query.iter().any(|(name, value)| {
        name == "body-format" || name == "expand" && value.to_lowercase().contains("body")
    });
    names_body
        || matches!(
            route,
            ["rest", "api", "search"] | ["rest", "api", "content", _, "history", _, "macro", ..]
        )
}

fn stays_on_page(rest: &[&str], is_read: bool) -> bool {
    match rest {
        ["label" | "property" | "restriction", ..] | ["properties" | "state"] => true,
        []
        | ["ancestors" | "attachments" | "direct-children" | "history" | "labels" | "operations"]
        | ["versions" | "watchers"]
        | ["child" | "likes" | "notification" | "versions", _] => is_read,
        _ => false,
    }
}
