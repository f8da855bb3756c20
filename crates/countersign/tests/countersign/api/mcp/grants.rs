//! "Allow this client for an hour".

use chrono::TimeDelta;
use countersign_gate::{Mode, Role};
use serde_json::{Value, json};

use super::{raise_ceilings, refund};
use crate::support::{Mcp, Proposed, TestApp, add_case};

async fn propose(app: &TestApp, client: &Mcp, tool: &str, arguments: Value) -> Proposed {
    app.named_in(&client.with_tasks().call(tool, arguments).await).await
}

async fn allowed_client() -> (TestApp, Mcp) {
    let app = TestApp::new().await;
    raise_ceilings(&app).await;
    let client = app.mcp(Mode::Ask).await;
    propose(&app, &client, "sql_change", refund("A")).await.allow_for_hour().await.ok();
    (app, client)
}

#[tokio::test]
async fn it_covers_one_clients_changes_to_one_source_waiting_or_new() {
    let app = TestApp::new().await;
    raise_ceilings(&app).await;
    let (client, other) = (app.mcp(Mode::Ask).await, app.mcp(Mode::Ask).await);
    let waiting = propose(&app, &client, "sql_change", refund("waiting")).await;
    let mut uncovered = vec![
        propose(&app, &other, "sql_change", refund("another client")).await,
        propose(&app, &client, "file_edit", add_case("Another source")).await,
        app.propose("sql_change", refund("a script")).await,
    ];
    propose(&app, &client, "sql_change", refund("shown")).await.allow_for_hour().await.ok();
    waiting.reaches("applied").await;
    propose(&app, &client, "sql_change", refund("new")).await.reaches("applied").await;

    uncovered.push(propose(&app, &other, "sql_change", refund("later")).await);
    uncovered.push(propose(&app, &client, "file_edit", add_case("Later")).await);
    for change in uncovered {
        assert_eq!(change.state().await, "pending");
    }
}

#[tokio::test]
async fn it_ends_after_an_hour() {
    let (app, client) = allowed_client().await;
    app.clock.skip(TimeDelta::hours(1));
    assert_eq!(propose(&app, &client, "sql_change", refund("B")).await.card["state"], "pending");
    assert_eq!(app.get("/client-grants").await.ok()["items"], json!([]));
}

#[tokio::test]
async fn its_giver_can_take_it_back_and_other_members_cannot_see_it() {
    let (app, client) = allowed_client().await;
    let id = app.column("/client-grants", "id").await.remove(0);
    let path = format!("/client-grants/{}", id.as_str().unwrap());
    let member = app.user("member", Role::Member).await;
    assert_eq!(member.get("/client-grants").await.ok()["items"], json!([]));
    assert_eq!(member.delete(&path).await.status, 404);

    app.delete(&path).await.ok();
    assert_eq!(propose(&app, &client, "sql_change", refund("B")).await.card["state"], "pending");
}

#[tokio::test]
async fn it_stays_under_the_sources_ceiling() {
    let (app, client) = allowed_client().await;
    app.patch("/sources/shop", json!({ "ceiling": "ask" })).await.ok();
    let change = propose(&app, &client, "sql_change", refund("B")).await;
    assert_eq!(change.allow_for_hour().await.status, 422);
    assert_eq!(change.state().await, "pending");
}

#[tokio::test]
async fn it_is_never_taken_for_a_conversations_grant() {
    let app = TestApp::new().await;
    raise_ceilings(&app).await;
    let change = propose(&app, &app.mcp(Mode::Ask).await, "sql_change", refund("A")).await;
    assert_eq!(change.allow_for_conversation().await.status, 422);
    assert_eq!(change.state().await, "pending");
}
