//! What the fake starts with, and arguments that work on it.

use serde_json::{Value, json};

use super::{Edition, FakeJira, Link};
use crate::specimen::Specimen;

pub async fn specimen(edition: Edition) -> Specimen {
    let fake = FakeJira::start(edition).await;
    let settings = FakeJira::settings(&fake);
    let samples = match edition {
        Edition::Cloud => |tool: &str| sample(tool, "/rest/api/3", "\"id-bo\""),
        Edition::DataCenter => |tool: &str| sample(tool, "/rest/api/2", "\"bo@example.test\""),
    };
    Specimen::new("jira", fake, settings, samples)
}

fn sample(tool: &str, api: &str, watcher: &str) -> Option<Value> {
    let watchers = format!("{api}/issue/OPS-7/watchers");
    Some(match tool {
        "jira_search" => json!({ "jql": "project = OPS" }),
        "jira_get_issue" | "jira_attach_file" | "jira_delete_issue" => json!({ "key": "OPS-7" }),
        "jira_read_attachment" => json!({ "key": "OPS-7", "name": "export.log" }),
        "jira_list_projects" | "jira_list_fields" => json!({}),
        "jira_get_project" => json!({ "project": "OPS" }),
        "jira_api_get" => json!({ "path": watchers }),
        "jira_api_change" => json!({ "method": "POST", "path": watchers, "body": watcher }),
        "jira_create_issue" => {
            json!({ "project": "OPS", "type": "Task", "summary": "Rotate logs" })
        }
        "jira_edit_issue" => json!({ "key": "OPS-7", "fields": { "Priority": "Low" } }),
        "jira_transition_issue" => json!({ "key": "OPS-7", "to": "In Review" }),
        "jira_add_comment" => json!({ "key": "OPS-7", "body": "Fixed." }),
        "jira_edit_comment" => json!({ "key": "OPS-7", "id": "501", "body": "Fixed." }),
        "jira_delete_comment" => json!({ "key": "OPS-7", "id": "501" }),
        "jira_log_work" => json!({ "key": "OPS-7", "time": "1h", "comment": "Profiling" }),
        "jira_link_issues" => json!({ "key": "OPS-7", "relation": "relates to", "other": "OPS-1" }),
        "jira_unlink_issues" => json!({ "key": "OPS-7", "relation": "blocks", "other": "OPS-8" }),
        "jira_create_version" => json!({ "project": "OPS", "name": "3.0" }),
        _ => return None,
    })
}

impl FakeJira {
    pub(super) fn populate(&mut self) {
        self.versions = vec![
            json!({ "id": "31", "name": "1.0", "projectId": 1, "released": true, "releaseDate": "2026-01-15" }),
            json!({ "id": "32", "name": "2.0", "projectId": 1, "released": false }),
        ];
        self.add_issue("OPS-1", "Epic", "Faster exports");
        self.add_issue("OPS-7", "Bug", "Export times out");
        self.add_issue("OPS-8", "Task", "Release 2.0");
        self.add_issue("OPS-9", "Sub-task", "Write the notes")
            .insert("parent".into(), json!({ "key": "OPS-8" }));
        self.add_issue("HR-1", "Task", "Salary review");
        self.add_issue("HELP-1", "Task", "Printer is down");

        let fields = json!({
            "description": self.rich_text("It fails at night."),
            "assignee": { self.person_key(): self.people()[1][self.person_key()] },
            "priority": { "id": "1" },
            "labels": ["billing"],
            "components": [{ "id": "21" }],
            "timetracking": { "originalEstimate": "4h", "remainingEstimate": "3h" },
            "customfield_1": 3,
        });
        self.set_fields("OPS-7", &fields).unwrap();
        for (id, author, words) in [("501", 0, "Seen on staging."), ("502", 1, "Stale statistics.")]
        {
            let comment = self.new_comment(id, author, self.rich_text(words));
            self.issue("OPS-7").comments.push(comment);
        }
        self.attach("OPS-7", "export.log", b"timeout after 30 s\n");
        for (id, kind, to) in [("601", "Blocks", "OPS-8"), ("602", "Relates", "HR-1")] {
            let (id, kind, from, to) = (id.into(), kind.into(), "OPS-7".into(), to.into());
            self.links.push(Link { id, kind, from, to });
        }
    }
}
