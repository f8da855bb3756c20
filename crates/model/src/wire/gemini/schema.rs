//! Gemini takes a subset of JSON Schema. An adapted schema may allow more than the original, which
//! is the one that arguments are checked against.

use schemars::Schema;
use schemars::transform::{RecursiveTransform, ReplaceConstValue, Transform};
use serde_json::Value;

const NEAREST_KEYWORDS: [(&str, &str); 2] =
    [("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")];

pub(super) fn adapt(original: &Value) -> Value {
    let mut adapted = original.clone();
    if let Ok(schema) = <&mut Schema>::try_from(&mut adapted) {
        schema.remove("$schema");
        ReplaceConstValue::default().transform(schema);
        RecursiveTransform(include_bounds).transform(schema);
    }
    adapted
}

fn include_bounds(schema: &mut Schema) {
    for (exclusive, inclusive) in NEAREST_KEYWORDS {
        if let Some(bound @ Value::Number(_)) = schema.remove(exclusive) {
            schema.insert(inclusive.to_owned(), bound);
        }
    }
}
