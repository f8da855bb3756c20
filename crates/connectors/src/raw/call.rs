//! A request in a model's words, in the one form that is checked, shown and sent.

use std::fmt;

use countersign_gate::Failure;
use countersign_net::{Method, Request};
use percent_encoding::percent_decode_str;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::{Url, form_urlencoded};

/// How the parameters start that sign in as someone else, or change the method.
const GUARDED_PARAMETERS: [&str; 12] = [
    "$httpmethod",
    "_httpmethod",
    "_method",
    "access_token",
    "http_method_override",
    "jwt",
    "oauth_",
    "os_authtype",
    "os_password",
    "os_username",
    "x_http_method",
    "x_method_override",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub(crate) enum Verb {
    #[schemars(skip)]
    Get,
    #[schemars(skip)]
    Head,
    Post,
    Put,
    Patch,
    Delete,
}

impl Verb {
    pub(crate) fn named(name: &str) -> Option<Self> {
        serde_json::from_value(name.to_uppercase().into()).ok()
    }

    /// Whether HTTP has it that the method only reads.
    pub(crate) fn is_safe(self) -> bool {
        matches!(self, Self::Get | Self::Head)
    }

    pub(crate) fn method(self) -> Method {
        match self {
            Self::Get => Method::GET,
            Self::Head => Method::HEAD,
            Self::Post => Method::POST,
            Self::Put => Method::PUT,
            Self::Patch => Method::PATCH,
            Self::Delete => Method::DELETE,
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Call {
    pub(crate) verb: Verb,
    /// Decoded, below the base. None is empty, or means anything special to a server.
    segments: Vec<String>,
    /// Some servers insist on one.
    final_slash: bool,
    pub(crate) query: Vec<(String, String)>,
    /// Their names are in lower case.
    pub(crate) headers: Vec<(String, String)>,
    /// Where the content type is not JSON, a string that is sent as it is.
    pub(crate) body: Option<Value>,
}

impl Call {
    /// `target` is a path, with any query.
    pub(crate) fn new(base: &Url, verb: Verb, target: &str) -> Result<Self, Failure> {
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let path = below(base, path.trim());
        let query: Vec<_> = form_urlencoded::parse(query.as_bytes()).into_owned().collect();
        query.iter().try_for_each(|(name, _)| Self::check_parameter(name))?;
        let (segments, final_slash) = (plain_segments(path)?, path.ends_with('/'));
        Ok(Self { verb, segments, final_slash, query, headers: Vec::new(), body: None })
    }

    /// A parameter's name as the most lenient server reads it.
    pub(crate) fn parameter_key(name: &str) -> String {
        let name = name.split(['[', '\0']).next().unwrap_or_default();
        name.trim().to_lowercase().replace(['-', '.', ' '], "_")
    }

    fn check_parameter(name: &str) -> Result<(), Failure> {
        let key = Self::parameter_key(name);
        if GUARDED_PARAMETERS.iter().any(|guarded| key.starts_with(guarded)) {
            return Err(Failure::Forbidden(format!(
                "The parameter `{name}` would change who is asking, or the method. Remove it."
            )));
        }
        Ok(())
    }

    /// The path, to match against.
    pub(crate) fn route(&self) -> Vec<&str> {
        self.segments.iter().map(String::as_str).collect()
    }

    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }

    pub(crate) fn sends_json(&self) -> bool {
        let essence = self.header("content-type").and_then(|kind| kind.split(';').next());
        essence.is_none_or(|essence| essence.trim().to_lowercase().ends_with("json"))
    }

    /// The base's own query is kept, and without a path the base is used exactly.
    pub(crate) fn url(&self, base: &Url) -> Url {
        let mut url = base.clone();
        if !self.segments.is_empty()
            && let Ok(mut path) = url.path_segments_mut()
        {
            path.pop_if_empty().extend(&self.segments).extend(self.final_slash.then_some(""));
        }
        if !self.query.is_empty() {
            url.query_pairs_mut().extend_pairs(&self.query);
        }
        url
    }

    pub(crate) fn request(&self, base: &Url) -> Request {
        let request = Request::to(self.verb.method(), &self.url(base));
        let request =
            self.headers.iter().fold(request, |request, (name, value)| request.header(name, value));
        match (&self.body, self.verb) {
            (Some(Value::String(text)), _) if !self.sends_json() => {
                request.bytes("text/plain", text.clone())
            }
            (Some(body), _) => request.json(body),
            (None, Verb::Get | Verb::Head | Verb::Delete) => request,
            // Without a JSON content type, a server takes it for a forged form.
            (None, _) => request.bytes("application/json", ""),
        }
    }

    /// The request line, the headers and the body.
    pub(crate) fn in_full(&self) -> String {
        format!("{self}{}", self.headers_and_body())
    }

    /// What follows the request line, from the line break on.
    pub(crate) fn headers_and_body(&self) -> String {
        let headers = self.headers.iter().map(|(name, value)| format!("\n{name}: {value}"));
        let body = match &self.body {
            Some(Value::String(text)) if !self.sends_json() => format!("\n\n{text}"),
            Some(json) => format!("\n\n{json:#}"),
            None => String::new(),
        };
        format!("{}{body}", String::from_iter(headers))
    }
}

/// The request line, as a person reads it.
impl fmt::Display for Call {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let slash = if self.final_slash { "/" } else { "" };
        write!(formatter, "{} /{}{slash}", self.verb.method(), self.segments.join("/"))?;
        if self.query.is_empty() {
            return Ok(());
        }
        let query =
            form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.query).finish();
        write!(formatter, "?{query}")
    }
}

/// Not every provider lets a schema say "any JSON", so a model sends it as text.
pub(crate) fn json_body(body: Value) -> Result<Value, Failure> {
    let Value::String(text) = body else {
        return Ok(body);
    };
    serde_json::from_str(&text).map_err(|error| {
        Failure::Rejected(format!("`body` is not JSON: {error}. A bare string needs its quotes."))
    })
}

/// Documentation and links give paths both with the base and without.
fn below<'a>(base: &Url, path: &'a str) -> &'a str {
    let base_path = base.path().trim_end_matches('/');
    let address = format!("{}{base_path}", base.origin().ascii_serialization());
    let after = |prefix: &str| {
        let rest = path.strip_prefix(prefix)?;
        if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
    };
    [&address, base_path, ""].into_iter().find_map(after).unwrap_or(path)
}

/// Decodes a path that has no leading slash.
pub(crate) fn plain_segments(path: &str) -> Result<Vec<String>, Failure> {
    path.split_terminator('/').map(segment).collect()
}

/// Servers differ on dots, `;` and what is encoded twice, so none of those is sent.
fn segment(encoded: &str) -> Result<String, Failure> {
    let is_plain = |segment: &str| {
        !segment.trim_matches(['.', ' ']).is_empty()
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
