//! Other MCP servers as sources.

mod calls;
mod marks;
mod reference_servers;
mod sign_in;
mod stdio;

use countersign_testkit::fake::Fake;
use countersign_testkit::mcp::{self, Notebook};
use serde_json::{Value, json};

use crate::support::{Api, TestApp};

/// A node with a source `book`.
async fn with_notebook(version: &'static str) -> (TestApp, Fake<Notebook>) {
    let (app, (fake, settings)) = (TestApp::new().await, mcp::start(version).await);
    add(&app, "book", settings).await;
    (app, fake)
}

async fn add(api: &Api, source: &str, settings: Value) {
    let patch = json!({ "kind": "mcp", "write": true, "settings": settings });
    api.patch(&format!("/sources/{source}"), patch).await.ok();
}

/// As an admin sees it on the source's page.
async fn discovered(api: &Api, source: &str, tool: &str) -> Value {
    let tools = api.get(&format!("/sources/{source}/tools")).await.ok();
    tools["items"].as_array().unwrap().iter().find(|it| it["name"] == tool).unwrap().clone()
}

async fn mark_as_read(api: &Api, source: &str, tool: &str) {
    let reads = json!({ tool: discovered(api, source, tool).await["fingerprint"] });
    api.patch(&format!("/sources/{source}"), json!({ "settings": { "reads": reads } })).await.ok();
}

/// The names of the tools that are offered for a source.
async fn offered(api: &Api, source: &str) -> Vec<String> {
    let tools = api.get("/tools").await.ok();
    let its_own = tools["items"].as_array().unwrap().iter().filter(|it| it["sources"][0] == source);
    its_own.map(|tool| tool["name"].as_str().unwrap().to_owned()).collect()
}

async fn read(api: &Api, tool: &str, arguments: Value) -> String {
    api.call(tool, arguments).await.ok()["text"].as_str().unwrap().to_owned()
}

/// Approves a call, and gives the state that it ends in, with its receipt or its reason.
async fn approved(api: &Api, tool: &str, arguments: Value) -> (String, String) {
    let change = api.propose(tool, arguments).await;
    let (state, ended) = (change.approve().await, change.now().await);
    let words = ended["receipt"]["summary"].as_str().or(ended["reason"].as_str());
    (state, words.unwrap_or_default().to_owned())
}
