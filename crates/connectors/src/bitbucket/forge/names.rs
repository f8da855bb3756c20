//! How arguments name repositories, pull requests and comments.

use std::fmt;

use countersign_net::{Method, Request};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// As owner/name.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
#[schemars(inline)]
pub(crate) struct Repo {
    pub(crate) owner: String,
    pub(crate) slug: String,
}

impl Repo {
    /// The template takes the owner and the slug, and then `more`.
    pub(crate) fn request(&self, method: Method, template: &'static str, more: &[&str]) -> Request {
        Request::new(method, template, &[&[self.owner.as_str(), &self.slug], more].concat())
    }

    pub(crate) fn get(&self, template: &'static str, more: &[&str]) -> Request {
        self.request(Method::GET, template, more)
    }

    pub(crate) fn post(&self, template: &'static str, more: &[&str]) -> Request {
        self.request(Method::POST, template, more)
    }

    pub(crate) fn delete(&self, template: &'static str, more: &[&str]) -> Request {
        self.request(Method::DELETE, template, more)
    }
}

impl TryFrom<String> for Repo {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        match name.trim().split('/').collect::<Vec<_>>()[..] {
            [owner, slug] if !owner.is_empty() && !slug.is_empty() => {
                Ok(Self { owner: owner.into(), slug: slug.into() })
            }
            _ => Err(format!(
                "{name:?} is not a repository. Write workspace/name on Cloud, or PROJECT/name on \
                 Data Center"
            )),
        }
    }
}

impl From<Repo> for String {
    fn from(repo: Repo) -> Self {
        repo.to_string()
    }
}

impl fmt::Display for Repo {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.owner, self.slug)
    }
}

// Models send "7", "#7" and 7 alike.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "Value")]
#[schemars(inline, with = "String")]
pub(crate) struct Id(u64);

impl TryFrom<Value> for Id {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let spelled = || value.as_str()?.trim().trim_start_matches('#').parse().ok();
        let number = value.as_u64().or_else(spelled);
        number.map(Self).ok_or_else(|| format!("{value} is not an id, which is a number such as 7"))
    }
}

impl fmt::Display for Id {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
