use countersign_gate::{Failure, Read};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::jira::Jira;
use crate::jira::client::Page;
use crate::jira::comments::Comment;
use crate::jira::fields::{Kind, Schema};
use crate::jira::issue::{Attachment, Issue, Link, Related, Worklog, short_time};
use crate::jira::people::author_name;
use crate::jira::scope::IssueKey;

/// No further comment starts past this.
const PAGE_BYTES: usize = 50_000;

/// Jira's own fields, in the order in which they are shown. The rest of them count or repeat these.
const SYSTEM_FIELDS: [(&str, &str); 18] = [
    ("issuetype", "Type"),
    ("status", "Status"),
    ("resolution", "Resolution"),
    ("priority", "Priority"),
    ("project", "Project"),
    ("parent", "Parent"),
    ("assignee", "Assignee"),
    ("reporter", "Reporter"),
    ("labels", "Labels"),
    ("components", "Components"),
    ("fixVersions", "Fix versions"),
    ("versions", "Affects versions"),
    ("duedate", "Due date"),
    ("timetracking", "Estimates"),
    ("security", "Security level"),
    ("created", "Created"),
    ("updated", "Updated"),
    ("resolutiondate", "Resolved"),
];

/// Custom fields that hold an app's bookkeeping.
const INTERNAL_TYPES: [&str; 5] =
    ["gh-lexo-rank", "gh-global-rank", "devsummary", "devsummarycf", "timeinstatus"];

/// Read an issue: fields, links, attachments and comments.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::jira) struct GetIssue {
    key: IssueKey,
    skip_comments: Option<usize>,
}

impl Read for GetIssue {
    type Source = Jira;
    const NAME: &'static str = "jira_get_issue";

    async fn run(self, jira: &Jira) -> Result<String, Failure> {
        let issue = jira.issue_in_full(&self.key).await?;
        let text = format!("# {}\n{}\n", issue.heading().title(), jira.link_to(&issue.key));
        let mut report = Report { jira, issue: &issue, text };
        let skipped = self.skip_comments.unwrap_or_default();
        if skipped == 0 {
            report.fields().await;
            report.relations()?;
            report.attachments()?;
            report.work().await?;
        }
        report.comments(skipped).await?;
        Ok(report.text)
    }
}

struct Report<'a> {
    jira: &'a Jira,
    issue: &'a Issue,
    text: String,
}

impl Report<'_> {
    async fn fields(&mut self) {
        let issue = self.issue;
        let mut fields = Vec::from(SYSTEM_FIELDS.map(|(id, name)| (id, name, Kind::Other)));
        fields.push(("description", "Description", Kind::RichText));
        fields.push(("environment", "Environment", Kind::RichText));
        for id in issue.fields.keys().filter(|id| id.starts_with("customfield_")) {
            let schema = issue.schema.get(id);
            if !schema.and_then(Schema::custom_type).is_some_and(|is| INTERNAL_TYPES.contains(&is))
            {
                let name = issue.names.get(id).and_then(Option::as_deref).unwrap_or(id);
                fields.push((id, name, schema.map_or(Kind::Other, Schema::kind)));
            }
        }
        fields.sort_by_key(|(_, _, kind)| *kind == Kind::RichText);
        for (id, name, kind) in fields {
            match self.jira.shown(name, kind, &issue.value(id)).await {
                Some(text) if kind == Kind::RichText => self.section(name, [text]),
                Some(value) => self.text.extend([name, ": ", &value, "\n"]),
                None if id == "assignee" => self.text.push_str("Assignee: nobody\n"),
                None => {}
            }
        }
    }

    fn relations(&mut self) -> Result<(), Failure> {
        let scope = &self.jira.scope;
        let line = |Related { key, fields }: &Related| match scope.holds(key) {
            true => format!("{key} [{}] {}", fields.status.name, fields.summary),
            false => format!("{key} (outside this source's projects)"),
        };
        let subtasks: Vec<Related> = self.issue.field("subtasks")?;
        self.section("Sub-tasks", subtasks.iter().map(|subtask| format!("- {}", line(subtask))));
        let links: Vec<Link> = self.issue.field("issuelinks")?;
        let readings = links.iter().filter_map(Link::reading);
        self.section("Links", readings.map(|(does, other)| format!("- {does} {}", line(other))));
        Ok(())
    }

    fn attachments(&mut self) -> Result<(), Failure> {
        let attachments: Vec<Attachment> = self.issue.field("attachment")?;
        let lines = attachments.iter().map(|Attachment { id, filename, size, created, author }| {
            let (author, created) = (author_name(author.as_ref()), short_time(created));
            format!("- {filename} (id {id}, {size} bytes, {author}, {created})")
        });
        self.section("Attachments", lines);
        Ok(())
    }

    async fn work(&mut self) -> Result<(), Failure> {
        let Some(Page::<Worklog> { values, total }) = self.issue.field("worklog")? else {
            return Ok(());
        };
        let mut lines = Vec::new();
        for Worklog { author, started, time_spent, comment, .. } in &values {
            let (author, started) = (author_name(author.as_ref()), short_time(started));
            let comment = self.jira.markdown(comment).await;
            lines.push(format!("- {time_spent}, {author}, {started} {comment}"));
        }
        if total > values.len() {
            let (shown, key) = (values.len(), &self.issue.key);
            lines.push(format!(
                "[{shown} of {total}. jira_api_get has all, at /rest/api/2/issue/{key}/worklog.]"
            ));
        }
        self.section("Work logged", lines);
        Ok(())
    }

    async fn comments(&mut self, skipped: usize) -> Result<(), Failure> {
        let Self { jira, issue, .. } = *self;
        let on_service_request = issue.is_service_request()?;
        // Within an issue, Data Center does not say which comments are internal.
        let lacks_audience = on_service_request && !jira.site.is_cloud();
        let comments: Vec<Comment> = match issue.field("comment")? {
            None | Some(Page { total: 0, .. }) => return Ok(()),
            Some(Page { values, total }) if values.len() >= total && !lacks_audience => values,
            Some(_) => jira.comments(&issue.key).await?,
        };
        self.text += &format!("\n## Comments ({})\n", comments.len());
        for (index, comment) in comments.iter().enumerate().skip(skipped) {
            if index > skipped && self.text.len() > PAGE_BYTES {
                self.text += &format!("\n[There are more. Continue with skip_comments {index}.]\n");
                break;
            }
            let Comment { id, author, created, updated, .. } = comment;
            let (author, at) = (author_name(author.as_ref()), short_time(created));
            let edited = updated.as_ref().filter(|at| *at != created).map(|_| "edited".to_owned());
            let remarks = comment.audience(on_service_request).remark().into_iter().chain(edited);
            let remarks: String = remarks.map(|remark| format!(", {remark}")).collect();
            let body = jira.markdown(&comment.body).await;
            self.text += &format!("\n### {author}, {at}, id {id}{remarks}\n{}\n", body.trim_end());
        }
        Ok(())
    }

    fn section(&mut self, title: &str, lines: impl IntoIterator<Item = String>) {
        for (index, line) in lines.into_iter().enumerate() {
            if index == 0 {
                self.text.extend(["\n## ", title, "\n"]);
            }
            self.text.extend([line.trim_end(), "\n"]);
        }
    }
}
