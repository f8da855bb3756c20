//! Bad input gets a message that names the cause, and nothing is lost.

use countersign_testkit::model::{calls, calls_with_text, fails, says};
use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{Answer, TestApp};

#[tokio::test]
async fn after_a_wrong_key_the_message_is_kept_and_can_be_tried_again() {
    let app = TestApp::scripted([says("Hello.")]).await;
    let right = app.model.settings("anthropic");
    let mut wrong = right.clone();
    wrong["key"] = json!("a-mistyped-key");
    app.patch("/settings", json!({ "model": wrong })).await.ok();
    let chat = app.chat("ask", "Hello").await;
    let failed = chat.at_rest().await;
    assert_eq!((&failed["state"], &failed["answer"]), (&json!("idle"), &Value::Null));
    assert!(failed["error"].as_str().unwrap().contains("key"), "{failed}");

    app.patch("/settings", json!({ "model": right })).await.ok();
    chat.post("/continue", json!({})).await;
    assert_eq!(chat.answer().await, "Hello.");
}

#[tokio::test]
async fn a_failure_half_way_keeps_the_steps_before_it() {
    let turns = [calls("file_list", json!({})), fails(400, "No such feature"), says("Listed.")];
    let app = TestApp::scripted(turns).await;
    let chat = app.chat("ask", "List").await;
    assert!(chat.at_rest().await["error"].as_str().unwrap().contains("No such feature"));
    chat.say("Try again").await;
    assert_eq!(chat.answer().await, "Listed.");
    assert!(app.model.tool_results()[0].contains("runbook.md"));
}

#[tokio::test]
async fn bad_calls_get_results_that_say_what_is_wrong() {
    let turn = calls_with_text("file_write", r#"{"path": "a.md", "cont"#)
        .and_calls("file_read", json!({ "file": "runbook.md" }))
        .and_calls("shell_run", json!({ "command": "ls" }));
    let app = TestApp::scripted([turn, says("Sorry.")]).await;
    assert_eq!(app.uncapped().await.chat("auto", "Go").await.answer().await, "Sorry.");
    let told = app.model.tool_results();
    assert!(told[0].starts_with("The call was not run."), "{told:?}");
    assert!(told[1].contains("unknown field `file`"), "{told:?}");
    assert!(told[2].contains("There is no tool called shell_run"), "{told:?}");
}

#[tokio::test]
async fn everything_but_chatting_works_without_a_model() {
    let app = TestApp::new().await;
    app.delete("/models/default").await.ok();
    let chat = app.conversation(json!({})).await;
    let refused = app.post(&chat.path("/messages"), json!({ "text": "Hello" })).await;
    assert!(
        matches!(refused.problem(), (409, detail) if detail.starts_with("No model is configured"))
    );
    assert_eq!(
        app.propose("file_delete", json!({ "path": "runbook.md" })).await.approve().await,
        "applied"
    );
}

#[tokio::test]
async fn every_error_is_a_problem_document() {
    let app = TestApp::new().await;
    let requests = [
        (app.request(Method::POST, "/conversations").body("{"), 422),
        (app.request(Method::POST, "/conversations").body(r#"{"mode": "yolo"}"#), 422),
        (app.request(Method::POST, "/tools/file_read").body("[]"), 422),
        (app.request(Method::POST, "/tools/file_read").body(r#"{"path": "missing.md"}"#), 422),
        (app.request(Method::POST, "/tools/file_read").body(r#"{"path": "../shop.db"}"#), 403),
        (app.request(Method::GET, "/conversations/7"), 404),
        (app.request(Method::GET, "/conversations?cursor=x"), 422),
        (app.request(Method::GET, "/nowhere"), 404),
        (app.request(Method::PUT, "/changes"), 405),
    ];
    for (request, status) in requests {
        let answer = Answer::to(request).await;
        assert_eq!(
            (answer.problem().0, &answer.body["status"]),
            (status, &json!(status)),
            "{answer:?}"
        );
    }
}
