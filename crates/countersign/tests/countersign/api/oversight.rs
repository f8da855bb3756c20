//! The two-person rule, and the owner's say on which kinds of change exist.

use countersign_gate::Role;
use serde_json::json;

use crate::support::{Api, RUNBOOK, TestApp, add_case};

async fn with_two_person_rule() -> (TestApp, Api) {
    let app = TestApp::new().await;
    app.patch("/sources/notes", json!({ "two_person": true })).await.ok();
    let approver = app.user("approver", Role::Approver).await;
    (app, approver)
}

#[tokio::test]
async fn an_asker_cannot_approve_alone_even_in_auto() {
    let (app, approver) = with_two_person_rule().await;
    let change = app.uncapped().await.propose("file_edit", add_case("Mine")).await;
    assert_eq!(
        (&change.card["hold"], &change.card["can"]["approve"]),
        (&json!("two-person"), &json!(false))
    );
    assert_eq!(change.card["can"]["waits_for"][0]["name"], "approver");
    let refusal = (403, "This source has the two-person rule, so somebody else must approve.");
    assert_eq!(change.try_approve().await.problem(), refusal);
    assert_eq!(change.by(&approver).approve().await, "applied");
}

#[tokio::test]
async fn an_editor_cannot_approve_alone_but_asker_and_editor_can_together() {
    let (app, approver) = with_two_person_rule().await;
    let edited =
        app.propose("file_edit", add_case("Mine")).await.by(&approver).edit(add_case("Ours")).await;
    assert_eq!(edited.approve().await, "pending");
    assert_eq!((edited.try_approve().await.status, app.company.runbook()), (403, RUNBOOK.into()));
    assert_eq!(edited.by(&app).approve().await, "applied");
}

#[tokio::test]
async fn switching_the_rule_on_cancels_what_its_asker_approved_and_has_not_run() {
    let app = TestApp::without_workers([]).await;
    let change = app.propose("file_edit", add_case("Mine")).await;
    tokio::select! {
        answer = change.try_approve() => panic!("no worker runs, yet {answer:?}"),
        () = change.reaches("approved") => {}
    }
    app.patch("/sources/notes", json!({ "two_person": true })).await.ok();
    assert_eq!(change.state().await, "cancelled");
}

#[tokio::test]
async fn a_kind_of_change_needs_the_owner_and_an_admin_and_one_who_is_both_does_it_in_one_step() {
    let app = TestApp::new().await;
    let waiting = app.propose("file_edit", add_case("Waiting")).await;
    app.patch("/source-kinds/folder", json!({ "changes_available": false })).await.ok();
    assert_eq!(waiting.state().await, "cancelled");

    let admin = app.user("admin", Role::Admin).await;
    admin.patch("/sources/notes", json!({ "write": true })).await.ok();
    assert_eq!(
        app.call("file_edit", add_case("Next")).await.body["refused"]["refusal"],
        "unavailable"
    );
    app.patch("/sources/notes", json!({ "write": true })).await.ok();
    app.propose("file_edit", add_case("Next")).await;
}

#[tokio::test]
async fn only_an_owner_decides_what_runs_on_the_server() {
    let app = TestApp::new().await;
    let admin = app.user("admin", Role::Admin).await;
    let program = json!({ "kind": "mcp", "settings": { "command": ["true"] } });
    assert_eq!(admin.post("/sources/local/test", program.clone()).await.status, 403);
    assert_eq!(admin.patch("/sources/local", program.clone()).await.status, 403);

    app.patch("/sources/local", program).await.ok();
    assert_eq!(
        admin.patch("/sources/local", json!({ "settings": { "env": { "A": "b" } } })).await.status,
        403
    );
    let unchanged = json!({ "command": ["true"], "env": null, "timeout_seconds": 5 });
    admin.patch("/sources/local", json!({ "read": false, "settings": unchanged })).await.ok();
}
