use countersign_gate::Role;
use countersign_testkit::model::{Latch, calls, says};
use futures::future::join_all;
use serde_json::json;

use crate::support::{TestApp, add_case};

#[tokio::test]
async fn one_session_uses_each_of_its_workspaces_and_a_token_only_its_own() {
    let app = TestApp::new().await;
    let sales = app.new_workspace("sales").await;
    let token = app.user("ava", Role::Approver).await;
    app.join(sales, "ava", Role::Member).await;
    let at_home = app.browser("ava").await;
    let in_sales = at_home.in_workspace(sales);
    assert_eq!(at_home.column("/workspaces", "name").await, ["default", "sales"]);
    assert_eq!(token.column("/workspaces", "name").await, ["default"]);
    assert_eq!(token.in_workspace(sales).get("/session").await.status, 403);
    assert_eq!(in_sales.get("/session").await.ok()["role"], "member");
    assert_eq!(
        at_home.get(&format!("/session?in_workspace={sales}")).await.ok()["workspace"],
        "sales"
    );
    assert_eq!(at_home.get("/session?in_workspace=sales").await.status, 422);

    let change = app.propose("file_edit", add_case("One")).await;
    assert_eq!(in_sales.get(&change.path()).await.status, 404);
    let holding = format!("/workspaces/holding/{}", change.card["id"].as_str().unwrap());
    assert_eq!(in_sales.get(&holding).await.ok()["name"], "default");
    let holding = format!("/workspaces/holding/{}", in_sales.conversation(json!({})).await.id);
    assert_eq!(at_home.get(&holding).await.ok()["name"], "sales");
    assert_eq!(token.get(&holding).await.status, 404);
}

#[tokio::test]
async fn new_conversations_inherit_the_default_mode_which_is_audited() {
    let app = TestApp::new().await;
    let browser = app.browser("owner").await;
    browser.conversation(json!({})).await;
    for _ in 0..2 {
        app.patch("/workspace", json!({ "default_mode": "auto" })).await.ok();
    }
    browser.conversation(json!({})).await;
    assert_eq!(browser.column("/conversations", "mode").await, ["auto", "ask"]);
    assert_eq!(app.audited("workspace.changed", "default_mode").await, ["auto"]);
    assert_eq!(app.patch("/workspace", json!({ "defualt_mode": "ask" })).await.status, 422);
}

#[tokio::test]
async fn the_first_workspace_is_still_the_default_one_under_another_name() {
    let app = TestApp::new().await;
    app.new_workspace("sales").await;
    assert_eq!(app.patch("/workspace", json!({ "name": "sales" })).await.status, 409);
    app.patch("/workspace", json!({ "name": "Support" })).await.ok();
    assert_eq!(
        app.user("mia", Role::Member).await.get("/session").await.ok()["workspace"],
        "Support"
    );
}

#[tokio::test]
async fn a_workspaces_cap_is_below_the_servers_and_binds_conversations_that_exist() {
    let app = TestApp::scripted((0..2).map(|_| calls("file_list", json!({ "path": "." })))).await;
    let member = app.user("mia", Role::Member).await;
    let chat = member.conversation(json!({ "max_iterations": 40 })).await;
    assert_eq!(app.patch("/workspace", json!({ "max_iterations": 51 })).await.status, 422);
    app.patch("/workspace", json!({ "max_iterations": 2 })).await.ok();
    let refused = member.post("/conversations", json!({ "max_iterations": 3 })).await;
    assert_eq!(
        refused.problem(),
        (403, "This workspace allows up to 2 iterations for one answer.")
    );
    chat.say("Go").await;
    assert_eq!((&chat.at_rest().await["capped"], app.model.requests().len()), (&json!(true), 2));
}

#[tokio::test]
async fn no_more_conversations_run_at_once_than_the_workspace_allows() {
    let latch = Latch::new();
    let app = TestApp::scripted((0..3).map(|_| says("Done.").held(&latch))).await;
    app.patch("/workspace", json!({ "max_running": 2 })).await.ok();
    let chats = join_all((0..5).map(|_| app.conversation(json!({})))).await;
    let paths: Vec<_> = chats.iter().map(|chat| chat.path("/messages")).collect();
    let answers = join_all(paths.iter().map(|path| app.post(path, json!({ "text": "Go" })))).await;
    let (running, refused): (Vec<_>, Vec<_>) =
        chats.iter().zip(&answers).partition(|(_, it)| it.status == 202);
    assert_eq!((running.len(), refused.len()), (2, 3));
    let (chat, answer) = refused[0];
    assert!(answer.problem().1.contains("running at once, which is 2"), "{answer:?}");
    assert_eq!(json!(chat.history().await), json!([]));

    latch.open();
    running[0].0.answer().await;
    chat.say("Go").await;
    assert_eq!(chat.answer().await, "Done.");
}

#[tokio::test]
async fn a_workspace_is_deleted_only_once_nothing_depends_on_it() {
    let latch = Latch::new();
    let app = TestApp::scripted([says("Done.").held(&latch)]).await;
    let home = app.store().default_workspace().await.unwrap().id;
    assert_eq!(app.delete(&format!("/workspaces/{home}")).await.status, 409);

    let sales = app.new_workspace("sales").await;
    let path = format!("/workspaces/{sales}");
    let admin = app.user_of(sales, "ida", Role::Admin).await;
    let source = json!({ "kind": "folder", "settings": { "path": app.company.path("notes") } });
    admin.patch("/sources/notes", source).await.ok();
    assert_eq!(
        app.delete(&path).await.problem(),
        (409, "This workspace still has sources. Remove them first.")
    );
    admin.delete("/sources/notes").await.ok();
    let chat = admin.chat("ask", "Go").await;
    assert_eq!(app.delete(&path).await.status, 409);
    latch.open();
    chat.answer().await;

    let token =
        app.browser("owner").await.in_workspace(sales).mint(json!({ "name": "Sales" })).await;
    app.delete(&path).await.ok();
    assert_eq!((admin.is_signed_in().await, token.is_signed_in().await), (false, false));
    assert_eq!(app.store().thread(chat.id.parse().unwrap()).await.unwrap(), None);
    assert_eq!(app.browser("owner").await.in_workspace(sales).get("/session").await.status, 403);
    assert_ne!(app.new_workspace("sales").await, sales);
}
