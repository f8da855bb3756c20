//! What a JSON Schema asks of one value, leaving aside the values within it.

use serde_json::Value;
use url::Url;

/// The schema, or the one among its alternatives, that the value fits.
pub(super) fn fitting<'a>(schema: &'a Value, value: &Value) -> Option<&'a Value> {
    alternatives(schema).into_iter().find(|alternative| fits(alternative, value))
}

/// The words that a schema allows, if it allows nothing else.
pub(super) fn choices(schema: &Value) -> Option<Vec<&str>> {
    let words: Vec<_> = alternatives(schema).into_iter().map(words).collect();
    words.iter().all(|words| !words.is_empty()).then(|| words.concat())
}

/// Ends the sentence "It must be ...".
pub(super) fn describe(schema: &Value) -> String {
    alternatives(schema).into_iter().map(describe_one).collect::<Vec<_>>().join(" or ")
}

/// A keyword's strings, whether it has one or a list.
pub(super) fn strings(keyword: &Value) -> impl Iterator<Item = &str> {
    let list = keyword.as_array().map_or(std::slice::from_ref(keyword), Vec::as_slice);
    list.iter().filter_map(Value::as_str)
}

/// TOML has no null, so that alternative is left out.
fn alternatives(schema: &Value) -> Vec<&Value> {
    match schema["anyOf"].as_array().or(schema["oneOf"].as_array()) {
        Some(all) => all.iter().flat_map(alternatives).collect(),
        None if schema["type"] == "null" => Vec::new(),
        None => vec![schema],
    }
}

fn type_name(schema: &Value) -> Option<&str> {
    strings(&schema["type"]).find(|name| *name != "null")
}

fn words(schema: &Value) -> Vec<&str> {
    strings(&schema["enum"]).chain(strings(&schema["const"])).collect()
}

fn fits(schema: &Value, value: &Value) -> bool {
    match (type_name(schema), value) {
        (Some("string"), Value::String(text)) if schema["format"] == "uri" => {
            Url::parse(text).is_ok()
        }
        (Some("string"), Value::String(text)) => {
            let words = words(schema);
            words.is_empty() || words.contains(&text.as_str())
        }
        (Some("integer"), Value::Number(number)) if number.is_f64() => false,
        (Some("integer" | "number"), Value::Number(number)) => {
            let (least, most) = (schema["minimum"].as_f64(), schema["maximum"].as_f64());
            let range = least.unwrap_or(f64::MIN)..=most.unwrap_or(f64::MAX);
            number.as_f64().is_some_and(|number| range.contains(&number))
        }
        (Some("boolean"), Value::Bool(_))
        | (Some("array"), Value::Array(_))
        | (Some("object"), Value::Object(_))
        | (None, _) => true,
        _ => false,
    }
}

fn describe_one(schema: &Value) -> String {
    let words: Vec<_> = words(schema).iter().map(|word| format!("{word:?}")).collect();
    let bound = |keyword, lead| schema.get(keyword).map(|bound| format!(" {lead} {bound}"));
    let range: String =
        bound("minimum", "from").into_iter().chain(bound("maximum", "to")).collect();
    match type_name(schema) {
        _ if !words.is_empty() => words.join(" or "),
        Some("string") if schema["format"] == "uri" => {
            "a whole address in quotes, such as \"https://example.com\"".to_owned()
        }
        Some("string") => "text in quotes".to_owned(),
        Some("integer") => format!("a whole number{range}, without quotes"),
        Some("number") => format!("a number{range}, without quotes"),
        Some("boolean") => "true or false, without quotes".to_owned(),
        Some("array") => "a list in [square brackets]".to_owned(),
        _ => "a section".to_owned(),
    }
}
