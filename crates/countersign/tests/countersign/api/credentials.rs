//! Personal credentials.

use std::fs;

use countersign_gate::Role;
use countersign_testkit::model::{calls, says};
use serde_json::json;

use crate::support::{Api, TestApp};

const OWNERS: &str = "owners-token-41d2";
const MEMBERS: &str = "members-token-77ab";
const CREDENTIAL: &str = "/sources/guests/credential";

/// The owner adds the source with their own token. The member has none yet.
async fn with_guestbook() -> (TestApp, Api) {
    let app = TestApp::new().await;
    let settings =
        json!({ "url": "http://127.0.0.1:1/a", "book": app.company.path("book"), "token": OWNERS });
    app.patch(
        "/sources/guests",
        json!({ "kind": "guestbook", "write": true, "settings": settings }),
    )
    .await
    .ok();
    let member = app.user("member", Role::Member).await;
    (app, member)
}

fn book(app: &TestApp) -> String {
    fs::read_to_string(app.company.path("book")).unwrap_or_default()
}

#[tokio::test]
async fn nothing_falls_back_to_another_persons_credential_or_the_workspaces() {
    let (app, member) = with_guestbook().await;
    let of_workspace = format!("{CREDENTIAL}?of_workspace=true");
    assert_eq!(member.put(&of_workspace, json!({ "token": MEMBERS })).await.status, 403);
    app.put(&of_workspace, json!({ "token": "workspaces-token-0c3e" })).await.ok();
    let told =
        "guests: You have no credential for this source. Add yours in Settings > Credentials.";
    for tool in ["guestbook_read", "guestbook_sign"] {
        assert_eq!(member.call(tool, json!({})).await.problem(), (403, told));
    }
}

#[tokio::test]
async fn a_person_acts_with_their_own_token_and_only_they_can_approve() {
    let (app, member) = with_guestbook().await;
    member.put(CREDENTIAL, json!({ "token": MEMBERS })).await.ok();
    app.model.push(calls("guestbook_sign", json!({})));
    app.model.push(says("Signed."));
    let chat = member.chat("ask", "Sign").await;
    let [change] = chat.waiting().await;
    assert_eq!(change.by(&app).try_approve().await.status, 404);
    assert_eq!(change.approve().await, "applied");
    app.propose("guestbook_sign", json!({})).await.approve().await;
    assert_eq!(book(&app), format!("{MEMBERS}\n{OWNERS}\n"));
}

#[tokio::test]
async fn a_saved_token_is_never_returned_and_is_hidden_from_everyone() {
    let (app, member) = with_guestbook().await;
    member.put(CREDENTIAL, json!({ "token": MEMBERS })).await.ok();
    member.propose("guestbook_sign", json!({})).await;
    let seen = [
        app.get("/sources/guests").await.ok(),
        member.get("/sources").await.ok(),
        member.post(&format!("{CREDENTIAL}/test"), json!({})).await.ok(),
        app.call("guestbook_read", json!({})).await.ok(),
    ];
    let seen = format!("{seen:?}{}", String::from_utf8_lossy(&app.company.stored_bytes()));
    assert!(!seen.contains(MEMBERS) && !seen.contains(OWNERS));
}

#[tokio::test]
async fn a_credential_cannot_alter_the_source() {
    let (_app, member) = with_guestbook().await;
    let sneaky =
        member.put(CREDENTIAL, json!({ "token": MEMBERS, "url": "http://127.0.0.1:2" })).await;
    assert_eq!(sneaky.problem(), (422, "A credential has only these fields: token."));
    assert_eq!(
        member.put(CREDENTIAL, json!({ "token": "" })).await.problem(),
        (422, "The credential needs `token`.")
    );
}

#[tokio::test]
async fn moving_a_source_to_another_origin_clears_its_credentials() {
    let (app, member) = with_guestbook().await;
    member.put(CREDENTIAL, json!({ "token": MEMBERS })).await.ok();
    for (url, status) in [("http://127.0.0.1:1/b", 200), ("http://127.0.0.1:2/b", 403)] {
        let moved = json!({ "settings": { "url": url } });
        assert_eq!(app.post("/sources/guests/test", moved.clone()).await.status, status);
        app.patch("/sources/guests", moved).await.ok();
        for person in [&*app, &member] {
            assert_eq!(person.call("guestbook_read", json!({})).await.status, status);
        }
    }
}

#[tokio::test]
async fn removing_a_credential_cancels_what_waits_to_use_it() {
    let (app, _) = with_guestbook().await;
    let change = app.propose("guestbook_sign", json!({})).await;
    app.delete(CREDENTIAL).await.ok();
    assert_eq!((change.state().await, book(&app)), ("cancelled".into(), String::new()));
}

#[tokio::test]
async fn an_upload_names_one_of_the_callers_own_attachments() {
    let (app, member) = with_guestbook().await;
    let theirs = member.upload("card.txt", "Private".into()).await.ok()["id"].clone();
    let forged = json!({ "name": "a", "media_type": "text/plain", "bytes": "" });
    for card in [theirs, json!("/etc/hostname"), forged] {
        assert_eq!(app.call("guestbook_sign", json!({ "card": card })).await.status, 422);
    }
    let own = app.upload("card.txt", " was here".into()).await.ok()["id"].clone();
    app.propose("guestbook_sign", json!({ "card": own })).await.approve().await;
    assert_eq!(book(&app), format!("{OWNERS} was here\n"));
}
