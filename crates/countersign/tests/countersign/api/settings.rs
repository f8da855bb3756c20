use countersign_testkit::model::says;
use countersign_tools::Network;
use serde_json::json;

use crate::support::TestApp;

#[tokio::test]
async fn a_new_source_reads_and_does_not_write() {
    let app = TestApp::new().await;
    let settings = json!({ "path": app.company.path("notes") });
    let added =
        app.patch("/sources/wiki", json!({ "kind": "folder", "settings": settings })).await.ok();
    let switches = ["read", "write", "ceiling", "untrusted"].map(|name| added[name].clone());
    assert_eq!(json!(switches), json!([true, false, "auto", false]));
}

#[tokio::test]
async fn a_call_names_its_source_only_where_several_have_the_tool() {
    let app = TestApp::new().await;
    let wiki = json!({ "kind": "folder", "settings": { "path": app.company.path("") } });
    app.patch("/sources/wiki", wiki).await.ok();
    let unclear = app.call("file_read", json!({ "path": "runbook.md" })).await;
    assert_eq!(unclear.problem(), (422, "Set `source` to one of: notes, wiki."));
    app.call("file_read", json!({ "path": "notes/runbook.md", "source": "wiki" })).await.ok();
    app.call("sql_query", json!({ "sql": "SELECT 1" })).await.ok();
}

#[tokio::test]
async fn settings_are_saved_all_or_none() {
    let app = TestApp::new().await;
    let sources = json!([
        { "name": "notes", "patch": { "write": false } },
        { "name": "wiki", "patch": { "kind": "folder", "settings": { "pth": "/" } } },
    ]);
    assert_eq!(app.patch("/settings", json!({ "sources": sources })).await.status, 422);
    assert_eq!(app.get("/sources/notes").await.ok()["write"], true);
}

#[tokio::test]
async fn a_connection_can_be_tested_before_it_is_saved() {
    let app = TestApp::new().await;
    app.post("/sources/shop/test", json!({})).await.ok();
    let missing =
        json!({ "kind": "sqlite", "settings": { "path": app.company.path("missing.db") } });
    assert_eq!(app.post("/sources/other/test", missing).await.status, 422);
    assert_eq!(app.get("/sources/other").await.status, 404);
}

#[tokio::test]
async fn a_saved_key_never_follows_a_model_to_another_address() {
    let app = TestApp::new().await;
    let has_key = async || app.get("/models").await.ok()["items"][0]["has_key"].clone();
    let mut settings = app.get("/models").await.ok()["items"][0]["settings"].clone();
    app.put("/models/default", json!({ "settings": settings })).await.ok();
    assert_eq!(has_key().await, true);
    settings["url"] = json!(format!("{}/elsewhere", app.model.url()));
    app.put("/models/default", json!({ "settings": settings })).await.ok();
    assert_eq!(has_key().await, false);
}

#[tokio::test]
async fn a_conversation_can_use_another_model() {
    let app = TestApp::scripted([says("Hello.")]).await;
    app.put("/models/claude", json!({ "settings": app.model.settings("anthropic") })).await.ok();
    assert_eq!(app.post("/conversations", json!({ "model": "nobody" })).await.status, 422);
    let chat = app.conversation(json!({ "model": "claude" })).await;
    chat.say("Hello").await;
    chat.answer().await;
    assert_eq!(app.model.paths(), ["/v1/messages"]);
}

#[tokio::test]
async fn a_model_that_is_found_gets_no_request_until_it_is_chosen() {
    let app = TestApp::new().await;
    app.delete("/models/default").await.ok();
    let found = app.get("/found-models").await.ok()["items"][0].clone();
    assert_eq!((&found["provider"], app.model.requests().len()), (&json!("ollama"), 0));
    app.post("/found-models", found.clone()).await.ok();
    let saved = &app.get("/models").await.ok()["items"][0];
    assert_eq!((&saved["name"], &saved["default"]), (&found["name"], &json!(true)));
}

#[tokio::test]
async fn a_proxy_keeps_its_hidden_password_until_its_address_changes() {
    let app = TestApp::new().await;
    let save = async |proxy: &serde_json::Value| {
        app.patch("/settings", json!({ "network": { "proxy": proxy } })).await.ok();
        let Network(saved) = app.store().setting().await.unwrap();
        saved.proxy.unwrap().password().map(str::to_owned)
    };
    let address = app.model.url().replace("http://", "");
    save(&json!(format!("http://ada:opensesame@{address}"))).await;
    let shown = &app.get("/settings").await.ok()["network"]["proxy"];
    assert_eq!(shown, &json!(format!("http://ada@{address}/")));
    assert_eq!(save(shown).await.as_deref(), Some("opensesame"));
    assert_eq!(save(&json!(format!("http://bea@{address}"))).await, None);
}
