//! Bitbucket Cloud and Data Center: one state, behind either API.

mod cloud;
mod data_center;
mod state;

use serde_json::{Value, json};

pub use self::state::{Anchor, Comment, Pull, State, hash};
use crate::fake::{Fake, Received, Reply, Service, Spec};
use crate::specimen::Specimen;

pub const ARCHIVE: &[u8] = b"PK\x05\x06\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0";
const TOKEN: &str = "bitbucket-test-token";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edition {
    Cloud,
    DataCenter,
}

pub struct FakeBitbucket {
    edition: Edition,
    pub state: State,
}

impl Service for FakeBitbucket {
    fn answer(&mut self, request: &Received) -> Reply {
        let segments = request.segments();
        let route: Vec<_> = segments.iter().map(String::as_str).collect();
        match self.edition {
            Edition::Cloud => cloud::answer(&mut self.state, request, &route),
            Edition::DataCenter => data_center::answer(&mut self.state, request, &route),
        }
    }

    fn specs(&self) -> &'static [Spec] {
        match self.edition {
            Edition::Cloud => cloud::SPECS,
            Edition::DataCenter => data_center::SPECS,
        }
    }
}

/// The fake, and settings that lead to it.
pub async fn start(edition: Edition) -> (Fake<FakeBitbucket>, Value) {
    let (context, mut settings) = match edition {
        Edition::Cloud => ("", json!({ "edition": "cloud", "email": "alice@example.com" })),
        Edition::DataCenter => ("/bitbucket", json!({})),
    };
    let fake = Fake::start(FakeBitbucket { edition, state: State::new() }, context).await;
    settings["url"] = fake.url().into();
    settings["token"] = TOKEN.into();
    (fake, settings)
}

pub async fn specimen(edition: Edition) -> Specimen {
    let (fake, settings) = start(edition).await;
    let samples: fn(&str) -> Option<Value> = match edition {
        Edition::Cloud => |tool| sample(tool, "/2.0/repositories/acme/app/pullrequests/1"),
        Edition::DataCenter => {
            |tool| sample(tool, "/rest/api/1.0/projects/acme/repos/app/pull-requests/1")
        }
    };
    Specimen::new("bitbucket", fake, settings, samples)
}

fn sample(tool: &str, pull_request: &str) -> Option<Value> {
    let mut arguments = match tool.strip_prefix("bitbucket_")? {
        "list_repositories" => return Some(json!({})),
        "api_get" => return Some(json!({ "path": pull_request })),
        "api_change" => {
            let version = if pull_request.starts_with("/rest") { "?version=0" } else { "" };
            let path = format!("{pull_request}/comments/2{version}");
            return Some(json!({ "method": "DELETE", "path": path }));
        }
        "list_pull_requests"
        | "list_files"
        | "list_commits"
        | "list_branches"
        | "list_tags"
        | "download_repository" => json!({}),
        "get_pull_request"
        | "get_diff"
        | "approve_pull_request"
        | "request_changes"
        | "merge_pull_request"
        | "decline_pull_request" => json!({ "id": "1" }),
        "read_file" => json!({ "path": "src/retry.py" }),
        "open_pull_request" => json!({ "from": "docs", "title": "Docs", "reviewers": ["bob"] }),
        "add_comment" => json!({ "id": "1", "body": "Why?", "path": "src/retry.py", "line": 2 }),
        "delete_comment" => json!({ "id": "1", "comment": "2" }),
        "create_branch" => json!({ "name": "release/1.1" }),
        "delete_branch" => json!({ "name": "docs" }),
        "create_tag" => json!({ "name": "v1.1", "at": "docs", "message": "Release" }),
        "delete_tag" => json!({ "name": "v1.0" }),
        _ => return None,
    };
    arguments["repo"] = "acme/app".into();
    Some(arguments)
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}
