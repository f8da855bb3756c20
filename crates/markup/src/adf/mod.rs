//! The Atlassian Document Format.

mod nesting;
mod read;
mod write;
mod write_inline;

pub(crate) use read::read;
pub(crate) use write::write;

use serde_json::Value;

use crate::error::Error;
use crate::tree::Panel;

/// The first type of each is the one that we write.
const PANELS: [(&str, Panel); 6] = [
    ("info", Panel::Note),
    ("success", Panel::Tip),
    ("tip", Panel::Tip),
    ("note", Panel::Important),
    ("warning", Panel::Warning),
    ("error", Panel::Caution),
];

fn parse(json: &str) -> Result<Value, Error> {
    serde_json::from_str(json).map_err(|error| malformed(error.to_string()))
}

fn malformed(reason: String) -> Error {
    Error::Malformed { format: "ADF", reason }
}

fn type_of(node: &Value) -> &str {
    node["type"].as_str().unwrap_or_default()
}

fn array<'a>(node: &'a Value, key: &str) -> &'a [Value] {
    node[key].as_array().map_or(&[], Vec::as_slice)
}
