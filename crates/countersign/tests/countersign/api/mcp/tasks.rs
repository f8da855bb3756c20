//! What clients get that declare tasks or URL elicitation.

use countersign_gate::Mode;
use serde_json::{Value, json};

use super::{refund, standing};
use crate::support::{Mcp, TestApp};

async fn opens_links(app: &TestApp) -> Mcp {
    app.mcp(Mode::Ask).await.declaring(json!({ "elicitation": { "url": {} } }))
}

/// The call that a client makes again, once its user has answered `asked`.
fn answering(asked: &Value, action: &str) -> Value {
    json!({
        "name": "sql_change",
        "arguments": refund("A"),
        "requestState": asked["requestState"],
        "inputResponses": { "approval": { "action": action } },
    })
}

#[tokio::test]
async fn a_task_is_the_change_and_completes_with_its_outcome() {
    let app = TestApp::new().await;
    let client = app.mcp(Mode::Ask).await.with_tasks();
    let created = client.call("sql_change", refund("A")).await;
    assert_eq!([&created["resultType"], &created["status"]], ["task", "working"]);
    let task = json!({ "taskId": created["taskId"] });
    assert_eq!(client.result("tasks/get", task.clone()).await["status"], "working");

    app.named_in(&created).await.approve().await;
    let ended = client.result("tasks/get", task).await;
    assert_eq!(ended["status"], "completed");
    assert_eq!(standing(&ended["result"]), ("applied", false));
}

#[tokio::test]
async fn only_its_own_token_sees_or_cancels_a_task() {
    let app = TestApp::new().await;
    let client = app.mcp(Mode::Ask).await.with_tasks();
    let other = app.mcp(Mode::Ask).await.with_tasks();
    let change = app.named_in(&client.call("sql_change", refund("A")).await).await;
    let task = json!({ "taskId": change.card["id"] });
    for method in ["tasks/get", "tasks/cancel"] {
        assert_eq!(other.send(method, task.clone()).await.body["error"]["code"], -32602);
    }
    assert_eq!(change.state().await, "pending");

    client.result("tasks/cancel", task.clone()).await;
    assert_eq!(client.result("tasks/get", task).await["status"], "cancelled");
    assert_eq!(change.try_approve().await.status, 409);
}

#[tokio::test]
async fn a_client_that_opens_links_gets_the_card_and_then_the_outcome() {
    let app = TestApp::new().await;
    let client = opens_links(&app).await;
    let asked = client.call("sql_change", refund("A")).await;
    let change = app.next_pending().await;
    let request = &asked["inputRequests"]["approval"]["params"];
    assert_eq!(
        [&request["mode"], &request["url"]],
        ["url", &format!("{}{}", app.url, change.path())]
    );

    let back = client.result("tools/call", answering(&asked, "accept"));
    let (result, _) = tokio::join!(back, change.approve());
    assert_eq!((standing(&result), app.company.refunds()), (("applied", false), vec!["A".into()]));
}

#[tokio::test]
async fn nothing_that_a_client_answers_decides() {
    let app = TestApp::new().await;
    let client = opens_links(&app).await;
    let asked = client.call("sql_change", refund("A")).await;
    let declined = client.result("tools/call", answering(&asked, "decline")).await;
    assert_eq!(standing(&declined), ("pending", false));

    let (client, accept) = (client.with_tasks(), answering(&asked, "accept"));
    let task = client.result("tools/call", accept.clone()).await;
    let update = json!({ "taskId": task["taskId"], "inputResponses": accept["inputResponses"] });
    client.result("tasks/update", update).await;
    let state = app.named_in(&task).await.state().await;
    assert_eq!((state, app.company.refunds()), ("pending".into(), vec![]));

    let stolen = opens_links(&app).await.result("tools/call", accept).await;
    assert_eq!((&stolen["isError"], stolen.get("structuredContent")), (&json!(true), None));
}
