//! Everything that is not below one issue: projects, versions, people, links and search.

use serde_json::{Value, json};

use super::{FakeJira, Handled, Link, jql, ok, page, refuse, text, unknown};
use crate::fake::{Received, Reply};

const PROJECTS: [(&str, &str, &str); 3] = [
    ("OPS", "Operations", "software"),
    ("HR", "People", "business"),
    ("HELP", "Help", "service_desk"),
];
const SEARCH_PAGE: usize = 50;

pub(super) fn project(key: &str) -> Option<Value> {
    let index = PROJECTS.iter().position(|(own, ..)| *own == key)?;
    let (key, name, kind) = PROJECTS[index];
    Some(json!({ "id": (index + 1).to_string(), "key": key, "name": name, "projectTypeKey": kind }))
}

pub(super) fn link_types() -> [Value; 2] {
    [
        json!({ "id": "1", "name": "Blocks", "inward": "is blocked by", "outward": "blocks" }),
        json!({ "id": "2", "name": "Relates", "inward": "relates to", "outward": "relates to" }),
    ]
}

impl FakeJira {
    pub(super) fn on_site(&mut self, request: &Received, path: &[&str]) -> Handled {
        let projects = || PROJECTS.iter().filter_map(|(key, ..)| project(key)).collect::<Vec<_>>();
        let (cloud, sent) = (self.is_cloud(), &request.json);
        match (request.method.as_str(), path) {
            ("POST", ["search"]) if !cloud => self.search(sent),
            ("POST", ["search", "jql"]) if cloud => self.search(sent),
            ("GET", ["myself"]) => ok(self.people()[0].clone()),
            ("GET", ["user"]) => {
                let id = request.parameter(if cloud { "accountId" } else { "username" });
                let found =
                    self.people().into_iter().find(|one| one[self.person_key()].as_str() == id);
                ok(found.ok_or_else(|| refuse(404, "The user does not exist."))?)
            }
            ("GET", ["user", "search"]) => ok(self
                .find_people(request.parameter(if cloud { "query" } else { "username" }).unwrap())),
            ("GET", ["field"]) => {
                let listed = |field: &Value| json!({ "id": field["fieldId"], "name": field["name"], "schema": field["schema"] });
                ok(self.screen("Task").iter().map(listed).collect())
            }
            ("GET", ["project"]) => ok(projects().into()),
            ("GET", ["project", "search"]) if cloud => ok(page(request, "values", projects(), 2)),
            ("GET", ["project", key, rest @ ..]) => {
                let mut project =
                    project(key).ok_or_else(|| refuse(404, "No project could be found."))?;
                project["components"] = self.allowed("components").unwrap();
                let own = self
                    .versions
                    .iter()
                    .filter(|one| one["projectId"].as_u64() == text(&project["id"]).parse().ok());
                ok(if rest == ["versions"] { own.cloned().collect() } else { project })
            }
            (_, ["version", rest @ ..]) => self.on_version(request, rest),
            ("GET", ["issueLinkType"]) => ok(json!({ "issueLinkTypes": link_types() })),
            ("POST", ["issueLink"]) => {
                let [from, to] =
                    ["inwardIssue", "outwardIssue"].map(|end| text(&sent[end]["key"]).to_owned());
                let (id, kind) = (self.new_id(), text(&sent["type"]["name"]).to_owned());
                self.links.push(Link { id, kind, from, to });
                Ok(Reply::empty(201))
            }
            ("DELETE", ["issueLink", id]) => {
                self.links.retain(|link| link.id != *id);
                Ok(Reply::empty(204))
            }
            ("GET", ["attachment", "content", id]) if cloud => {
                match request.parameter("redirect") {
                    Some("false") => self.attachment_content(id),
                    _ => Ok(Reply::empty(303).header("location", "https://media.invalid/file")),
                }
            }
            ("DELETE", ["attachment", id]) => {
                for issue in &mut self.issues {
                    issue.attachments.retain(|(about, _)| about["id"] != *id);
                }
                Ok(Reply::empty(204))
            }
            _ => Err(unknown(request)),
        }
    }

    fn on_version(&mut self, request: &Received, path: &[&str]) -> Handled {
        match (request.method.as_str(), path) {
            ("POST", []) => {
                let mut version = request.json.clone();
                version["id"] = self.new_id().into();
                self.versions.push(version.clone());
                Ok(Reply::json(201, version))
            }
            ("GET", [id, "relatedIssueCounts"]) => {
                let used = self
                    .issues
                    .iter()
                    .filter_map(|issue| issue.fields.get("fixVersions")?.as_array());
                let count = used.flatten().filter(|version| version["id"] == *id).count();
                ok(json!({ "issuesFixedCount": count, "issuesAffectedCount": 0 }))
            }
            ("POST", [id, "removeAndSwap"]) => {
                self.versions.retain(|version| version["id"] != *id);
                Ok(Reply::empty(204))
            }
            _ => Err(unknown(request)),
        }
    }

    /// By the start of a name, of a word in it, or of an address.
    fn find_people(&self, query: &str) -> Value {
        let query = query.to_lowercase();
        let is_found = |person: &Value| {
            let name = text(&person["displayName"]).to_lowercase();
            let id = text(&person[self.person_key()]).trim_start_matches("id-");
            let address = format!("{}@example.test", id.split('@').next().unwrap());
            name.split(' ').chain([name.as_str(), &address]).any(|word| word.starts_with(&query))
        };
        self.people().into_iter().filter(is_found).collect()
    }

    fn search(&self, sent: &Value) -> Handled {
        let found = jql::run(text(&sent["jql"]), &self.issues, self.is_cloud());
        let found =
            found.map_err(|cause| refuse(400, &format!("Error in the JQL Query: {cause}")))?;
        let start = match sent["nextPageToken"].as_str() {
            Some(token) => token.strip_prefix("after-").unwrap().parse().unwrap(),
            None => sent["startAt"].as_u64().unwrap_or(0) as usize,
        };
        let size = SEARCH_PAGE.min(sent["maxResults"].as_u64().unwrap() as usize);
        let fields: Vec<_> = sent["fields"].as_array().unwrap().iter().map(text).collect();
        let issues: Vec<_> =
            found.iter().skip(start).take(size).map(|one| self.shown(one, &fields)).collect();
        let end = start + issues.len();
        ok(match self.is_cloud() {
            true if end < found.len() => {
                json!({ "issues": issues, "nextPageToken": format!("after-{end}") })
            }
            true => json!({ "issues": issues, "isLast": true }),
            false => {
                json!({ "issues": issues, "startAt": start, "maxResults": size, "total": found.len() })
            }
        })
    }
}
