//! The three systems, and how they say no.

use countersign_net::{HeaderMap, System};
use serde_json::Value;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Product {
    Jira,
    Confluence,
    Bitbucket,
}

impl Product {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Jira => "Jira",
            Self::Confluence => "Confluence",
            Self::Bitbucket => "Bitbucket",
        }
    }

    pub(super) fn system(self) -> System {
        let reading_posts: &[&str] = match self {
            Self::Jira => &["rest/api/2/search", "rest/api/3/search/jql"],
            Self::Confluence | Self::Bitbucket => &[],
        };
        System { name: self.name(), reading_posts, explain, signed_out }
    }

    /// Where the vendor's own APIs are. An app's endpoints may change things on a GET, or return
    /// secrets, so raw calls do not reach them.
    pub(super) fn api_roots(self) -> &'static [&'static str] {
        match self {
            Self::Jira => &["rest/api/", "rest/agile/", "rest/servicedeskapi/"],
            Self::Confluence => &["rest/api/", "api/v2/"],
            Self::Bitbucket => &[
                "2.0/",
                "rest/api/",
                "rest/branch-permissions/",
                "rest/branch-utils/",
                "rest/build-status/",
                "rest/comment-likes/",
                "rest/default-reviewers/",
                "rest/git/",
                "rest/insights/",
                "rest/jira/",
                "rest/required-builds/",
            ],
        }
    }
}

/// A token that is not accepted can still yield a 200, served as to a stranger.
fn signed_out(headers: &HeaderMap) -> bool {
    let values = |name| headers.get_all(name).into_iter().filter_map(|value| value.to_str().ok());
    let failed = |reason: &str| {
        reason.contains("AUTHENTICATED_FAILED") || reason.contains("AUTHENTICATION_DENIED")
    };
    values("x-seraph-loginreason").any(failed) || values("x-ausername").any(|is| is == "anonymous")
}

fn explain(body: &[u8]) -> Option<String> {
    let mut words = Vec::new();
    collect_words(&serde_json::from_slice(body).ok()?, &mut words);
    words.dedup();
    (!words.is_empty()).then(|| words.join(" "))
}

/// The three systems have half a dozen shapes of error between them, made of these few names.
fn collect_words(error: &Value, words: &mut Vec<String>) {
    const NAMES: [&str; 12] = [
        "errorMessages",
        "errorMessage",
        "error",
        "message",
        "translation",
        "title",
        "detail",
        "summaryMessage",
        "detailedMessage",
        "errors",
        "vetoes",
        "data",
    ];
    match error {
        Value::String(text) if !text.is_empty() => words.push(text.clone()),
        Value::Array(items) => items.iter().for_each(|item| collect_words(item, words)),
        Value::Object(fields) => {
            for name in NAMES {
                match fields.get(name) {
                    Some(Value::Object(by_field)) if name == "errors" => {
                        let said = by_field.iter().filter_map(|(field, text)| {
                            Some(format!("{field}: {}", text.as_str()?))
                        });
                        words.extend(said);
                    }
                    Some(inner) => collect_words(inner, words),
                    None => {}
                }
            }
        }
        _ => {}
    }
}
