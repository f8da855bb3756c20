//! ADF allows less nesting than Markdown, and Jira refuses a document that breaks its rules.

use serde_json::{Value, json};

use super::{array, type_of};
use crate::error::Error;

fn allows(parent: &str, child: &str) -> bool {
    let is_small = matches!(parent, "blockquote" | "listItem");
    match (parent, child) {
        ("layoutSection", _) | (_, "layoutColumn") => {
            (parent, child) == ("layoutSection", "layoutColumn")
        }
        (_, "layoutSection") => matches!(parent, "doc" | "bodiedSyncBlock"),
        (_, "syncBlock" | "bodiedSyncBlock") => parent == "doc",
        (_, "expand" | "bodiedExtension") => matches!(parent, "doc" | "layoutColumn"),
        (_, "nestedExpand") => matches!(parent, "tableCell" | "tableHeader" | "expand"),
        (_, "table") => {
            !is_small && !matches!(parent, "panel" | "tableCell" | "tableHeader" | "nestedExpand")
        }
        (_, "blockquote" | "panel") => !is_small && parent != "panel",
        (_, "heading" | "rule" | "decisionList" | "blockCard" | "embedCard") => !is_small,
        (_, "taskList") => parent != "blockquote",
        (_, "mediaGroup") => parent != "listItem",
        _ => true,
    }
}

/// Adds a new node to the content of `parent`, in the closest form that is allowed there.
pub(super) fn place(parent: &str, mut node: Value, content: &mut Vec<Value>) -> Result<(), Error> {
    match type_of(&node) {
        child if allows(parent, child) => content.push(node),
        "blockquote" | "panel" => {
            for inner in array(&node, "content") {
                place(parent, inner.clone(), content)?;
            }
        }
        "heading" => place(
            parent,
            json!({ "type": "paragraph", "content": node["content"].take() }),
            content,
        )?,
        "rule" => place(
            parent,
            json!({ "type": "paragraph", "content": [{ "type": "text", "text": "---" }] }),
            content,
        )?,
        child => {
            return Err(Error::Unsupported(format!(
                "ADF does not allow a {child} inside a {parent}; move it out"
            )));
        }
    }
    Ok(())
}
