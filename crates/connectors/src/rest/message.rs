//! The headers and the body that a call may carry.

use countersign_gate::Failure;
use countersign_net::HeaderName;
use serde::Deserialize;
use serde_json::Value;
use url::form_urlencoded;

use crate::raw::{Call, json_body};

/// Any other header might sign in, or change the host, the path or the method, on some server.
const SETTABLE: [&str; 9] = [
    "accept",
    "accept-language",
    "consistencylevel",
    "content-type",
    "idempotency-key",
    "if-match",
    "if-none-match",
    "prefer",
    "range",
];

/// Written as `Name: value`.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Header {
    pub(super) name: String,
    pub(super) value: String,
}

impl TryFrom<String> for Header {
    type Error = &'static str;

    fn try_from(line: String) -> Result<Self, Self::Error> {
        const SHAPE: &str = "a header is one line, written as \"Name: value\"";
        let is_one_line = !line.trim().contains(char::is_control);
        let (name, value) = line.split_once(':').filter(|_| is_one_line).ok_or(SHAPE)?;
        let name: HeaderName = name.trim().parse().map_err(|_| SHAPE)?;
        Ok(Self { name: name.to_string(), value: value.trim().to_owned() })
    }
}

pub(super) fn attach(
    call: &mut Call,
    headers: Vec<Header>,
    body: Option<Value>,
) -> Result<(), Failure> {
    for Header { name, value } in headers {
        if !SETTABLE.contains(&name.as_str()) {
            return Err(Failure::Forbidden(format!(
                "A call cannot set `{name}`. It can set {}. An admin can add others to the \
                 source's `headers`.",
                SETTABLE.join(", ")
            )));
        }
        if call.header(&name).is_some() {
            return Err(Failure::Rejected(format!("Give the header `{name}` only once.")));
        }
        call.headers.push((name, value));
    }
    call.body = match body {
        None => None,
        Some(_) if call.verb.is_safe() => {
            return Err(Failure::Rejected("A GET has no body. Put a query in `path`.".into()));
        }
        Some(body) if call.sends_json() => Some(json_body(body)?),
        Some(text @ Value::String(_)) => Some(text),
        Some(_) => return Err(Failure::Rejected("With this content type, `body` is text.".into())),
    };
    check_body(call)
}

/// Several frameworks take a POST's real method from a field of its body.
fn check_body(call: &Call) -> Result<(), Failure> {
    let content_type = call.header("content-type").unwrap_or_default().to_lowercase();
    if content_type.contains("multipart/") || content_type.contains(',') {
        return Err(Failure::Rejected(
            "This content type is not supported. Send JSON, a URL-encoded form, or text.".into(),
        ));
    }
    let is_override = |name: &str| Call::parameter_key(name) == "_method";
    let overrides = match &call.body {
        Some(Value::Object(fields)) => fields.keys().any(|name| is_override(name)),
        Some(Value::String(text)) => {
            let mut fields = text.split(';').flat_map(|it| form_urlencoded::parse(it.as_bytes()));
            fields.any(|(name, _)| is_override(&name))
        }
        _ => false,
    };
    if overrides {
        return Err(Failure::Forbidden(
            "The field `_method` would change the method. Remove it from `body`.".into(),
        ));
    }
    Ok(())
}
