//! Reasoning that a provider wants back, unchanged, with the turn that it belongs to.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::{Provider, Settings};

const VERSION: u64 = 1;

/// A reply's signed reasoning. Store it whole, and pass it back with its message. It is sent only
/// to the provider and model that made it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Opaque(pub Value);

pub(crate) type Fields = Map<String, Value>;

/// What an [`Opaque`] holds. A change to this shape needs a new `VERSION`.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Reasoning {
    /// Fields to put back on the message.
    pub message: Fields,
    /// Fields to put back on the call at each position.
    pub calls: BTreeMap<usize, Fields>,
    /// Whole blocks to put back at each position of the message's content.
    pub blocks: BTreeMap<usize, Fields>,
}

impl Reasoning {
    pub(crate) fn pack(self, settings: &Settings) -> Option<Opaque> {
        if self.message.is_empty() && self.calls.is_empty() && self.blocks.is_empty() {
            return None;
        }
        Some(Opaque(json!({
            "version": VERSION,
            "provider": settings.provider,
            "model": settings.name,
            "reasoning": self,
        })))
    }

    pub(crate) fn unpack(Opaque(value): &Opaque, settings: &Settings) -> Option<Self> {
        let ours = value["version"] == VERSION
            && value["model"] == settings.name
            && Provider::deserialize(&value["provider"]).ok()? == settings.provider;
        if ours { Self::deserialize(&value["reasoning"]).ok() } else { None }
    }
}

/// Adds the next streamed piece to a text field.
pub(crate) fn append(fields: &mut Fields, name: &str, piece: &str) {
    match fields.get_mut(name) {
        Some(Value::String(text)) => text.push_str(piece),
        _ => drop(fields.insert(name.to_owned(), piece.into())),
    }
}
