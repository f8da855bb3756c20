//! Countersign as an MCP server.

mod changes;
mod grants;
mod oauth;
mod protocol;
mod tasks;

use serde_json::{Value, json};

/// The arguments of a `sql_change` that would add a row each time it ran.
fn refund(note: &str) -> Value {
    json!({ "statements": [format!("INSERT INTO refunds (note) VALUES ('{note}')")], "max_rows": 1 })
}

/// The state that a result reports, and whether it is marked as a repeat.
fn standing(result: &Value) -> (&str, bool) {
    let report = &result["structuredContent"];
    (report["state"].as_str().unwrap_or_else(|| panic!("{result}")), report["repeat"] == true)
}

async fn raise_ceilings(app: &crate::support::TestApp) {
    for source in ["notes", "shop"] {
        app.patch(&format!("/sources/{source}"), json!({ "ceiling": "auto" })).await.ok();
    }
}
