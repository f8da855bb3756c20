//! Modes, ceilings, roles, grants and outside content.

use countersign_gate::{Mode, Role};
use countersign_store::Scope;
use countersign_testkit::model::{Turn, calls, says};
use serde_json::{Value, json};

use crate::support::{TestApp, fix_address};

fn note(name: &str) -> Value {
    json!({ "path": name, "content": "Text" })
}

fn writes(name: &str) -> Turn {
    calls("file_write", note(name))
}

fn reads_the_shop() -> Turn {
    calls("sql_query", json!({ "sql": "SELECT * FROM orders" }))
}

#[tokio::test]
async fn auto_runs_changes_in_the_order_of_their_calls() {
    let turn = writes("a.md").and_calls("file_read", json!({ "path": "a.md" }));
    let app = TestApp::scripted([turn, says("Done.")]).await;
    assert_eq!(app.uncapped().await.chat("auto", "Go").await.answer().await, "Done.");
    assert_eq!(app.model.tool_results()[1], "Text");
}

#[tokio::test]
async fn a_token_caps_the_conversations_that_it_speaks_in() {
    let app = TestApp::scripted([writes("a.md"), writes("b.md")]).await;
    let [_] = app.chat("auto", "Go").await.waiting().await;

    let mut chat = app.uncapped().await.conversation(json!({ "mode": "auto" })).await;
    chat.api = app.clone();
    chat.say("Go").await;
    let [change] = chat.waiting().await;
    let read_only = app.owner(Scope::Api, Mode::ReadOnly).await;
    assert_eq!(change.by(&read_only).try_approve().await.status, 403);
}

#[tokio::test]
async fn the_mode_can_change_at_any_time() {
    let app =
        TestApp::scripted([writes("a.md"), says("Cancelled."), writes("b.md"), says("Done.")])
            .await;
    let chat = app.uncapped().await.chat("ask", "Go").await;
    let [change] = chat.waiting().await;
    chat.api.patch(&chat.path(""), json!({ "mode": "read-only" })).await.ok();
    assert_eq!(
        (change.state().await, chat.answer().await),
        ("cancelled".into(), "Cancelled.".into())
    );

    chat.api.patch(&chat.path(""), json!({ "mode": "auto" })).await.ok();
    chat.say("Again").await;
    chat.answer().await;
    assert_eq!((app.company.note("a.md"), app.company.note("b.md")), (None, Some("Text".into())));
}

#[tokio::test]
async fn neither_auto_nor_a_grant_lifts_a_ceiling_of_ask() {
    let app = TestApp::scripted([writes("a.md")]).await;
    app.patch("/sources/notes", json!({ "ceiling": "ask" })).await.ok();
    let [change] = app.uncapped().await.chat("auto", "Go").await.waiting().await;
    assert_eq!(change.card["hold"], "ceiling");
    assert_eq!(change.allow_for_conversation().await.status, 422);
    assert_eq!(change.state().await, "pending");
}

#[tokio::test]
async fn a_members_change_waits_for_an_approver_even_in_auto() {
    let app = TestApp::scripted([writes("a.md"), says("Done.")]).await;
    let chat = app.user("member", Role::Member).await.chat("auto", "Go").await;
    let [change] = chat.waiting().await;
    assert_eq!((&change.card["hold"], change.try_approve().await.status), (&json!("role"), 403));
    assert_eq!(change.by(&app.user("approver", Role::Approver).await).approve().await, "applied");
    assert_eq!(chat.answer().await, "Done.");
}

#[tokio::test]
async fn a_grant_covers_one_source_in_one_conversation_until_it_is_revoked() {
    let app = TestApp::scripted([
        writes("a.md").and_calls("file_write", note("b.md")),
        writes("c.md").and_calls("sql_change", fix_address("21 New Road")),
        writes("elsewhere.md"),
        writes("d.md"),
    ])
    .await;
    let chat = app.chat("ask", "Go").await;
    let [first, _] = chat.waiting().await;
    first.allow_for_conversation().await.ok();
    let [other_source] = chat.waiting().await;
    assert_eq!(["a.md", "b.md", "c.md"].map(|name| app.company.note(name).is_some()), [true; 3]);
    let [_] = app.chat("ask", "Another conversation").await.waiting().await;

    app.delete(&chat.path("/grants")).await.ok();
    other_source.approve().await;
    let [asks_again] = chat.waiting().await;
    assert_eq!(asks_again.card["arguments"], note("d.md"));
}

#[tokio::test]
async fn after_outside_content_it_asks_again_until_the_rest_is_allowed() {
    let turns = [reads_the_shop(), writes("a.md"), reads_the_shop(), writes("b.md")];
    let app = TestApp::scripted(turns).await;
    app.model.push(calls("file_list", json!({})));
    app.model.push(writes("c.md"));
    for source in ["/sources/shop", "/sources/notes"] {
        app.patch(source, json!({ "untrusted": true })).await.ok();
    }
    let chat = app.uncapped().await.chat("auto", "Go").await;
    let [first] = chat.waiting().await;
    first.allow_for_conversation().await.ok();

    let [after_new_source] = chat.waiting().await;
    assert_eq!(app.company.note("b.md"), Some("Text".into()));
    assert_eq!([&first.card["hold"], &after_new_source.card["hold"]], ["outside-content"; 2]);
    assert_eq!(after_new_source.card["arguments"], note("c.md"));
}

#[tokio::test]
async fn a_refusal_reaches_the_model_with_its_reason() {
    let app = TestApp::scripted([reads_the_shop(), says("Read is off.")]).await;
    app.patch("/sources/shop", json!({ "read": false })).await.ok();
    let chat = app.chat("ask", "Go").await;
    chat.answer().await;
    let told = "Refused: shop: Read is off for this source. An admin can switch it on in its settings. \
        Tell the person this, and do not try to get around it.";
    assert_eq!(app.model.tool_results(), [told]);
    let result = chat.history().await.into_iter().find(|event| event["type"] == "result").unwrap();
    assert_eq!(result["refused"], json!({ "source": "shop", "refusal": "read-off" }));
}
