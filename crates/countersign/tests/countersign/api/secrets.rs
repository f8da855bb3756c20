use countersign_testkit::model::{MODEL_KEY, calls, fails, says};
use serde_json::json;

use crate::support::TestApp;

const PASSWORD: &str = "tr0ub4dor-and-3";

#[tokio::test]
async fn a_planted_credential_reaches_no_model_event_card_or_file_of_ours() {
    let app = TestApp::scripted([
        calls("file_read", json!({ "path": "app.env" }))
            .and_calls("sql_query", json!({ "sql": "SELECT * FROM refunds" })),
        calls("file_edit", json!({ "path": "app.env", "old": "PORT=80", "new": "PORT=81" })),
        fails(400, format!("{MODEL_KEY} may not do that")),
    ])
    .await;
    let settings = |port| format!("PORT={port}\nDB_PASSWORD={PASSWORD}\n# was {MODEL_KEY}\n");
    app.company.write_note("app.env", &settings(80));
    app.company.shop().execute("INSERT INTO refunds (note) VALUES (?)", [MODEL_KEY]).unwrap();
    let attachment = app.upload("app.env", settings(80).into()).await.ok()["id"].clone();

    let chat = app.conversation(json!({})).await;
    chat.post(
        "/messages",
        json!({ "text": format!("Use {MODEL_KEY}"), "attachments": [attachment] }),
    )
    .await;
    let [change] = chat.waiting().await;
    change.approve().await;
    let conversation = chat.at_rest().await;
    assert_eq!(app.company.note("app.env"), Some(settings(81)));

    let models = app.get("/models").await.ok();
    let seen = json!([
        app.model.requests(),
        chat.history().await,
        conversation,
        change.now().await,
        models
    ]);
    let seen = format!("{seen}{}", String::from_utf8_lossy(&app.company.stored_bytes()));
    for secret in [MODEL_KEY, PASSWORD, &app.token] {
        assert!(!seen.contains(secret), "{secret} got out");
    }
}

#[tokio::test]
async fn a_secret_in_the_arguments_is_masked_and_survives_an_edit() {
    let app = TestApp::new().await;
    let content = format!("DB_PASSWORD={PASSWORD}\n");
    let change = app.propose("file_write", json!({ "path": "a.env", "content": content })).await;
    assert!(!change.card.to_string().contains(PASSWORD));
    let mut arguments = change.card["arguments"].clone();
    arguments["path"] = json!("b.env");
    change.edit(arguments).await.approve().await;
    assert_eq!(app.company.note("b.env"), Some(content));
}

#[tokio::test]
async fn signed_reasoning_is_sealed_and_sent_back_after_an_approval() {
    let turn =
        calls("file_delete", json!({ "path": "runbook.md" })).with_reasoning("signature-8c1f");
    let app = TestApp::scripted([turn, says("Deleted.")]).await;
    app.patch("/settings", json!({ "model": app.model.settings("anthropic") })).await.ok();
    let chat = app.chat("ask", "Delete it").await;
    let [change] = chat.waiting().await;
    change.approve().await;
    chat.answer().await;
    assert!(app.model.requests()[1].to_string().contains("signature-8c1f"));
    let kept = format!(
        "{:?}{}",
        chat.history().await,
        String::from_utf8_lossy(&app.company.stored_bytes())
    );
    assert!(!kept.contains("signature-8c1f"));
}

#[tokio::test]
async fn our_data_and_a_connected_database_are_out_of_reach_of_a_folder_around_them() {
    let app = TestApp::new().await;
    app.patch("/sources/notes", json!({ "settings": { "path": app.company.path("") } })).await.ok();
    assert_eq!(app.call("file_read", json!({ "path": "data/secret.key" })).await.status, 403);
    assert_eq!(
        app.call("file_write", json!({ "path": "data/new", "content": "x" })).await.status,
        403
    );
    assert_eq!(app.call("file_delete", json!({ "path": "shop.db" })).await.status, 403);
}
