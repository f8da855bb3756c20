//! A request in a model's words, in the one form that is checked, shown and sent.

use std::fmt;

use countersign_gate::Failure;
use countersign_net::{Method, Request};
use percent_encoding::percent_decode_str;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::form_urlencoded;

use crate::atlassian::Site;

/// Endpoints that return or set secrets, or that make a way in for someone.
const GUARDED_SEGMENTS: [&str; 21] = [
    "access-tokens",
    "addon",
    "application-properties",
    "deploy-keys",
    "hook-scripts",
    "hooks",
    "license",
    "mail-server",
    "password",
    "pipelines-config",
    "pipelines_config",
    "secret-scanning",
    "secrets",
    "session",
    "ssh-keys",
    "token",
    "tokens",
    "user-directories",
    "variables",
    "webhook",
    "webhooks",
];

/// Parameters that sign in as someone else, or change the method.
const GUARDED_PARAMETERS: [&str; 6] =
    ["_method", "access_token", "jwt", "oauth_", "os_", "x-http-method"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub(crate) enum Verb {
    #[schemars(skip)]
    Get,
    Post,
    Put,
    Patch,
    Delete,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Call {
    pub(crate) verb: Verb,
    /// Decoded, below the context path. None is empty, or means anything special to a server.
    segments: Vec<String>,
    pub(crate) query: Vec<(String, String)>,
    pub(crate) body: Option<Value>,
}

impl Call {
    pub(super) fn new(
        site: &Site,
        verb: Verb,
        path: &str,
        body: Option<Value>,
    ) -> Result<Self, Failure> {
        let (path, query) = path.split_once('?').unwrap_or((path, ""));
        let segments = below_context(site, path).split('/').map(segment);
        let segments = segments.collect::<Result<_, _>>()?;
        let query = form_urlencoded::parse(query.as_bytes()).into_owned().collect();
        let call = Self { verb, segments, query, body };
        call.check(site)?;
        Ok(call)
    }

    /// The path, to match against.
    pub(crate) fn route(&self) -> Vec<&str> {
        self.segments.iter().map(String::as_str).collect()
    }

    pub(super) fn request(&self) -> Request {
        let request = Request::new(self.method(), "{*}", &[&self.segments.join("/")]);
        let request =
            self.query.iter().fold(request, |request, (name, value)| request.query(name, value));
        match (&self.body, self.verb) {
            (Some(body), _) => request.json(body),
            (None, Verb::Get | Verb::Delete) => request,
            // Without a JSON content type, a server takes it for a forged form.
            (None, _) => request.bytes("application/json", ""),
        }
    }

    fn method(&self) -> Method {
        match self.verb {
            Verb::Get => Method::GET,
            Verb::Post => Method::POST,
            Verb::Put => Method::PUT,
            Verb::Patch => Method::PATCH,
            Verb::Delete => Method::DELETE,
        }
    }

    fn check(&self, site: &Site) -> Result<(), Failure> {
        let (path, roots) = (self.segments.join("/"), site.product.api_roots());
        if !roots.iter().any(|root| path.starts_with(root)) {
            let roots = roots.join(" or /");
            return Err(Failure::Forbidden(format!("`path` must start with /{roots}.")));
        }
        for segment in &self.segments {
            let stem = segment.split('.').next().unwrap_or_default();
            if GUARDED_SEGMENTS.iter().any(|guarded| guarded.eq_ignore_ascii_case(stem)) {
                return Err(Failure::Forbidden(format!(
                    "Endpoints under `{stem}` can hold secrets, so raw calls do not reach them. \
                     A person can use {} itself.",
                    site.product.name()
                )));
            }
        }
        for (name, _) in &self.query {
            let plain = name.trim().to_lowercase();
            if GUARDED_PARAMETERS.iter().any(|guarded| plain.starts_with(guarded)) {
                return Err(Failure::Forbidden(format!(
                    "The parameter `{name}` would change who is asking, or the method. Remove it."
                )));
            }
        }
        Ok(())
    }
}

/// The request line, as a person reads it.
impl fmt::Display for Call {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} /{}", self.method(), self.segments.join("/"))?;
        if self.query.is_empty() {
            return Ok(());
        }
        let query =
            form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.query).finish();
        write!(formatter, "?{query}")
    }
}

/// Documentation and links give paths both with the context path and without.
fn below_context<'a>(site: &Site, path: &'a str) -> &'a str {
    let path = path.trim().trim_end_matches('/');
    let base = site.api.base();
    let prefixes = [base.as_str(), base.path(), "/wiki/", "/"];
    prefixes.into_iter().find_map(|prefix| path.strip_prefix(prefix)).unwrap_or(path)
}

/// Servers differ on dots, `;` and what is encoded twice, so none of those is sent.
fn segment(encoded: &str) -> Result<String, Failure> {
    let is_plain = |segment: &str| {
        !matches!(segment.trim(), "" | "." | "..")
            && segment.trim() == segment
            && !segment.contains(|c: char| c.is_control() || "/\\;%#?".contains(c))
    };
    let decoded = percent_decode_str(encoded).decode_utf8().ok();
    decoded.filter(|segment| is_plain(segment)).map(String::from).ok_or_else(|| {
        Failure::Forbidden(format!(
            "`path` must be a plain path on this system, and {encoded:?} cannot be part of one."
        ))
    })
}
