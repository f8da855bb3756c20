//! Content as Confluence sends it. Data Center and Cloud's search use the first version of the
//! API, and the rest of Cloud the second.

use std::fmt;
use std::ops::Deref;

use countersign_gate::Failure;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Confluence;
use super::people::Person;
use super::spaces::Space;

#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub(super) struct Id(String);

impl TryFrom<String> for Id {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let id = text.trim();
        if id.is_empty() || !id.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(format!(
                "{text:?} is not an id, such as 98306. confluence_search gives ids"
            ));
        }
        Ok(Self(id.to_owned()))
    }
}

impl Deref for Id {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// What a card calls a page by.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Heading {
    pub(super) id: String,
    pub(super) title: String,
    pub(super) space: String,
}

impl fmt::Display for Heading {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "“{}” in {}", self.title, self.space)
    }
}

/// A page, blog post, folder, comment or attachment.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Content {
    pub(super) id: String,
    #[serde(default, rename = "type")]
    pub(super) kind: String,
    #[serde(default)]
    pub(super) status: String,
    #[serde(default)]
    pub(super) title: String,
    #[serde(default)]
    pub(super) version: Version,
    body: Option<Body>,

    pub(super) space: Option<Space>,
    #[serde(default)]
    ancestors: Vec<Reference>,
    container: Option<Reference>,
    #[serde(default)]
    extensions: Extensions,

    pub(super) space_id: Option<String>,
    #[serde(alias = "parentCommentId")]
    parent_id: Option<String>,
    page_id: Option<String>,
    file_size: Option<usize>,
    resolution_status: Option<String>,
    properties: Option<Selection>,
}

impl Content {
    pub(super) fn storage(&self) -> Option<&str> {
        Some(&self.body.as_ref()?.storage.as_ref()?.value)
    }

    /// A text that did not come must not pass for an empty one, and be overwritten.
    pub(super) fn text(&self) -> Result<&str, Failure> {
        let missing = || Failure::Rejected(format!("Confluence sent no text for {}.", self.id));
        self.storage().ok_or_else(missing)
    }

    /// The page above a page, or the comment that a comment answers.
    pub(super) fn parent(&self) -> Option<String> {
        self.parent_id.clone().or_else(|| self.ancestors.last().map(Reference::id))
    }

    /// The page that a comment is on.
    pub(super) fn page(&self) -> Option<String> {
        self.page_id.clone().or_else(|| self.container.as_ref().map(Reference::id))
    }

    pub(super) fn size(&self) -> Option<usize> {
        self.file_size.or(self.extensions.file_size)
    }

    /// The passage that an inline comment is about.
    pub(super) fn selection(&self) -> Option<&str> {
        let selection = self.properties.as_ref().or(self.extensions.inline_properties.as_ref());
        selection?.original_selection.as_deref()
    }

    pub(super) fn is_resolved(&self) -> bool {
        let on_data_center = self.extensions.resolution.as_ref().map(|one| &one.status);
        self.resolution_status.as_ref().or(on_data_center).is_some_and(|is| is == "resolved")
    }
}

#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Version {
    pub(super) number: u32,
    #[serde(alias = "createdAt")]
    when: Option<String>,
    pub(super) by: Option<Person>,
    pub(super) author_id: Option<String>,
}

impl Version {
    pub(super) fn day(&self) -> &str {
        self.when.as_deref().and_then(|when| when.split('T').next()).unwrap_or("-")
    }
}

#[derive(Clone, Deserialize)]
pub(super) struct Reference {
    /// A space's is a number in the first version of the API.
    id: Value,
}

impl Reference {
    pub(super) fn id(&self) -> String {
        self.id.as_str().map_or_else(|| self.id.to_string(), str::to_owned)
    }
}

#[derive(Clone, Deserialize)]
struct Body {
    storage: Option<Storage>,
}

#[derive(Clone, Deserialize)]
struct Storage {
    value: String,
}

#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Extensions {
    file_size: Option<usize>,
    inline_properties: Option<Selection>,
    resolution: Option<Resolution>,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Selection {
    #[serde(alias = "inlineOriginalSelection")]
    original_selection: Option<String>,
}

#[derive(Clone, Deserialize)]
struct Resolution {
    status: String,
}

impl Confluence {
    /// A text, as a write takes it.
    pub(super) fn body(&self, storage: &str) -> Value {
        let body = json!({ "representation": "storage", "value": storage });
        if self.site.is_cloud() { body } else { json!({ "storage": body }) }
    }
}
