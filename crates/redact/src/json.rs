//! Redacting and restoring JSON, where a value's key says what it is.

use std::collections::HashMap;
use std::convert::Infallible;

use serde_json::{Map, Value};

use crate::redactor::Scope;
use crate::restore::Restorer;
use crate::{Redactor, RestoreError};

impl Redactor {
    /// `redact_named` on every string and number, under its key, and `redact` on every key.
    /// A hidden number becomes a string.
    pub fn redact_json(&self, value: &Value) -> Value {
        redact_with(value, |_, text, scope| self.hide(text, scope).text)
    }

    /// The inverse of `redact_json`.
    pub fn restore_json(&self, edited: &Value, original: &Value) -> Result<Value, RestoreError> {
        let mut restorer = Restorer::new(self);
        let mut numbers = HashMap::new();
        let shown = redact_with(original, |leaf, text, scope| {
            let shown = restorer.learn(text, scope);
            if leaf.is_number() && shown != text {
                numbers.insert(shown.clone(), leaf.clone());
            }
            shown
        });
        if shown == *edited {
            return Ok(original.clone());
        }
        let restored = map_leaves(edited, "", &mut |leaf, text, scope| {
            let restored = restorer.restore(text, scope)?;
            Ok(numbers.get(text).cloned().unwrap_or_else(|| replaced(leaf, text, restored)))
        })?;
        restorer.finish()?;
        Ok(restored)
    }
}

fn redact_with(value: &Value, mut hide: impl FnMut(&Value, &str, Scope<'_>) -> String) -> Value {
    let Ok(redacted) = map_leaves::<Infallible>(value, "", &mut |leaf, text, scope| {
        Ok(replaced(leaf, text, hide(leaf, text, scope)))
    });
    redacted
}

/// A leaf whose text did not change keeps its type.
fn replaced(leaf: &Value, text: &str, new_text: String) -> Value {
    if new_text == text { leaf.clone() } else { Value::String(new_text) }
}

/// Rebuilds `value`, passing each key, string and number through `map`, with its text.
fn map_leaves<E>(
    value: &Value,
    name: &str,
    map: &mut impl FnMut(&Value, &str, Scope<'_>) -> Result<Value, E>,
) -> Result<Value, E> {
    match value {
        Value::Null | Value::Bool(_) => Ok(value.clone()),
        Value::Number(number) => map(value, &number.to_string(), Scope::Named(name)),
        Value::String(text) => map(value, text, Scope::Named(name)),
        Value::Array(items) => items.iter().map(|item| map_leaves(item, name, map)).collect(),
        Value::Object(fields) => {
            let mut mapped = Map::new();
            for (key, field) in fields {
                let new_key = match map(&key.as_str().into(), key, Scope::Everything)? {
                    Value::String(text) => text,
                    number => number.to_string(),
                };
                mapped.insert(new_key, map_leaves(field, name_of(key, fields, name), map)?);
            }
            Ok(Value::Object(mapped))
        }
    }
}

/// A field called `value` is named by its neighbour (`{"name": "DB_PASSWORD", "value": …}`),
/// or else by its parent.
fn name_of<'a>(key: &'a str, fields: &'a Map<String, Value>, parent: &'a str) -> &'a str {
    if !key.eq_ignore_ascii_case("value") {
        return key;
    }
    let mut labels = ["name", "Name", "key", "Key"].into_iter();
    labels.find_map(|label| fields.get(label)?.as_str()).unwrap_or(parent)
}
