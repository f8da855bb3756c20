use chrono::TimeDelta;
use serde_json::{Value, json};

use super::ends;
use crate::support::{Api, TestApp, eventually};

/// The newest token of the person's.
async fn newest(person: &Api) -> Value {
    person.get("/tokens").await.ok()["items"][0].clone()
}

#[tokio::test]
async fn a_token_is_shown_once_and_works_until_it_expires() {
    let app = TestApp::new().await;
    let browser = app.browser("owner").await;
    let token = browser.mint(json!({ "name": "CI", "mode": "auto", "expires_in_days": 2 })).await;
    let listed = newest(&browser).await;
    let shown = ["name", "scope", "mode", "last_used_at", "secret"].map(|field| &listed[field]);
    assert_eq!(json!(shown), json!(["CI", "api", "auto", null, null]));
    assert_eq!(token.get("/session").await.ok()["mode"], "auto");
    app.clock.skip(TimeDelta::days(2));
    assert!(!token.is_signed_in().await);
}

#[tokio::test]
async fn the_last_use_is_written_at_most_once_a_minute() {
    let app = TestApp::new().await;
    let token = app.mint(json!({ "name": "CI" })).await;
    let last_use = async || newest(&token).await["last_used_at"].clone();
    let first = eventually("a use", async || Some(last_use().await).filter(Value::is_string)).await;
    app.clock.skip(TimeDelta::seconds(20));
    for _ in 0..10 {
        assert_eq!(last_use().await, first);
    }
    app.clock.skip(TimeDelta::seconds(40));
    eventually("a later use", async || (last_use().await != first).then_some(())).await;
}

#[tokio::test]
async fn a_token_makes_none_that_is_higher_or_outlives_it() {
    let app = TestApp::new().await;
    let parent = app.mint(json!({ "name": "Parent", "expires_in_days": 1 })).await;
    let listed = newest(&app).await;
    assert_eq!(parent.post("/tokens", json!({ "name": "Up", "mode": "auto" })).await.status, 403);
    let child = parent.mint(json!({ "name": "Child", "expires_in_days": 90 })).await;
    let grandchild = child.mint(json!({ "name": "Grandchild" })).await;
    assert_eq!(
        app.column("/tokens", "expires_at").await[..3],
        [(); 3].map(|()| listed["expires_at"].clone())
    );

    let stream = grandchild.open_stream("/updates").await;
    app.delete(&format!("/tokens/{}", listed["id"].as_str().unwrap())).await.ok();
    ends(stream).await;
    assert_eq!(app.column("/tokens", "name").await, ["Tests"]);
    assert_eq!(app.audited("token.revoked", "scope").await, ["api"; 3]);
}

#[tokio::test]
async fn a_token_made_in_a_browser_outlives_the_session() {
    let app = TestApp::new().await;
    let browser = app.browser("owner").await;
    let token = browser.mint(json!({ "name": "CI" })).await;
    browser.delete("/session").await.ok();
    app.clock.skip(TimeDelta::days(400));
    assert!(token.is_signed_in().await);
}
