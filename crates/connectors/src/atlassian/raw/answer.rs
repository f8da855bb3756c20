//! Markup gets between a secret and the name that gives it away, as in `<b>Password:</b> x`.

use countersign_markup::{self as markup, Format};
use countersign_net::Answer;
use countersign_redact::{Redacted, Redactor};
use serde_json::Value;

use crate::atlassian::text::{with_placeholders, with_stand_ins};
use crate::atlassian::{Product, Site};
use crate::raw;

pub(super) fn shown(site: &Site, mut answer: Answer) -> Redacted {
    if let Ok(mut json) = answer.json::<Value>() {
        screen(site, &mut json);
        answer.body = json.to_string().into();
    }
    raw::shown(&site.redactor, &answer)
}

fn screen(site: &Site, value: &mut Value) {
    if site.product == Product::Jira
        && let Some(markdown) = markdown_hiding_more(&site.redactor, value)
    {
        *value = markdown.into();
        return;
    }
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| screen(site, item)),
        Value::Object(fields) => {
            fields.retain(|name, field| !is_html_copy(name, field));
            fields.values_mut().for_each(|field| screen(site, field));
        }
        _ => {}
    }
}

/// The text that it was made from stands beside it.
fn is_html_copy(name: &str, field: &Value) -> bool {
    name.starts_with("rendered") || name == "html" && field.is_string()
}

/// A text as redacted Markdown, if it holds a secret that is only recognised there.
fn markdown_hiding_more(redactor: &Redactor, text: &Value) -> Option<String> {
    let (format, source) = match text {
        Value::String(wiki) => (Format::Wiki, String::from(redactor.redact(wiki))),
        adf if adf["type"] == "doc" => (Format::Adf, redactor.redact_json(adf).to_string()),
        _ => return None,
    };
    let markdown = markup::read(format, &with_stand_ins(&source)).ok()?;
    let markdown = with_placeholders(&markdown);
    Some(String::from(redactor.redact(&markdown))).filter(|hidden| *hidden != markdown)
}
