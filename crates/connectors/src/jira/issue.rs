//! An issue as Jira sends it.

use std::collections::{BTreeMap, HashMap};

use chrono::{DateTime, FixedOffset};
use countersign_gate::Failure;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use super::fields::Schema;
use super::people::Person;
use super::scope::IssueKey;

/// The one form in which Jira takes a moment.
pub(super) const TIMESTAMP: &str = "%Y-%m-%dT%H:%M:%S%.3f%z";

#[derive(Deserialize)]
pub(super) struct Issue {
    pub(super) id: String,
    pub(super) key: IssueKey,
    /// Each is parsed when it is asked for.
    #[serde(default)]
    pub(super) fields: BTreeMap<String, Box<RawValue>>,
    #[serde(default)]
    pub(super) names: HashMap<String, Option<String>>,
    #[serde(default)]
    pub(super) schema: HashMap<String, Schema>,
}

impl Issue {
    /// The default, for a field that is absent or empty.
    pub(super) fn field<T: DeserializeOwned + Default>(&self, id: &str) -> Result<T, Failure> {
        let parsed = self.fields.get(id).map(|raw| serde_json::from_str::<Option<T>>(raw.get()));
        let parsed = parsed.transpose().map_err(|error| {
            Failure::Rejected(format!("The field {id} of {} is not understood: {error}.", self.key))
        })?;
        Ok(parsed.flatten().unwrap_or_default())
    }

    pub(super) fn value(&self, id: &str) -> Value {
        self.field(id).unwrap_or_default()
    }

    pub(super) fn text(&self, id: &str) -> String {
        self.field(id).unwrap_or_default()
    }

    /// Needs the field `project`.
    pub(super) fn is_service_request(&self) -> Result<bool, Failure> {
        let project: ProjectKind = self.field("project")?;
        Ok(project.project_type_key.is_some_and(|kind| kind == "service_desk"))
    }

    /// For a card's heading. Needs the field `summary`.
    pub(super) fn heading(&self) -> Heading {
        Heading { key: self.key.clone(), summary: self.text("summary") }
    }
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct ProjectKind {
    project_type_key: Option<String>,
}

/// The issue that a plan is about.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Heading {
    pub(super) key: IssueKey,
    pub(super) summary: String,
}

impl Heading {
    pub(super) fn title(&self) -> String {
        format!("{}: {}", self.key, self.summary)
    }
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Named {
    pub(super) id: String,
    pub(super) name: String,
}

/// Another issue, as it appears inside this one.
#[derive(Deserialize)]
pub(super) struct Related {
    pub(super) key: IssueKey,
    #[serde(default)]
    pub(super) fields: RelatedFields,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct RelatedFields {
    pub(super) summary: String,
    pub(super) status: Named,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct LinkType {
    pub(super) name: String,
    pub(super) inward: String,
    pub(super) outward: String,
}

/// It has one of its two ends: the issue that holds it is the other.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Link {
    pub(super) id: String,
    #[serde(rename = "type")]
    pub(super) kind: LinkType,
    pub(super) inward_issue: Option<Related>,
    pub(super) outward_issue: Option<Related>,
}

impl Link {
    /// What the issue that holds it does, and to which other.
    pub(super) fn reading(&self) -> Option<(&str, &Related)> {
        let outward = self.outward_issue.as_ref().map(|other| (self.kind.outward.as_str(), other));
        outward.or_else(|| Some((&self.kind.inward, self.inward_issue.as_ref()?)))
    }
}

#[derive(Deserialize)]
pub(super) struct Attachment {
    pub(super) id: String,
    pub(super) filename: String,
    pub(super) size: usize,
    pub(super) created: String,
    pub(super) author: Option<Person>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Worklog {
    pub(super) id: String,
    pub(super) author: Option<Person>,
    pub(super) started: String,
    pub(super) updated: String,
    pub(super) time_spent: String,
    #[serde(default)]
    pub(super) comment: Value,
}

/// Ids grow, so whatever has a higher one than this came later.
pub(super) fn ordinal(id: &str) -> u64 {
    id.parse().unwrap_or_default()
}

pub(super) fn moment(timestamp: &str) -> Option<DateTime<FixedOffset>> {
    DateTime::parse_from_str(timestamp, TIMESTAMP).ok()
}

/// To the minute, which is all that Jira itself shows. Any other text stays as it is.
pub(super) fn short_time(timestamp: &str) -> String {
    match moment(timestamp) {
        Some(at) if at.offset().local_minus_utc() == 0 => at.format("%F %RZ").to_string(),
        Some(at) => at.format("%F %R%:z").to_string(),
        None => timestamp.to_owned(),
    }
}
