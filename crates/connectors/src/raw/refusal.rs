//! Finds a system's own words in a JSON error.

use serde_json::Value;

pub(crate) fn explain(body: &[u8]) -> Option<String> {
    let mut words = Vec::new();
    collect_words(&serde_json::from_slice(body).ok()?, &mut words);
    words.dedup();
    (!words.is_empty()).then(|| words.join(" "))
}

/// Errors come in many shapes, most of them made of these few names.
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
