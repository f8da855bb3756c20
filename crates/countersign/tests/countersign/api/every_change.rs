//! Walks the registry, so that a new tool is covered without anyone remembering to.

use countersign_gate::{Effect, Mode};
use countersign_store::Scope;
use countersign_testkit::model::{calls, says};
use serde_json::{Value, json};

use crate::support::{TestApp, add_case, fix_address};

fn sample(tool: &str) -> Value {
    match tool {
        "file_write" => json!({ "path": "new.md", "content": "New" }),
        "file_edit" => add_case("A case"),
        "file_move" => json!({ "from": "runbook.md", "to": "moved.md" }),
        "file_delete" => json!({ "path": "runbook.md" }),
        "sql_change" => fix_address("21 New Road"),
        other => {
            panic!("give {other} sample arguments here, and its source a place in the company")
        }
    }
}

fn changes() -> impl Iterator<Item = &'static str> {
    let tools = countersign_connectors::kinds().into_iter().flat_map(|kind| kind.tools);
    tools.filter(|tool| tool.effect == Effect::Change).map(|tool| tool.name)
}

async fn set_everywhere(app: &TestApp, switches: Value) {
    for source in app.get("/sources").await.ok()["items"].as_array().unwrap() {
        app.patch(&format!("/sources/{}", source["name"].as_str().unwrap()), switches.clone())
            .await
            .ok();
    }
}

#[tokio::test]
async fn no_change_writes_while_it_is_refused() {
    let app = TestApp::new().await;
    let untouched = app.company.snapshot();
    let refusals = [
        (json!({ "write": false }), Mode::Auto),
        (json!({ "write": true, "ceiling": "read-only" }), Mode::Auto),
        (json!({ "ceiling": "auto" }), Mode::ReadOnly),
    ];
    for (switches, mode) in refusals {
        set_everywhere(&app, switches).await;
        let owner = app.owner(Scope::Api, mode).await;
        for tool in changes() {
            assert_eq!(owner.call(tool, sample(tool)).await.status, 403, "{tool}");
            app.model.push(calls(tool, sample(tool)));
            app.model.push(says("Refused."));
            owner.chat("auto", "Do it").await.answer().await;
            assert!(app.model.tool_results()[0].starts_with("Refused: "), "{tool}");
        }
    }
    assert_eq!(app.company.snapshot(), untouched);
    assert_eq!(app.get("/changes").await.ok()["items"], json!([]));
}

#[tokio::test]
async fn every_change_writes_only_once_approved_and_can_be_undone() {
    for tool in changes() {
        let app = TestApp::scripted([calls(tool, sample(tool)), says("Left alone.")]).await;
        let untouched = app.company.snapshot();
        let chat = app.chat("ask", "Do it").await;
        let [from_chat] = chat.waiting().await;
        let from_api = app.propose(tool, sample(tool)).await;
        from_chat.act("deny", json!({})).await.ok();
        chat.answer().await;
        assert_eq!(app.company.snapshot(), untouched, "{tool}");

        assert_eq!(from_api.approve().await, "applied", "{tool}");
        assert_ne!(app.company.snapshot(), untouched, "{tool}");
        assert_eq!(from_api.then("undo").await.approve().await, "applied", "{tool}");
    }
}

#[tokio::test]
async fn a_tool_that_is_not_offered_refuses_a_direct_call() {
    let app = TestApp::new().await;
    app.delete("/sources/shop").await.ok();
    assert_eq!(app.call("sql_change", sample("sql_change")).await.status, 403);
    assert_eq!(app.call("settings_write", json!({})).await.status, 403);
}
