//! One operation in a few lines: its parameters and the fields of its body.

use countersign_redact::Redactor;
use serde_json::Value;

use super::catalog::{Catalog, Operation};

const MAX_CHOICES: usize = 12;
/// How far `allOf` and its kin are followed, which can go in circles.
const MAX_PARTS: usize = 50;

pub(super) struct Outline<'a> {
    catalog: &'a Catalog,
    redactor: &'a Redactor,
    in_detail: bool,
    /// Schemas nest without end, so each operation gets only so many.
    fields_left: usize,
}

struct Field<'a> {
    name: &'a str,
    schema: &'a Value,
    about: &'a Value,
    required: bool,
}

impl<'a> Outline<'a> {
    pub(super) fn new(catalog: &'a Catalog, redactor: &'a Redactor, in_detail: bool) -> Self {
        Self { catalog, redactor, in_detail, fields_left: if in_detail { 300 } else { 40 } }
    }

    /// What follows the method and the path.
    pub(super) fn of(mut self, operation: &Operation) -> String {
        let (shared, own) = self.catalog.details(operation);
        let summary = self.prose(&own["summary"], 160);
        let mut text = summary.unwrap_or_default();
        if text.is_empty() || self.in_detail {
            let about = self.prose(&own["description"], if self.in_detail { 1500 } else { 160 });
            let gap = if text.is_empty() { "" } else { "\n  " };
            text.extend(about.map(|about| format!("{gap}{about}")));
        }
        if own["deprecated"] == true {
            text.push_str(" (deprecated)");
        }

        let listed = items(&own["parameters"]).chain(items(&shared["parameters"]));
        let parameters = Vec::from_iter(listed.map(|parameter| self.catalog.resolve(parameter)));
        for place in ["path", "query", "header", "formData"] {
            let here = parameters.iter().filter(|parameter| parameter["in"] == place);
            let fields = here.map(|&parameter| Field {
                name: parameter["name"].as_str().unwrap_or_default(),
                // Swagger 2 describes the value in the parameter itself.
                schema: parameter.get("schema").unwrap_or(parameter),
                about: &parameter["description"],
                required: parameter["required"] == true,
            });
            let list = self.list(fields.collect(), 0, true);
            if !list.is_empty() {
                text.push_str(&format!("\n  {place}: {list}"));
            }
        }
        if let Some((media_type, schema)) = self.body(own, &parameters) {
            let label = match media_type {
                "application/json" => "body".to_owned(),
                other => format!("body ({other})"),
            };
            let shape = self.shape(schema, if self.in_detail { 3 } else { 2 }, true);
            text.push_str(&format!("\n  {label}: {shape}"));
        }
        text
    }

    fn body(&self, own: &'a Value, parameters: &[&'a Value]) -> Option<(&'a str, &'a Value)> {
        if let Some(body) = parameters.iter().find(|parameter| parameter["in"] == "body") {
            return Some(("application/json", &body["schema"]));
        }
        let offered = self.catalog.resolve(&own["requestBody"])["content"].as_object()?;
        let (media_type, body) = offered.iter().min_by_key(|(kind, _)| !kind.contains("json"))?;
        Some((media_type, &body["schema"]))
    }

    /// Required fields come first, so that they are the last to be left out.
    fn list(&mut self, mut fields: Vec<Field<'a>>, depth: usize, is_top: bool) -> String {
        let mut seen = std::collections::HashSet::new();
        fields.retain(|field| seen.insert(field.name));
        fields.sort_by_key(|field| !field.required);
        let required = fields.iter().filter(|field| is_top && field.required).count();
        let kept = fields.len().min(self.fields_left.max(required));
        self.fields_left = self.fields_left.saturating_sub(kept);

        let explained = self.in_detail && is_top;
        let mut parts = Vec::new();
        for Field { name, schema, about, required } in &fields[..kept] {
            let mark = if *required { "*" } else { "" };
            let shape = self.shape(schema, depth, false);
            let about = self.prose(about, 240).filter(|_| explained);
            let about = about.map(|about| format!(" - {about}")).unwrap_or_default();
            // With a colon, a field called `password` would have its type hidden as a secret.
            parts.push(format!("{name}{mark} ({shape}){about}"));
        }
        if kept < fields.len() {
            parts.push(format!("and {} more", fields.len() - kept));
        }
        parts.join(if explained { "\n    " } else { ", " })
    }

    fn shape(&mut self, schema: &'a Value, depth: usize, is_top: bool) -> String {
        let parts = self.composition(schema);
        let first = |name: &str| parts.iter().find_map(|(part, _)| part.get(name));
        if let Some(Value::Array(choices)) = first("enum") {
            let word = |it: &Value| it.as_str().map_or_else(|| it.to_string(), String::from);
            let more = (choices.len() > MAX_CHOICES).then(|| "…".to_owned());
            return Vec::from_iter(choices.iter().take(MAX_CHOICES).map(word).chain(more))
                .join("|");
        }
        if let Some(item) = first("items") {
            let is_nested = self.composition(item).iter().any(|(it, _)| it.get("items").is_some());
            let item = if is_nested { "array".to_owned() } else { self.shape(item, depth, is_top) };
            return format!("[{item}]");
        }
        let fields = self.fields(&parts);
        if !fields.is_empty() && depth > 0 && (is_top || self.fields_left > 0) {
            return format!("{{{}}}", self.list(fields, depth - 1, is_top));
        }
        let kind = first("type").and_then(|kind| kind.as_str().or(kind[0].as_str()));
        match (kind, first("format").and_then(Value::as_str)) {
            (Some("string"), Some(format)) => format.to_owned(),
            (Some(kind), _) => kind.to_owned(),
            (None, _) => if fields.is_empty() { "any" } else { "object" }.to_owned(),
        }
    }

    /// The schema and those that it is made of, each with whether it always applies.
    fn composition(&self, schema: &'a Value) -> Vec<(&'a Value, bool)> {
        let mut parts = vec![(self.catalog.resolve(schema), true)];
        for index in 0..MAX_PARTS {
            let Some(&(part, always)) = parts.get(index) else { break };
            for (keyword, always) in [("allOf", always), ("oneOf", false), ("anyOf", false)] {
                parts.extend(items(&part[keyword]).map(|it| (self.catalog.resolve(it), always)));
            }
        }
        parts
    }

    fn fields(&self, parts: &[(&'a Value, bool)]) -> Vec<Field<'a>> {
        let binding = parts.iter().filter(|(_, always)| *always);
        let required = Vec::from_iter(binding.flat_map(|(part, _)| items(&part["required"])));
        let properties = parts.iter().filter_map(|(part, _)| part["properties"].as_object());
        let fields = properties.flatten().map(|(name, schema)| Field {
            name,
            schema,
            about: &schema["description"],
            required: required.iter().any(|required| *required == name),
        });
        fields.filter(|field| field.schema["readOnly"] != true).collect()
    }

    fn prose(&self, text: &Value, max_bytes: usize) -> Option<String> {
        let text = self.redactor.redact(text.as_str()?).cut(max_bytes, "…").to_string();
        Some(Vec::from_iter(text.split_whitespace()).join(" ")).filter(|text| !text.is_empty())
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
