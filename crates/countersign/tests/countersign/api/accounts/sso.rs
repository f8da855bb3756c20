//! The settings of single sign-on. The browser tests sign in, against a real provider.

use serde_json::{Value, json};

use crate::support::TestApp;

const SECRET: &str = "tangerine-lighthouse-41";

/// Its issuer is a server of the test's own, which is no provider.
fn settings(app: &TestApp) -> Value {
    let groups = json!([{ "group": "sellers", "workspace": "sales", "role": "approver" }]);
    json!({ "issuer": app.model.url(), "client_id": "app", "client_secret": SECRET, "groups": groups })
}

async fn configured() -> TestApp {
    let app = TestApp::new().await;
    app.patch("/settings", json!({ "workspaces": { "sales": {} }, "sso": settings(&app) }))
        .await
        .ok();
    app
}

#[tokio::test]
async fn the_secret_is_never_shown_and_never_follows_to_another_provider() {
    let app = configured().await;
    std::fs::write(app.company.path("notes/leak.md"), SECRET).unwrap();
    let read = app.call("file_read", json!({ "path": "leak.md" })).await.ok();
    let shown = app.get("/sso").await.ok();
    assert!(!format!("{read}{shown}").contains(SECRET), "{read}{shown}");

    let mut saved = shown["settings"].clone();
    for (issuer, kept) in
        [(app.model.url().to_owned(), true), (format!("{}/other", app.model.url()), false)]
    {
        saved["issuer"] = json!(issuer);
        app.patch("/settings", json!({ "sso": saved })).await.ok();
        assert_eq!(app.get("/sso").await.ok()["has_secret"], kept);
    }
}

#[tokio::test]
async fn a_group_follows_its_workspace_through_a_rename_and_keeps_it_from_deletion() {
    let app = configured().await;
    let sales = app.store().workspace_named("sales").await.unwrap().unwrap().id;
    app.browser("owner")
        .await
        .in_workspace(sales)
        .patch("/workspace", json!({ "name": "Revenue" }))
        .await
        .ok();
    assert_eq!(app.get("/sso").await.ok()["settings"]["groups"][0]["workspace"], "Revenue");
    assert_eq!(app.delete(&format!("/workspaces/{sales}")).await.status, 409);
    app.delete("/sso").await.ok();
    app.delete(&format!("/workspaces/{sales}")).await.ok();
}

#[tokio::test]
async fn settings_that_cannot_work_are_refused_with_the_reason() {
    let app = TestApp::new().await;
    let faults = [
        ("/issuer", "login.example.com", "`issuer` must be an https:// address"),
        ("/client_id", " ", "`client_id` is empty"),
        ("/groups/0/role", "owner", "A group cannot give the role owner"),
        ("/groups/0/workspace", "sails", "There is no workspace named \"sails\""),
    ];
    for (pointer, value, reason) in faults {
        let mut sso = settings(&app);
        *sso.pointer_mut(pointer).unwrap() = json!(value);
        let refused =
            app.patch("/settings", json!({ "workspaces": { "sales": {} }, "sso": sso })).await;
        assert!(refused.problem().1.starts_with(reason), "{refused:?}");
    }
    let refused = app.put("/sso", settings(&app)).await;
    assert!(refused.problem().1.contains("Check the issuer address"), "{refused:?}");
    assert_eq!(app.column("/workspaces", "name").await, ["default"]);
    assert_eq!(app.get("/sso").await.ok()["settings"], Value::Null);
}
