//! Which raw calls Jira admits.

use countersign_gate::Failure;

use super::Jira;
use crate::atlassian::Site;
use crate::atlassian::raw::{Call, Raw, Verb, stems};

/// Lists that belong to the whole site, and say nothing of any issue.
const SITE_LISTS: [&str; 9] = [
    "field",
    "issueLinkType",
    "issuetype",
    "myself",
    "priority",
    "resolution",
    "serverInfo",
    "status",
    "statuscategory",
];

impl Raw for Jira {
    const READ: &'static str = "jira_api_get";
    const CHANGE: &'static str = "jira_api_change";
    const ABOUT: &'static str =
        "GET a REST path that no other tool covers, e.g. /rest/api/2/issue/OPS-7/watchers.";

    fn site(&self) -> &Site {
        &self.site
    }

    async fn admit(&self, call: &Call) -> Result<(), Failure> {
        let (route, is_read) = (call.route(), call.verb == Verb::Get);
        if !is_read && let Some(tools) = own_tools(&route) {
            return Err(Failure::Forbidden(format!(
                "Use {tools} for this. A raw call would skip the preview and the checks."
            )));
        }
        if !self.scope.is_set() {
            return Ok(());
        }
        let unplaced = || self.scope.excludes(&format!("As far as can be told, {call}"));
        match route.as_slice() {
            ["rest", "api", _, "issue", key, rest @ ..] if stays_on_issue(rest) => {
                let key = key.to_string().try_into().map_err(|_| unplaced())?;
                self.issue(&key, "summary").await.map(drop)
            }
            ["rest", "api", _, "project", key, rest @ ..] if stays_in_project(rest, is_read) => {
                let key = key.to_string().try_into().map_err(|_| unplaced())?;
                self.project(&key).await.map(drop)
            }
            ["rest", "api", _, list] if is_read && SITE_LISTS.contains(list) => Ok(()),
            ["rest", "api", _, "user"] | ["rest", "api", _, "user", "search"] if is_read => Ok(()),
            _ => Err(unplaced()),
        }
    }
}

/// Each of these can overwrite fields unseen, or carry a comment to a service desk's customer.
fn own_tools(route: &[&str]) -> Option<&'static str> {
    let stems = stems(route);
    match stems.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["rest", "api", _, "issue"] | ["rest", "api", _, "issue", "bulk"] => {
            Some("jira_create_issue")
        }
        ["rest", "api", _, "issue", _] => Some("jira_edit_issue or jira_delete_issue"),
        ["rest", "api", _, "issue", _, "transitions"]
        | ["rest", "servicedeskapi", "request", _, "transition"] => Some("jira_transition_issue"),
        ["rest", "api", _, "issue", _, "comment", ..]
        | ["rest", "api", _, "comment", _, "properties", ..]
        | ["rest", "servicedeskapi", "request", _, "comment", ..] => {
            Some("jira_add_comment, jira_edit_comment or jira_delete_comment")
        }
        ["rest", "servicedeskapi", "request", _, "attachment"] => Some("jira_attach_file"),
        ["rest", "api", _, "issuelink"] => Some("jira_link_issues"),
        _ => None,
    }
}

/// The id of a comment or a work log could be another issue's, and the issue itself quotes the
/// issues that it is linked to.
fn stays_on_issue(rest: &[&str]) -> bool {
    matches!(
        rest,
        ["assignee" | "changelog" | "comment" | "editmeta" | "transitions" | "votes" | "watchers"]
            | ["properties" | "remotelink" | "worklog"]
            | ["properties" | "remotelink", _]
    )
}

fn stays_in_project(rest: &[&str], is_read: bool) -> bool {
    match rest {
        ["properties" | "role", _] => true,
        [] | ["components" | "properties" | "role" | "statuses" | "version" | "versions"] => {
            is_read
        }
        _ => false,
    }
}
