//! What a GET finds at the path that a change would overwrite.

use countersign_gate::{Diff, Effect, Failure};
use countersign_redact::Redactor;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::api::Api;
use crate::raw::{Call, Verb};

const MAX_SHOWN_BYTES: usize = 100_000;
/// Nothing is there, or the path is not one to GET.
const EXPECTED: &[u16] = &[301, 302, 303, 307, 308, 400, 403, 404, 405, 406, 410, 422, 501];

pub(super) struct State {
    /// JSON, or else a string. Nothing, where the thing does not exist.
    pub(super) content: Option<Value>,
    pub(super) version: Version,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) enum Version {
    Absent,
    /// A strong ETag. A weak one never satisfies If-Match.
    Tagged(String),
    Digest(String),
}

impl State {
    /// Nothing, where the state cannot be known.
    pub(super) async fn behind(api: &Api, change: &Call) -> Result<Option<Self>, Failure> {
        if !matches!(change.verb, Verb::Put | Verb::Patch | Verb::Delete)
            || api.judge(Verb::Get, &change.route()) != Ok(Effect::Read)
        {
            return Ok(None);
        }
        let mut get = change.clone();
        (get.verb, get.body) = (Verb::Get, None);
        get.headers.retain(|(name, _)| name.starts_with("accept"));
        let answer = api.read(&get, EXPECTED).await?;
        if matches!(answer.status.as_u16(), 404 | 410) {
            return Ok(Some(Self { content: None, version: Version::Absent }));
        }
        if !answer.status.is_success() || answer.is_web_page() {
            return Ok(None);
        }
        let text = || str::from_utf8(&answer.body).ok().map(Value::from);
        let Some(content) = answer.json::<Value>().ok().or_else(text) else {
            return Ok(None);
        };
        let version = match answer.header("etag") {
            Some(tag) if !tag.starts_with("W/") => Version::Tagged(tag.to_owned()),
            _ => Version::Digest(digest(content.clone())),
        };
        Ok(Some(Self { content: Some(content), version }))
    }

    pub(super) fn preview(&self, change: &Call, redactor: &Redactor) -> Diff {
        let (title, after) = match (change.verb, &self.content, &change.body) {
            (Verb::Delete, ..) => ("Present state", None),
            (Verb::Put, _, Some(body)) => ("Present state, and what is sent", Some(body.clone())),
            (Verb::Patch, Some(Value::Object(present)), Some(Value::Object(sent))) => {
                let merged = present.clone().into_iter().chain(sent.clone()).collect();
                ("Present state, with the fields that are sent", Some(merged))
            }
            _ => ("Present state, before the request", self.content.clone()),
        };
        let shown = |content: &Value| {
            let text = match redactor.redact_json(content) {
                Value::String(text) => text,
                json => format!("{json:#}"),
            };
            redactor.redact(&text).cut(MAX_SHOWN_BYTES, "\n[The rest is not shown.]").into()
        };
        let (before, after) = (self.content.as_ref().map(shown), after.as_ref().map(shown));
        Diff::Text { title: title.into(), before, after }
    }

    /// How this state, read after `change`, falls short of it. Nested values are left alone, as
    /// servers fill them out.
    pub(super) fn shortfall(&self, change: &Call, earlier: &Version) -> Option<String> {
        let content = self.content.as_ref()?;
        if change.verb == Verb::Delete {
            return (self.version == *earlier).then(|| "The path reads as it did before.".into());
        }
        let is_plain = |value: &Value| !value.is_object() && !value.is_array();
        let differing = change.body.as_ref()?.as_object()?.iter().filter(|(name, sent)| {
            content.get(name).is_some_and(|now| is_plain(now) && is_plain(sent) && now != *sent)
        });
        let names = Vec::from_iter(differing.map(|(name, _)| name.as_str())).join(", ");
        (!names.is_empty()).then(|| format!("These fields read back differently: {names}."))
    }
}

fn digest(mut content: Value) -> String {
    content.sort_all_objects();
    blake3::hash(content.to_string().as_bytes()).to_string()
}
