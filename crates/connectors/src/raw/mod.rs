//! Requests that a model writes itself, and their answers. What one may reach is for each
//! connector to say.

mod call;
mod refusal;

use countersign_gate::{Diff, Failure, Receipt};
use countersign_net::Answer;
use countersign_redact::{Redacted, Redactor};
use serde_json::Value;

pub(crate) use self::call::{Call, Verb, json_body, plain_segments};
pub(crate) use self::refusal::explain;

const MAX_RECEIPT_BYTES: usize = 2000;

/// The body, on one line if it is JSON.
pub(crate) fn shown(redactor: &Redactor, answer: &Answer) -> Redacted {
    let text = match (answer.json::<Value>(), str::from_utf8(&answer.body)) {
        (Ok(json), _) => redactor.redact_json(&json).to_string(),
        (_, Ok("")) => answer.status.to_string(),
        (_, Ok(text)) => text.to_owned(),
        (_, Err(_)) => format!("{} bytes that are not text.", answer.body.len()),
    };
    redactor.redact(&text)
}

pub(crate) fn request_preview(request: String) -> Diff {
    Diff::Text { title: "Request".into(), before: None, after: Some(request) }
}

pub(crate) fn receipt(call: &Call, system: &str, said: Redacted) -> Receipt {
    let said = said.cut(MAX_RECEIPT_BYTES, "\n[The answer was cut here.]");
    Receipt::new(format!("Sent {call}, and {system} answered: {said}"))
}

pub(crate) fn no_undo() -> Failure {
    Failure::Rejected("A raw call cannot be undone.".into())
}

pub(crate) const UNCHECKED: &str = "This request is sent as it stands. What it overwrites is not \
                                    shown or checked, and it cannot be undone.";
