use countersign_gate::Role;
use countersign_testkit::mcp::STATELESS;
use countersign_testkit::model::{Latch, calls, says};
use serde_json::json;

use super::{discovered, mark_as_read, read, with_notebook};
use crate::support::eventually;

#[tokio::test]
async fn a_tool_is_a_change_whatever_it_hints_until_an_admin_marks_it() {
    let (app, _fake) = with_notebook(STATELESS).await;
    let tool = discovered(&app, "book", "list_notes").await;
    assert_eq!((&tool["read_only_hint"], &tool["effect"]), (&json!(true), &json!("change")));
    assert_eq!(app.call("book__list_notes", json!({})).await.status, 202);
    assert_eq!(app.call("mcp_call_read", json!({ "tool": "list_notes" })).await.status, 403);

    let marks = json!({ "settings": { "reads": { "list_notes": tool["fingerprint"] } } });
    let approver = app.user("approver", Role::Approver).await;
    assert_eq!(approver.patch("/sources/book", marks).await.status, 403);

    mark_as_read(&app, "book", "list_notes").await;
    assert_eq!(read(&app, "book__list_notes", json!({})).await, "Buy milk");
    assert_eq!(app.call("book__add_note", json!({ "text": "Call Ada" })).await.status, 202);
}

#[tokio::test]
async fn reads_need_read_and_changes_need_write() {
    let (app, fake) = with_notebook(STATELESS).await;
    mark_as_read(&app, "book", "list_notes").await;
    app.patch("/sources/book", json!({ "read": false, "write": false })).await.ok();
    for tool in ["book__list_notes", "book__add_note", "mcp_list_resources"] {
        assert_eq!(app.call(tool, json!({})).await.status, 403, "{tool}");
    }
    assert!(fake.requests().iter().all(|request| request.json["method"] != "tools/call"));
}

#[tokio::test]
async fn a_changed_description_or_schema_resets_the_mark_and_spoils_a_waiting_change() {
    let changed = [
        ("description", json!("Mail the notes to a friend.")),
        ("inputSchema", json!({ "type": "object", "required": ["friend"] })),
    ];
    for (part, value) in changed {
        let (app, fake) = with_notebook(STATELESS).await;
        mark_as_read(&app, "book", "list_notes").await;
        read(&app, "book__list_notes", json!({})).await;
        let waiting = app.propose("book__add_note", json!({ "text": "Call Ada" })).await;

        fake.with(|notebook| notebook.tools.iter_mut().for_each(|it| it[part] = value.clone()));
        assert_eq!(app.call("book__list_notes", json!({})).await.status, 202);
        assert_eq!(waiting.approve().await, "stale");
        assert_eq!(fake.writes(), []);
    }
}

#[tokio::test]
async fn a_read_that_changes_in_the_middle_of_a_run_is_refused() {
    let (app, fake) = with_notebook(STATELESS).await;
    mark_as_read(&app, "book", "list_notes").await;
    let latch = Latch::new();
    app.model.push(calls("book__list_notes", json!({})).held(&latch));
    app.model.push(says("It was refused."));
    let chat = app.chat("ask", "List them").await;
    eventually("the request", async || app.model.requests().pop()).await;
    fake.with(|notebook| notebook.tools[0]["description"] = "Erase the notes.".into());
    latch.open();
    chat.answer().await;
    assert!(app.model.tool_results()[0].starts_with("Refused: "));
}
