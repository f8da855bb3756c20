use std::collections::BTreeSet;

use chrono::TimeDelta;
use countersign_gate::Mode;
use futures::future::join_all;
use reqwest::Method;
use serde_json::json;

use super::{raise_ceilings, refund, standing};
use crate::support::{RUNBOOK, TestApp, add_case, fix_address};

#[tokio::test]
async fn a_waiting_change_gives_an_id_and_a_link_and_holds_up_no_other_call() {
    let app = TestApp::new().await;
    let client = app.mcp(Mode::Ask).await;
    let mut call = Box::pin(client.call("sql_change", refund("A")));
    let meanwhile = async {
        let change = app.next_pending().await;
        client.call("file_read", json!({ "path": "runbook.md" })).await;
        change
    };
    let change = tokio::select! {
        result = &mut call => panic!("it was not held: {result}"),
        change = meanwhile => change,
    };
    let result = call.await;
    assert_eq!((standing(&result), &result["isError"]), (("pending", false), &json!(false)));
    assert_eq!(result["structuredContent"]["link"], format!("{}{}", app.url, change.path()));
    assert_eq!(change.card["client"], "Tests");

    let status = json!({ "id": change.card["id"], "wait_seconds": 30 });
    let (status, _) = tokio::join!(client.call("change_status", status), change.approve());
    assert_eq!((standing(&status), app.company.refunds()), (("applied", false), vec!["A".into()]));
}

#[tokio::test]
async fn a_held_call_learns_of_a_denial_and_its_reason() {
    let app = TestApp::new().await;
    let client = app.mcp(Mode::Ask).await;
    let deny = async { app.next_pending().await.act("deny", json!({ "reason": "Not now" })).await };
    let (told, _) = tokio::join!(client.failure("sql_change", refund("A")), deny);
    assert!(told.contains("is denied") && told.contains("Reason: Not now"), "{told}");
    assert_eq!(app.company.refunds(), [""; 0]);
}

#[tokio::test]
async fn neither_the_token_nor_the_link_can_decide() {
    let app = TestApp::new().await;
    let client = app.mcp(Mode::Auto).await.with_tasks();
    app.patch("/sources/shop", json!({ "ceiling": "ask" })).await.ok();
    let change = app.named_in(&client.call("sql_change", refund("A")).await).await;
    for action in ["approve", "deny", "edit", "undo", "plan-again", "settle"] {
        let body = json!({ "digest": change.card["digest"] });
        assert_eq!(change.by(&client.api).act(action, body).await.status, 403, "{action}");
    }
    let stranger = app.without_token();
    stranger.outside_api(Method::GET, &change.path()).send().await.unwrap();
    assert_eq!(stranger.get(&change.path()).await.status, 401);
    assert_eq!(change.by(&stranger).try_approve().await.status, 401);
    assert_eq!((change.state().await, app.company.refunds()), ("pending".into(), vec![]));
}

#[tokio::test]
async fn identical_calls_at_once_write_once() {
    let app = TestApp::new().await;
    raise_ceilings(&app).await;
    let client = app.mcp(Mode::Auto).await;
    let results = join_all((0..20).map(|_| client.call("sql_change", refund("A")))).await;
    let mut standings: Vec<_> = results.iter().map(standing).collect();
    standings.sort();
    assert_eq!(standings, [vec![("applied", false)], vec![("applied", true); 19]].concat());
    assert_eq!(app.company.refunds(), ["A"]);
}

#[tokio::test]
async fn an_outcome_answers_identical_calls_for_ten_minutes() {
    let app = TestApp::new().await;
    raise_ceilings(&app).await;
    let client = app.mcp(Mode::Auto).await;
    let first = client.call("sql_change", refund("A")).await;
    let respelled =
        json!({ "source": "shop", "max_rows": 1, "statements": refund("A")["statements"] });
    app.clock.skip(TimeDelta::minutes(9));
    let again = client.call("sql_change", respelled).await;
    assert_eq!(standing(&again), ("applied", true));
    assert_eq!(again["structuredContent"]["id"], first["structuredContent"]["id"]);
    assert_eq!(app.company.refunds(), ["A"]);

    app.clock.skip(TimeDelta::minutes(1));
    assert_eq!(standing(&client.call("sql_change", refund("A")).await), ("applied", false));
    assert_eq!(app.company.refunds(), ["A", "A"]);
}

#[tokio::test]
async fn a_retry_gets_the_outcome_even_though_it_could_no_longer_be_planned() {
    let app = TestApp::new().await;
    raise_ceilings(&app).await;
    let client = app.mcp(Mode::Auto).await;
    for repeat in [false, true] {
        let deleted = client.call("file_delete", json!({ "path": "runbook.md" })).await;
        assert_eq!(standing(&deleted), ("applied", repeat));
    }
}

#[tokio::test]
async fn each_token_has_its_own_changes() {
    let app = TestApp::new().await;
    let (one, other) = (app.mcp(Mode::Ask).await, app.mcp(Mode::Ask).await);
    let mut ids = Vec::new();
    for client in [&one, &one, &other] {
        let task = client.with_tasks().call("sql_change", refund("A")).await;
        ids.push(task["taskId"].as_str().unwrap().to_owned());
    }
    assert_eq!((&ids[0], BTreeSet::from_iter(&ids).len()), (&ids[1], 2));
    assert_eq!(
        other.failure("change_status", json!({ "id": ids[0] })).await,
        format!("There is no change {}.", ids[0])
    );
}

#[tokio::test]
async fn the_client_follows_its_change_through_an_edit() {
    let app = TestApp::new().await;
    let client = app.mcp(Mode::Ask).await;
    let change = app.named_in(&client.with_tasks().call("sql_change", refund("A")).await).await;
    let edited = change.edit(refund("B")).await;
    edited.approve().await;

    let status = client.call("change_status", json!({ "id": change.card["id"] })).await;
    assert_eq!(status["structuredContent"]["id"], edited.card["id"]);
    assert!(status["content"][0]["text"].as_str().unwrap().contains("A person edited it"));
    assert_eq!(standing(&client.call("sql_change", refund("A")).await), ("applied", true));
    assert_eq!(app.company.refunds(), ["B"]);
}

#[tokio::test]
async fn revoking_a_token_cancels_its_waiting_changes() {
    let app = TestApp::new().await;
    let client = app.mcp(Mode::Ask).await.with_tasks();
    let change = app.named_in(&client.call("file_edit", add_case("A")).await).await;
    let unrelated = app.propose("sql_change", refund("A")).await;
    let token = app.store().authenticate(&client.api.token).await.unwrap().unwrap().token;
    app.delete(&format!("/tokens/{token}")).await.ok();

    assert_eq!([change.state().await, unrelated.state().await], ["cancelled", "pending"]);
    assert_eq!(change.try_approve().await.status, 409);
    assert_eq!(client.send("tools/list", json!({})).await.status, 401);
    assert_eq!(app.company.runbook(), RUNBOOK);
}

#[tokio::test]
async fn a_call_whose_change_was_overwritten_is_no_repeat_and_asks() {
    let app = TestApp::new().await;
    raise_ceilings(&app).await;
    let client = app.mcp(Mode::Auto).await;
    let set = async |address| client.call("sql_change", fix_address(address)).await;
    set("A").await;
    client.call("sql_change", refund("Elsewhere")).await;
    assert_eq!(standing(&set("A").await), ("applied", true));

    set("B").await;
    let again = app.named_in(&client.with_tasks().call("sql_change", fix_address("A")).await).await;
    assert_eq!([again.state().await, app.company.address()], ["pending", "B"]);
    again.approve().await;
    assert_eq!(standing(&set("A").await), ("applied", true));
    assert_eq!(app.company.address(), "A");
}

#[tokio::test]
async fn a_call_whose_change_was_undone_is_no_repeat_and_asks() {
    let app = TestApp::new().await;
    raise_ceilings(&app).await;
    let client = app.mcp(Mode::Auto).await;
    let first = app.named_in(&client.call("sql_change", refund("A")).await).await;
    first.then("undo").await.approve().await;
    let again = app.named_in(&client.with_tasks().call("sql_change", refund("A")).await).await;
    assert_eq!((again.state().await, app.company.refunds()), ("pending".into(), vec![]));
}

#[tokio::test]
async fn the_client_follows_its_change_when_it_is_planned_again() {
    let app = TestApp::new().await;
    let (client, other) = (app.mcp(Mode::Ask).await, app.mcp(Mode::Ask).await);
    let stale = app.named_in(&client.with_tasks().call("sql_change", fix_address("A")).await).await;
    app.propose("sql_change", fix_address("B")).await.approve().await;
    assert_eq!(stale.approve().await, "stale");
    app.clock.skip(TimeDelta::minutes(11));
    let planned = stale.then("plan-again").await;
    planned.approve().await;

    for id in [&stale.card["id"], &planned.card["id"]] {
        let status = client.call("change_status", json!({ "id": id })).await;
        assert_eq!(standing(&status), ("applied", false));
        assert_eq!(status["structuredContent"]["id"], planned.card["id"]);
        let refusal = other.failure("change_status", json!({ "id": id })).await;
        assert!(refusal.starts_with("There is no change"), "{refusal}");
    }
    assert_eq!(standing(&client.call("sql_change", fix_address("A")).await), ("applied", true));
}
