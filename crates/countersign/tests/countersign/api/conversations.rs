//! The agent loop.

use chrono::TimeDelta;
use countersign_testkit::model::{Latch, Turn, calls, says};
use serde_json::{Value, json};

use crate::support::{RUNBOOK, TestApp, add_case};

fn lists() -> Turn {
    calls("file_list", json!({}))
}

/// Each message of the last request after the system's, as `role: text`.
fn transcript(app: &TestApp) -> Vec<String> {
    let request = app.model.requests().pop().unwrap();
    let line = |message: &Value| {
        format!(
            "{}: {}",
            message["role"].as_str().unwrap(),
            message["content"].as_str().unwrap_or_default()
        )
    };
    request["messages"].as_array().unwrap()[1..].iter().map(line).collect()
}

#[tokio::test]
async fn text_streams_and_a_late_watcher_misses_none_of_it() {
    let latch = Latch::new();
    let app = TestApp::scripted([says("One two three").held(&latch)]).await;
    let chat = app.chat("ask", "Count").await;
    for _watcher in 0..2 {
        let (mut events, mut text) = (chat.follow(0).await, String::new());
        while text != "One two three" {
            let delta = events.through("delta").await.pop().unwrap();
            assert_eq!(delta["first"], text.is_empty());
            text += delta["text"].as_str().unwrap();
        }
    }
    latch.open();
    assert_eq!(chat.answer().await, "One two three");
}

#[tokio::test]
async fn a_stream_resumes_after_its_last_event_id() {
    let app = TestApp::scripted([lists(), says("Done.")]).await;
    let chat = app.chat("ask", "Go").await;
    chat.answer().await;
    let history = chat.history().await;
    let kinds: Vec<_> = history.iter().map(|event| event["type"].as_str().unwrap()).collect();
    assert_eq!(kinds, ["message", "state", "reply", "result", "reply", "state"]);
    assert_eq!(chat.follow(3).await.through("state").await, history[3..]);
}

#[tokio::test]
async fn a_message_sent_during_a_run_is_answered_next_and_keeps_that_place() {
    let latch = Latch::new();
    let app = TestApp::scripted([says("One").held(&latch), says("Two"), says("Three")]).await;
    let chat = app.chat("ask", "First").await;
    app.model.wait_for_requests(1).await;
    chat.say("Second").await;
    latch.open();
    assert_eq!(chat.answer().await, "Two");
    chat.say("Third").await;
    chat.answer().await;
    let expected =
        ["user: First", "assistant: One", "user: Second", "assistant: Two", "user: Third"];
    assert_eq!(transcript(&app), expected);
}

#[tokio::test]
async fn a_new_message_cancels_the_changes_that_wait() {
    let app = TestApp::scripted([calls("file_edit", add_case("Old idea")), says("Dropped.")]).await;
    let chat = app.chat("ask", "Go").await;
    let [change] = chat.waiting().await;
    chat.say("Forget that").await;
    assert_eq!(change.try_approve().await.status, 409);
    assert_eq!(chat.answer().await, "Dropped.");
    let told =
        "tool: Cancelled. Nothing was changed. Reason: A new message came before it was decided.";
    assert_eq!(transcript(&app)[2..], [told, "user: Forget that"]);
}

#[tokio::test]
async fn stop_ends_a_stream_and_keeps_its_text() {
    let app = TestApp::scripted([says("Half").held(&Latch::new()), says("The rest")]).await;
    let chat = app.chat("ask", "Go").await;
    let (mut events, mut text) = (chat.follow(0).await, String::new());
    while text != "Half" {
        text += events.through("delta").await.pop().unwrap()["text"].as_str().unwrap();
    }
    chat.post("/stop", json!({})).await;
    assert_eq!(chat.at_rest().await["answer"], Value::Null);
    app.model.wait_until_idle().await;

    chat.say("Continue").await;
    assert_eq!(chat.answer().await, "The rest");
    assert_eq!(transcript(&app), ["user: Go", "assistant: Half", "user: Continue"]);
}

#[tokio::test]
async fn reads_run_together_and_stop_gives_each_call_a_result() {
    let endless =
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n";
    let turn = calls("sql_query", json!({ "sql": endless }))
        .and_calls("file_read", json!({ "path": "runbook.md" }))
        .and_calls("file_edit", add_case("Never"));
    let app = TestApp::scripted([turn, says("Going on.")]).await;
    let chat = app.uncapped().await.chat("auto", "Go").await;
    chat.follow(0).await.through("result").await;
    chat.post("/stop", json!({})).await;
    chat.say("Continue").await;
    assert_eq!(chat.answer().await, "Going on.");
    let interrupted = "The person pressed Stop before this call finished.";
    assert_eq!(app.model.tool_results(), [interrupted, RUNBOOK, interrupted]);
    assert_eq!(app.company.runbook(), RUNBOOK);
}

#[tokio::test]
async fn stop_and_delete_cancel_the_changes_that_wait() {
    let app =
        TestApp::scripted([calls("file_edit", add_case("A")), calls("file_edit", add_case("B"))])
            .await;
    let stopped = app.chat("ask", "Go").await;
    let [first] = stopped.waiting().await;
    stopped.post("/stop", json!({})).await;
    let deleted = app.chat("ask", "Go").await;
    let [second] = deleted.waiting().await;
    app.delete(&deleted.path("")).await.ok();

    assert_eq!([first.state().await, second.state().await], ["cancelled"; 2]);
    assert_eq!(stopped.at_rest().await["state"], "idle");
    assert_eq!((app.get(&deleted.path("")).await.status, app.model.requests().len()), (404, 2));
}

#[tokio::test]
async fn the_agent_carries_on_after_a_denial_and_an_expiry() {
    let turn = calls("file_edit", add_case("A"))
        .and_calls("file_write", json!({ "path": "b.md", "content": "B" }));
    let app = TestApp::scripted([turn, says("Neither.")]).await;
    let chat = app.chat("ask", "Go").await;
    let [denied, expired] = chat.waiting().await;
    denied.act("deny", json!({ "reason": "Wrong file" })).await.ok();
    let [_] = chat.waiting().await;
    app.clock.skip(TimeDelta::minutes(31));
    expired.reaches("expired").await;
    assert_eq!(chat.answer().await, "Neither.");
    let told = app.model.tool_results();
    assert!(told[0].ends_with("Reason: Wrong file") && told[1].starts_with("Expired"), "{told:?}");
}

#[tokio::test]
async fn two_open_changes_may_not_overwrite_the_same_thing() {
    let turn = calls("file_edit", add_case("A")).and_calls("file_edit", add_case("B"));
    let app = TestApp::scripted([turn, says("Done.")]).await;
    let chat = app.chat("ask", "Go").await;
    let [only] = chat.waiting().await;
    only.approve().await;
    chat.answer().await;
    assert!(app.model.tool_results()[1].contains("Combine the two"));
}

#[tokio::test]
async fn at_the_cap_continue_gives_as_many_again_and_stop_here_gets_an_answer() {
    let app = TestApp::scripted([lists(), lists(), lists(), lists(), says("So far.")]).await;
    let chat = app.conversation(json!({ "max_iterations": 2 })).await;
    assert_eq!(app.post(&chat.path("/continue"), json!({})).await.status, 409);
    chat.say("Go").await;
    for (requests, more) in [(2, true), (4, false)] {
        let rested = chat.at_rest().await;
        assert_eq!((&rested["state"], &rested["capped"]), (&json!("waiting"), &json!(true)));
        assert_eq!(app.model.requests().len(), requests);
        chat.post("/continue", json!({ "more": more })).await;
    }
    assert_eq!(chat.answer().await, "So far.");
    assert_eq!(app.model.requests()[4]["tool_choice"], "none");
}

#[tokio::test]
async fn the_cap_is_fifty_unless_it_is_set() {
    let app = TestApp::scripted((0..51).map(|_| lists()).chain([says("All.")])).await;
    let chat = app.chat("ask", "Go").await;
    assert_eq!((&chat.at_rest().await["capped"], app.model.requests().len()), (&json!(true), 50));
    app.patch("/settings", json!({ "agent": { "max_iterations": "unlimited" } })).await.ok();
    chat.post("/continue", json!({})).await;
    assert_eq!(chat.answer().await, "All.");
}

#[tokio::test]
async fn conversations_are_listed_by_last_use_and_found_by_title() {
    let app = TestApp::scripted([says("A"), says("B"), says("C")]).await;
    let first = app.chat("ask", "Refund 100% of\nthe order").await;
    first.answer().await;
    app.chat("ask", "Restart the shop").await.answer().await;
    first.say("Again").await;
    let titles = async |query: &str| {
        let page = app.get(&format!("/conversations?{query}")).await.ok();
        let titles = page["items"].as_array().unwrap().iter().map(|item| item["title"].clone());
        (titles.collect::<Vec<_>>(), page["next"].as_str().map(str::to_owned))
    };
    let (latest, cursor) = titles("limit=1").await;
    assert_eq!(latest, ["Refund 100% of"]);
    assert_eq!(titles(&format!("cursor={}", cursor.unwrap())).await.0, ["Restart the shop"]);
    assert_eq!(titles("q=RESTART").await.0, ["Restart the shop"]);
    assert_eq!(titles("q=%25").await.0, ["Refund 100% of"]);
}
